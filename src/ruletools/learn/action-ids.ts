// Finds where a request or its answer holds the ids of what it acted on.
import { type ActionRule, type Pick, type PostsRule } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import { textOf } from '../../rules/pick.js';
import { escapeRegExp, type IdKind } from '../../rules/url-shape.js';
import { pickOf } from './conditions.js';
import { cover, type PickExample } from './set-cover.js';
import type { ConfirmedAction, PageHistory, ConfirmedWrite } from './history.js';
import { count, groupBy } from './lists.js';
import { rankOf } from './pages.js';
import { leavesOf, patternsFor, readAll, readId } from './picks.js';
import { PARENT_FIELD, THREAD_FIELD } from './hints.js';
import { type RouteLearner } from './routes.js';
import type { ParsedExchange } from './traffic.js';

export interface ActionEvidence {
  readonly all: readonly ParsedExchange[];
  readonly acts: readonly (ConfirmedAction | ConfirmedWrite)[];
  /** Requests that are known to have had no effect. */
  readonly refuted: ReadonlySet<ParsedExchange>;
  readonly routes: RouteLearner;
  readonly history: PageHistory;
  /** How posts are read from JSON pages, which an answer may show its post like. */
  readonly jsonPosts: PostsRule | undefined;
  /** Holds on a private thread's JSON. */
  readonly privateMark: Pick | undefined;
  /** The requests for thread pages. */
  readonly views: readonly ParsedExchange[];
  /** Conditions that hold where an answer shows a post. */
  readonly showsPost: readonly Pick[];
  /** The names of the fields that hold a thread's title. */
  readonly titleFields: ReadonlySet<string>;
  readonly boardOf: ReadonlyMap<string, string>;
  /** The post that each reply quoted. */
  readonly parentOf: ReadonlyMap<string, string>;
}

const MAX_ANSWER_CHARS = 20_000;

function inRequest({ fields }: ParsedExchange, id: string): Pick[] {
  // An id in a field's name is the one that the form is about.
  const inOrder = fields.toSorted((a, b) => Number(b.inName === id) - Number(a.inName === id));
  return inOrder.flatMap((field): Pick[] => {
    if (field.inName === id)
      return [
        { request: 'fields', match: `(?:^|\\n)${field.name.split('*').map(escapeRegExp).join('(\\d+)')}(?:\\n|$)` },
      ];
    if (field.source === 'query' && field.value.startsWith(`${id}/`)) return [{ ...pickOf(field), match: '^\\d+' }];
    if (!/^\S{1,200}$/.test(field.value) || /[?/]/.test(field.value)) return [];
    const isList = /^\d+(?:,\d+)+$/.test(field.value) && field.value.split(',').includes(id);
    return isList
      ? [{ ...pickOf(field), split: ',' }]
      : patternsFor(field.value, id).map((match) => ({ ...pickOf(field), ...match }));
  });
}

function inAnswer({ body, redirect, fields }: ParsedExchange, id: string, kind: IdKind): Pick[] {
  if (redirect !== undefined)
    return [{ redirect: kind }, ...patternsFor(redirect, id).map((match): Pick => ({ redirect: 'url', ...match }))];
  // The answer may repeat the author's text, in which a number is no id.
  const isTyped = (pick: Pick): boolean =>
    fields.some(({ value }) => /\s/.test(value) && readId(pick, { item: value }) === id);
  const labelled = (text: string): Pick[] =>
    patternsFor(text, id).filter((pick) => !pick.match?.startsWith('^') && !isTyped(pick));
  if (body instanceof Json) {
    const leaves = leavesOf(body.value).sort(
      (a, b) =>
        Number(b.value === id) - Number(a.value === id) ||
        // A list's order is not to be relied on.
        Number(a.path.includes('[*]')) - Number(b.path.includes('[*]')) ||
        Number(/last/i.test(a.path)) - Number(/last/i.test(b.path)) ||
        a.path.length - b.path.length,
    );
    return leaves.flatMap(({ path, value }) => labelled(value).map((match) => ({ json: path, ...match })));
  }
  const markup = textOf(body);
  return markup.length < MAX_ANSWER_CHARS ? labelled(markup) : [];
}

