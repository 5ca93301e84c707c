export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** What stands between two wildcards: literal pieces, with any one character between each two. */
export type Segment = readonly string[];

/** Tests whole texts. It takes each segment at its first place and never backtracks, so no pattern can make it slow. */
export function wildcardTest(segments: readonly Segment[]): (text: string) => boolean {
  const last = segments.length - 1;
  const searches = segments.flatMap((pieces, i) => {
    const source = pieces.map(escapeRegExp).join('.');
    if (source === '' && last > 0) return [];
    return new RegExp(`${i === 0 ? '^' : ''}${source}${i === last ? '$' : ''}`, 'gsu');
  });
  return (text) => {
    let position = 0;
    for (const search of searches) {
      search.lastIndex = position;
      if (!search.test(text)) return false;
      position = search.lastIndex;
    }
    return true;
  };
}

/** Tests texts against a pattern in which `wildcard` stands for anything. */
export function globTest(pattern: string, wildcard = '*'): (text: string) => boolean {
  return wildcardTest(pattern.split(wildcard).map((piece) => [piece]));
}

/**
 * How closely a host pattern, such as `*.example`, names a host: 0 for not at all, and the most for the host itself.
 * Both are in lower case.
 */
export function hostSpecificity(pattern: string, host: string): number {
  if (pattern === host) return Number.MAX_SAFE_INTEGER;
  return pattern.startsWith('*') && host.endsWith(pattern.slice(1)) ? pattern.length : 0;
}
