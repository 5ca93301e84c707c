// An id that can match nothing would leave a board stored while the config says that it is excluded.
import { AUTO } from '../rules/format.js';
import { loadRules } from '../rules/load.js';
import { ID_PATTERNS } from '../rules/url-shape.js';

/** The ids in one entry of an exclusion, as the site's rules give them. It may list several, and zeros may lead. */
export function excludedIds(entry: string, rules: string, refuse: (cause: string) => never): string[] {
  const words = entry.split(/[\s,;]+/).filter(Boolean);
  if (words.length === 0) refuse(`"${entry}" names no id`);
  const style =
    words.every((word) => /^[1-9]\d{0,19}$/.test(word)) || rules === AUTO
      ? 'numbers'
      : (loadRules(rules).ids ?? 'numbers');
  const pattern = new RegExp(`^(?!0$)${ID_PATTERNS[style]}$`);
  return words.map((word) => {
    const id = style === 'words' ? word : word.replace(/^0+(?=\d+$)/, '');
    if (pattern.test(id)) return id;
    const digits = /^\D*([1-9]\d*)\D*$/.exec(word)?.[1];
    const advice = digits === undefined ? 'give the number in its address, not its name' : `did you mean ${digits}?`;
    return refuse(`"${word}" is not an id on this site: ${advice}`);
  });
}