/** The picks for the ids that an action's `request` does not give. */
export function idsOf(
  acts: readonly ConfirmedAction[],
  request: string,
  evidence: ActionEvidence,
): Partial<ActionRule> {
  const { does } = acts[0]!;
  const taken: Pick[] = [];
  const learn = (
    kind: IdKind,
    idOf: (act: ConfirmedAction) => string | null | undefined,
    from: { request: boolean; answer: boolean },
  ): Pick[] => {
    if (request.includes(`{${kind}}`)) return [];
    const known = acts.flatMap((act) => (idOf(act) ? [[act.recorded, idOf(act)!] as const] : []));
    const candidates = [
      ...known.flatMap(([recorded, id]) => (from.request ? inRequest(recorded, id) : [])),
      ...known.flatMap(([recorded, id]) => (from.answer ? inAnswer(recorded, id, kind) : [])),
    ].filter(
      (pick) => isSound(pick, evidence) && !taken.some((other) => JSON.stringify(other) === JSON.stringify(pick)),
    );
    const picks = cover(known, candidates, (pick, subject) =>
      pick.split
        ? readAll(pick, subject)
            .map(textOf)
            .find((id) => known.some((one) => one[0] === subject && one[1] === id))
        : readId(pick, subject),
    );
    // On a young forum a thread and a post may have the same number. One place cannot hold both.
    const isSamePlace = (pick: Pick): boolean =>
      pick.redirect === 'url' && known.every(([one, id]) => readId(pick, one) === id);
    // An opening post may have its thread's id, and then one place does hold both.
    if (does === 'new-thread' && evidence.history.isNamedByOpening) return picks;
    taken.push(...picks, ...(picks.some(({ redirect }) => redirect === kind) ? candidates.filter(isSamePlace) : []));
    return picks;
  };
  const isNew = does === 'new-thread' || does === 'reply';
  const learnPost = (): Pick[] => learn('post', ({ post }) => post, { request: !isNew, answer: isNew });
  const named = isNew ? [] : learnPost();
  const thread = learn('thread', (act) => act.thread, {
    request: does !== 'new-thread' && !(does === 'delete-thread' && acts[0]!.post),
    answer: does !== 'delete-thread',
  });
  const board =
    does === 'new-thread'
      ? learn('board', (act) => evidence.boardOf.get(act.thread), { request: true, answer: false })
      : [];
  const post = isNew ? learnPost() : named;
  // Where threads are named by their opening post, a field that held that id may hold any parent's.
  const mayBeParent = (pick: Pick): boolean =>
    does !== 'new-thread' &&
    (post.length > 0 || request.includes('{post}')) &&
    evidence.history.isNamedByOpening &&
    pick.form !== undefined &&
    !THREAD_FIELD.test(pick.form);
  return {
    thread: thread.filter((pick) => !mayBeParent(pick)),
    post,
    board,
    parent: does === 'reply' ? parentPicks(acts, evidence) : [],
  };
}

/** A field that names the post being answered. In other replies it is empty or names the thread, unlike one for the newest post. */
function parentPicks(acts: readonly ConfirmedAction[], evidence: ActionEvidence): Pick[] {
  const parentOf = ({ post }: ConfirmedAction): string | undefined => evidence.parentOf.get(post!);
  const answering = acts.filter(parentOf);
  const plain = evidence.acts.filter((act) => act.does === 'reply' && !parentOf(act));
  const namesPost = (pick: Pick, { recorded, thread }: ConfirmedAction): boolean =>
    ![undefined, thread].includes(readId(pick, recorded));
  const candidates = answering
    .flatMap((act) => inRequest(act.recorded, parentOf(act)!))
    .filter((pick) => isSound(pick, evidence) && !pick.split && answering.some((act) => namesPost(pick, act)))
    .filter((pick) => count(plain, (act) => namesPost(pick, act)) <= plain.length / 4)
    .filter(
      (pick) => evidence.history.isNamedByOpening || acts.every((act) => readId(pick, act.recorded) !== act.thread),
    )
    .sort((a, b) => Number(b.form !== undefined) - Number(a.form !== undefined));
  return cover(
    answering.map((act): PickExample => [act.recorded, parentOf(act)!]),
    candidates,
  ).slice(0, 1);
}

/** The earlier post that each reply's form named, in a field that is not just for the newest one. */
export function parentsInForms(writes: readonly ConfirmedWrite[], history: PageHistory): Map<string, string> {
  const named = writes.flatMap((write) => {
    const { does, thread, post, recorded } = write;
    const earlier = (history.threads.get(thread) ?? [])
      .filter(({ at }) => at < recorded.at)
      .flatMap(({ posts }) => posts.map((one) => one.post));
    const newest = Math.max(...earlier.map(rankOf));
    return (does === 'reply' ? recorded.fields : []).flatMap(({ name, value, inName = value }) =>
      earlier.includes(inName) && inName !== thread && !THREAD_FIELD.test(name) && Number(inName) > 1
        ? [{ name, post: post!, parent: inName, isNewest: rankOf(inName) === newest, write }]
        : [],
    );
  });
  const isConstant = (name: string, parent: string): boolean =>
    writes.some(
      ({ thread, recorded }) =>
        thread !== history.posts.get(parent)![0]!.page.thread &&
        recorded.fields.some((field) => field.name === name && field.value === parent),
    );
  const telling = [...groupBy(named, ({ name }) => name)].filter(
    ([name, some]) =>
      (PARENT_FIELD.test(name) || (!/last|seen|read/i.test(name) && some.some(({ isNewest }) => !isNewest))) &&
      !some.some(({ parent }) => isConstant(name, parent)),
  );
  return new Map(telling.flatMap(([, some]) => some.map(({ post, parent }) => [post, parent] as const)));
}

function isSound(pick: Pick, { routes: { vocabulary } }: ActionEvidence): boolean {
  const name = pick.form ?? pick.query;
  return vocabulary.isPrintable(pick) && (name === undefined || vocabulary.isFieldName(name));
}
