import type { Observation, Removal, Write } from '../../forum/observation.js';
import { Json } from '../../markup/json-path.js';
import type { Rules } from '../../rules/format.js';
import { Trial } from '../trial.js';
import type { ConfirmedAction, PageHistory } from './history.js';
import { rankOf, type ThreadPage } from './pages.js';
import { isTrue } from './picks.js';
import { looksRemoved, marksGained, removalNaming } from './removals.js';
import { isRestoring } from './hints.js';
import type { ParsedExchange } from './traffic.js';
import { contains, typedWords } from './words.js';

const BEHAVIOR_OF: Readonly<Record<string, string>> = { 'new-thread': 'PNTB', reply: 'RTB', edit: 'ETB' };

export interface CheckResult {
  /** The requests that a rule took though the pages say otherwise, with that rule's name. */
  readonly wrong: ReadonlyMap<ParsedExchange, string>;
  /** How many requests each rule took, by its name. */
  readonly taken: ReadonlyMap<string, number>;
  /** The thread pages that the rules read as the analysis did, and those that they read otherwise or not at all. */
  readonly views: number;
  readonly misread: readonly ParsedExchange[];
  /** Other pages that the rules take for a thread's. */
  readonly strays: readonly ParsedExchange[];
  /** The confirmed actions that the rules found. */
  readonly found: ReadonlySet<ConfirmedAction>;
  /** Deletions of posts that were made and removed with no page between. */
  readonly unseen: readonly ConfirmedAction[];
}

function agrees(seen: Write | Removal, { does, thread, post }: ConfirmedAction): boolean {
  const isSameKind =
    seen.kind === 'write'
      ? seen.behavior === BEHAVIOR_OF[does]
      : does === `${seen.kind}-${seen.post && !seen.wholeThread ? 'post' : 'thread'}`;
  return isSameKind && (seen.thread ?? thread) === thread && (seen.post ?? post) === post;
}

/** Whether later pages show that a write, which none of them bore out, never became a post. */
function isWriteRefuted(
  write: Write,
  recorded: ParsedExchange,
  acts: readonly ConfirmedAction[],
  history: PageHistory,
): boolean {
  const { at } = recorded;
  const words = typedWords(write.content.text);
  const later = acts.filter((act) => act.recorded.at > at);
  const [next] = history.shownAfter(write.post, at);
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
  recorded: ParsedExchange,
  acts: readonly ConfirmedAction[],
  history: PageHistory,
  all: readonly ParsedExchange[],
): boolean {
  // Later pages tell nothing of a deletion that was undone.
  if (all.some((one) => one.at > recorded.at && isRestoring(one) && one.numbers.includes(post ?? thread!)))
    return false;
  const other = acts.find(
    (act) => act.does.startsWith('delete') && act.post === post && (post !== null || act.thread === thread),
  );
  // A page asks before it deletes. An application hides a post, and may then delete it for good.
  if (other) return other.recorded.at < recorded.at || !(recorded.body instanceof Json);
  if (post !== null) return history.shownAfter(post, recorded.at).length > 0 && !looksRemoved(post, recorded, history);
  return history.pagesAfter(thread, recorded.at).length > 0 && marksGained(thread!, recorded, history).length === 0;
}

const isDeed = (seen: Observation): seen is Write | Removal => ['write', 'delete', 'restore'].includes(seen.kind);

const isElsewhere = (post: string, thread: string, history: PageHistory): boolean =>
  history.posts.get(post)?.every(({ page }) => page.thread !== thread) ?? false;

/** Whether the rules found the page's thread and posts. A private thread, a draft and a held post are rightly left out. */
function showsSame(seen: Observation | undefined, page: ThreadPage, { views = {} }: Rules): boolean {
  if (seen?.kind !== 'view')
    return (
      seen?.kind === 'conceal' ||
      Object.values(views).some(({ unless }) => unless !== undefined && isTrue(unless, page))
    );
  const ids = [...seen.blocks.map(({ post }) => post), ...(seen.held ?? [])];
  return seen.thread === page.thread && page.posts.every(({ post, content }) => !content || ids.includes(post));
}

/** Runs the rules over the capture with the sensor's own extractor, and holds what they find against the pages. */
export function check(
  rules: Rules,
  all: readonly ParsedExchange[],
  acts: readonly ConfirmedAction[],
  refuted: ReadonlySet<ParsedExchange>,
  history: PageHistory,
): CheckResult {
  let rule = '';
  const trial = new Trial(rules, {
    trace(name, verdict) {
      if (verdict.startsWith('matched')) rule = name;
    },
  });
  const [wrong, taken] = [new Map<ParsedExchange, string>(), new Map<string, number>()];
  const unseen: ConfirmedAction[] = [];
  const [misread, strays]: [ParsedExchange[], ParsedExchange[]] = [[], []];
  const found = new Set<ConfirmedAction>();
  const pages = new Map(history.pages.map((page) => [page.recorded, page]));
  let views = 0;
  for (const recorded of all) {
    const observations = trial.observe(recorded.exchange);
    const own = acts.filter((act) => act.recorded === recorded);
    const isWrong = (seen: Observation): boolean => {
      if (!isDeed(seen)) return false;
      if (refuted.has(recorded)) return !seen.unproven;
      if (own.length > 0) return observations.length === 1 && !own.some((act) => agrees(seen, act));
      if (seen.kind === 'restore') return false;
      if (seen.kind !== 'write') return isRemovalRefuted(seen, recorded, acts, history, all);
      if (!isWriteRefuted(seen, recorded, acts, history)) return false;
      const { behavior, post, thread } = seen;
      const removal =
        behavior === 'RTB' && post && thread && !history.posts.has(post) && removalNaming(post, recorded, all);
      if (removal) unseen.push({ recorded: removal, does: 'delete-post', thread, post });
      return !removal;
    };
    const [first] = observations;
    const page = pages.get(recorded);
    if (page && !showsSame(first, page, rules)) misread.push(recorded);
    else if (history.isView(recorded)) views += Number(first?.kind === 'view');
    else if (
      first?.kind === 'view' &&
      first.reader &&
      first.blocks.some(({ post }) => isElsewhere(post, first.thread, history))
    )
      strays.push(recorded);
    for (const act of own)
      if (observations.some((seen) => seen.kind === 'conceal' || (isDeed(seen) && agrees(seen, act)))) found.add(act);
    if (observations.length === 0) continue;
    taken.set(rule, (taken.get(rule) ?? 0) + 1);
    if (observations.some(isWrong)) wrong.set(recorded, rule);
  }
  return { wrong, taken, views, misread, strays, found, unseen };
}
