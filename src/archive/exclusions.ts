// Which boards and threads the config excludes. This file needs no archive, so a sensor can load it.

export interface Exclusion {
  /** A site's name, or `*.` and a domain for all sites under it. */
  readonly site: string;
  readonly boards: readonly string[];
  readonly threads: readonly string[];
}

/**
 * The entry that governs a site: its own, else the longest wildcard. Null when that entry excludes nothing, so an empty
 * entry shields its site from a wildcard.
 */
export function exclusionFor(exclusions: readonly Exclusion[], site: string): Exclusion | null {
  const name = site.toLowerCase();
  const rank = (entry: Exclusion): number => {
    const pattern = entry.site.toLowerCase();
    if (pattern === name) return Infinity;
    return pattern.startsWith('*.') && name.endsWith(pattern.slice(1)) ? pattern.length : 0;
  };
  const best = Math.max(1, ...exclusions.map(rank));
  const own = exclusions.filter((entry) => rank(entry) === best);
  const [boards, threads] = [own.flatMap((entry) => entry.boards), own.flatMap((entry) => entry.threads)];
  return boards.length + threads.length > 0 ? { site: own[0]!.site, boards, threads } : null;
}

/** The part of an exclusion that covers a thread. `boards` holds the thread's board and all its known parents. */
export function matchExclusion(
  exclusion: Pick<Exclusion, 'boards' | 'threads'>,
  thread: string | null,
  boards: readonly string[],
): { readonly kind: 'board' | 'thread'; readonly id: string } | null {
  if (thread !== null && exclusion.threads.includes(thread)) return { kind: 'thread', id: thread };
  const id = boards.find((board) => exclusion.boards.includes(board));
  return id === undefined ? null : { kind: 'board', id };
}
