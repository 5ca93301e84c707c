type Path = readonly string[];

export interface MinedPath {
  readonly path: Path;
  /** How many logged paths contain it. */
  readonly uses: number;
}

/** Of the logged paths that contain `given`, the share that contain `path`. */
export interface Rule {
  readonly given: Path;
  readonly path: Path;
  readonly confidence: number;
}

/** Whether `part` stands in `path` as an unbroken run of labels. */
export function contains(path: Path, part: Path): boolean {
  return path.some((_, start) => part.every((label, i) => path[start + i] === label));
}

const usesOf = (log: readonly Path[], part: Path): number => log.filter((path) => contains(path, part)).length;

/**
 * Max-Min: goes from the longest logged paths down. A frequent path is kept, and its sub-paths, frequent as well, are
 * pruned; any other gives way to its two sub-paths that are one label shorter. The most used come first.
 */
export function maximalFrequentPaths(log: readonly Path[], minUses: number): MinedPath[] {
  const maximal: MinedPath[] = [];
  let shortened: Path[] = [];
  for (let length = Math.max(0, ...log.map((path) => path.length)); length > 0; length--) {
    const level = new Map(
      [...shortened, ...log.filter((path) => path.length === length)].map((path) => [JSON.stringify(path), path]),
    );
    const open = [...level.values()].filter((path) => !maximal.some((found) => contains(found.path, path)));
    const counted = open.map((path) => ({ path, uses: usesOf(log, path) }));
    maximal.push(...counted.filter(({ uses }) => uses >= minUses));
    shortened = counted.flatMap(({ path, uses }) => (uses < minUses ? [path.slice(1), path.slice(0, -1)] : []));
  }
  return maximal.sort((a, b) => b.uses - a.uses);
}

/** How surely each beginning of a frequent path leads on to the whole of it. */
export function associationRules(log: readonly Path[], { path, uses }: MinedPath): Rule[] {
  return path.slice(1).map((_, i) => {
    const given = path.slice(0, i + 1);
    return { given, path, confidence: uses / usesOf(log, given) };
  });
}
