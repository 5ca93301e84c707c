// An id that can match nothing would leave a board stored while the config says that it is excluded.
import { AUTO, BOARD_SLUG } from '../rules/format.js';
import { loadRules } from '../rules/load.js';
import { ID_PATTERNS } from '../rules/url-shape.js';

/** The ids in one entry of an exclusion, as the site's rules give them. It may list several, and zeros may lead. */
export function excludedIds(
  kind: 'boards' | 'threads',
  entry: string,
  rules: string,
  refuse: (cause: string) => never,
): string[] {
  const words = entry.split(/[\s,;]+/).filter(Boolean);
  if (words.length === 0) refuse(`"${entry}" names no id`);
  if (words.every((word) => /^[1-9]\d{0,19}$/.test(word))) return words;
  const { ids = 'numbers', boardSlugs = false } = rules === AUTO ? {} : loadRules(rules);
  const pattern = new RegExp(`^(?!0$)${ID_PATTERNS[ids]}$`);
  return words.map((word) => {
    const id = ids === 'words' ? word : word.replace(/^0+(?=\d+$)/, '');
    if (pattern.test(id)) return id;
    if (kind === 'boards' && boardSlugs && BOARD_SLUG.test(id)) return id.toLowerCase();
    const digits = /^\D*([1-9]\d*)\D*$/.exec(word)?.[1];
    const advice = digits === undefined ? 'give the number in its address, not its name' : `did you mean ${digits}?`;
    const slugs =
      kind === 'boards' && rules === AUTO ? ' (for a board with only a slug, name the engine under "rules")' : '';
    return refuse(`"${word}" is not an id on this site: ${advice}${slugs}`);
  });
}
