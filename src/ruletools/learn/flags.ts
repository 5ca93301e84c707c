// Marks that are known by their names, so that one is learnt even if the capture never shows it set.
import { Json } from '../../markup/json-path.js';
import type { Pick } from '../../rules/format.js';
import { APPROVED, HELD } from './hints.js';
import { distinct } from './lists.js';
import { isTrue, leavesOf, marksOf, type PickTarget } from './picks.js';

export const isFlag = ({ path, value }: { path: string; value: string }): boolean =>
  /^(?:true|false)$/.test(value) && !path.includes('[*]');
export const keyOf = (path: string): string => path.split('.').at(-1)!;
export const leavesIn = ({ item }: PickTarget): ReturnType<typeof leavesOf> =>
  item instanceof Json ? leavesOf(item.value) : [];

/** Holds where a JSON flag is false. A pick for the flag itself would find nothing there, as if it were missing. */
export function whereFalse(path: string): Pick {
  const at = path.lastIndexOf('.');
  return { json: `${path.slice(0, Math.max(0, at))}[${path.slice(at + 1)}=false]` };
}

/** The marks of a post that waits for approval, on these posts or answers. */
export function heldMarks(subjects: readonly PickTarget[], isPost: boolean): Pick[] {
  const flags = distinct(
    subjects
      .flatMap(leavesIn)
      .filter(isFlag)
      .map(({ path }) => path),
  );
  const inJson = flags.flatMap((path): Pick[] =>
    APPROVED.test(keyOf(path))
      ? [whereFalse(path)]
      : HELD.test(keyOf(path)) && !keyOf(path).startsWith('can')
        ? [{ json: path }]
        : [],
  );
  const classes = subjects.flatMap(({ item }) => (isPost && item && !(item instanceof Json) ? marksOf(item) : []));
  const marks = distinct([...inJson, ...classes.filter(({ css = '' }) => HELD.test(css))]);
  // A mark that most posts have means something else.
  return marks.filter((mark) => subjects.filter((one) => isTrue(mark, one)).length <= subjects.length / 2);
}

/** The JSON flags that are named like the mark of something deleted. */
export function removalFlags(subjects: readonly PickTarget[]): Pick[] {
  const flags = subjects
    .flatMap(leavesIn)
    .filter((leaf) => isFlag(leaf) && /^(?:is_?)?(?:hidden|deleted|removed)$/i.test(keyOf(leaf.path)));
  return distinct(flags.map(({ path }) => ({ json: path })));
}
