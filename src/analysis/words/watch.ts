import type { WatchSettings } from '../settings.js';
import { folded, UNSPACED } from './split.js';

/** A letter or digit of a script that puts spaces between its words. */
let spacedLetter: RegExp | undefined;
const isSpacedLetter = (char: string): boolean =>
  (spacedLetter ??= new RegExp(String.raw`(?![${UNSPACED}])[\p{L}\p{N}]`, 'u')).test(char);

/** Text as keywords are looked for in it. */
export const searchable = (text: string): string =>
  folded(text)
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ');

/** A keyword matches whole words, except in scripts without spaces, or at an end that has a `*`. */
function contains(text: string, keyword: string): boolean {
  const isPrefix = keyword.endsWith('*');
  const wanted = isPrefix ? keyword.slice(0, -1) : keyword;
  const joins = (edge: string, at: number): boolean => isSpacedLetter(edge) && isSpacedLetter(text.charAt(at));
  for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + 1)) {
    if (!joins(wanted.charAt(0), at - 1) && (isPrefix || !joins(wanted.slice(-1), at + wanted.length))) return true;
  }
  return false;
}

export class Watcher {
  private readonly keywords: string[];

  constructor(readonly settings: WatchSettings) {
    this.keywords = settings.keywords.map(searchable);
  }

  covers(host: string): boolean {
    const { sites } = this.settings;
    return (
      sites.length === 0 || sites.some((site) => (site.startsWith('*.') ? host.endsWith(site.slice(1)) : site === host))
    );
  }

  /** The first keyword that a `searchable` text holds, as the operator wrote it. */
  find(text: string): string | undefined {
    return this.settings.keywords[this.keywords.findIndex((keyword) => contains(text, keyword))];
  }
}
