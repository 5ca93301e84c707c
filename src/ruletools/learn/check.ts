import type { Observation, Removal, Write } from '../../forum/observation.js';
import type { Rules } from '../../rules/format.js';
import { Trial } from '../trial.js';
import type { Act, History } from './history.js';
import { rankOf } from './pages.js';
import { looksRemoved, marksGained, removalNaming } from './removals.js';
import type { Recorded } from './traffic.js';
import { contains, typedWords } from './words.js';

const BEHAVIOR_OF: Readonly<Record<string, string>> = { 'new-thread': 'PNTB', reply: 'RTB', edit: 'ETB' };

export interface Verdict {
  /** The requests that a rule took though the pages say otherwise, with that rule's name. */
  readonly wrong: ReadonlyMap<Recorded, string>;
  /** How many requests each rule took, by its name. */
  readonly taken: ReadonlyMap<string, number>;
  readonly views: number;
  /** Deletions of posts that were made and removed with no page between. */
  readonly unseen: readonly Act[];
}

function agrees(seen: Write | Removal, { does, thread, post }: Act): boolean {
  const isSameDeed =
    seen.kind === 'write'
      ? seen.behavior === BEHAVIOR_OF[does]
      : does === (seen.post && !seen.wholeThread ? 'delete-post' : 'delete-thread');
  return isSameDeed && (seen.thread ?? thread) === thread && (seen.post ?? post) === post;
}

/** Whether later pages show that a write, which none of them bore out, never became a post. */
function isWriteRefuted(write: Write, recorded: Recorded, acts: readonly Act[], history: History): boolean {
  const { at } = recorded;
  const words = typedWords(write.content.text);
  const later = acts.filter((act) => act.recorded.at > at);
  const [next] = history.sightingsAfter(write.post, at);
  const isOvertaken = later.some((act) => act.post === write.post && act.recorded.at < (next?.page.at ?? Infinity));
  if (write.behavior === 'ETB') return !isOvertaken && next !== undefined && !contains(next.words, words);
  if (write.post !== null && history.posts.has(write.post)) return history.posts.get(write.post)![0]!.page.at < at;
  if (write.thread === null && write.post === null) return true;
  // A page that shows the thread's end, as it then was, should have shown it.
  const pages = history.threads.get(write.thread ?? '') ?? [];
  const newest = Math.max(...pages.flatMap((page) => (page.at < at ? page.posts.map(({ post }) => rankOf(post)) : [])));

  return history.pagesAfter(write.thread, at).some((page) => {
    const ids = page.posts.map(({ post }) => rankOf(post));
    return ids.includes(newest) && (ids.at(-1) !== newest || !history.isFull(page));
  });
}

function isRemovalRefuted(
  { post, thread }: Removal,
  recorded: Recorded,
  acts: readonly Act[],
  history: History,
): boolean {
  if (
    acts.some((act) => act.does.startsWith('delete') && act.post === post && (post !== null || act.thread === thread))
  )
    return true;
  if (post !== null)
    return history.sightingsAfter(post, recorded.at).length > 0 && !looksRemoved(post, recorded, history);
  return history.pagesAfter(thread, recorded.at).length > 0 && marksGained(thread!, recorded, history).length === 0;
}

/** Runs the rules over the capture with the sensor's own extractor, and holds what they find against the pages. */
export function check(
  rules: Rules,
  all: readonly Recorded[],
  acts: readonly Act[],
  refuted: ReadonlySet<Recorded>,
  history: History,
): Verdict {
  let rule = '';
  const trial = new Trial(rules, {
    trace(name, verdict) {
      if (verdict === 'matched') rule = name;
    },
  });
  const [wrong, taken] = [new Map<Recorded, string>(), new Map<string, number>()];
  const unseen: Act[] = [];
  let views = 0;
  for (const recorded of all) {
    const observations = trial.observe(recorded.exchange);
    const own = acts.filter((act) => act.recorded === recorded);
    const isWrong = (seen: Observation): boolean => {
      if (seen.kind !== 'write' && seen.kind !== 'delete' && seen.kind !== 'restore') return false;
      if (refuted.has(recorded)) return true;
      if (own.length > 0) return observations.length === 1 && !own.some((act) => agrees(seen, act));
      if (seen.kind !== 'write') return isRemovalRefuted(seen, recorded, acts, history);
      if (!isWriteRefuted(seen, recorded, acts, history)) return false;
      const { behavior, post, thread } = seen;
      const removal =
        behavior === 'RTB' && post && thread && !history.posts.has(post) && removalNaming(post, recorded, all);
      if (removal) unseen.push({ recorded: removal, does: 'delete-post', thread, post });
      return !removal;
    };
    if (observations.length === 0) continue;
    taken.set(rule, (taken.get(rule) ?? 0) + 1);
    if (observations[0]!.kind === 'view' && history.isView(recorded)) views++;
    if (observations.some(isWrong)) wrong.set(recorded, rule);
  }
  return { wrong, taken, views, unseen };
}
