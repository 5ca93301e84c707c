import { DEEDS, type ActionRule, type Deed, type Pick } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import { textOf } from '../../rules/pick.js';
import { UrlShape, type IdKind } from '../../rules/url-shape.js';
import { pickOf, removalCondition, requestConditions, switchesOf } from './conditions.js';
import { cover, separate, type Case } from './fit.js';
import type { Act, Written } from './history.js';
import { count, distinct, groupBy } from './lists.js';
import { rankOf } from './pages.js';
import { isTrue, leavesOf, patternsFor, readAll, readId, readText } from './probes.js';
import { REMOVING } from './removal-hints.js';
import { pathKey, shapeOf, type Labels, type Routes, type Sample } from './routes.js';
import { answerMarks, successSigns } from './signs.js';
import type { Recorded } from './traffic.js';

export interface LearntAction {
  readonly rule: ActionRule;
  readonly acts: readonly Act[];
  /** Requests of the same shape that it does not take. */
  readonly lookalikes: number;
}

export interface Lessons {
  readonly all: readonly Recorded[];
  readonly acts: readonly (Act | Written)[];
  /** Requests that are known to have had no effect. */
  readonly refuted: ReadonlySet<Recorded>;
  readonly routes: Routes;
  /** The requests for thread pages. */
  readonly views: readonly Recorded[];
  /** Conditions that hold where an answer shows a post. */
  readonly showsPost: readonly Pick[];
  /** The names of the fields that hold a thread's title. */
  readonly titleFields: ReadonlySet<string>;
  readonly boardOf: ReadonlyMap<string, string>;
  /** The post that each reply quoted. */
  readonly parentOf: ReadonlyMap<string, string>;
}

const MAX_ANSWER_CHARS = 20_000;
/** Where an answer leads can be all that tells a deleted post from a deleted thread. */
const LEADS: readonly Pick[] = [{ redirect: 'board' }, { redirect: 'thread' }, { redirect: 'post' }];

function inRequest({ fields }: Recorded, id: string): Pick[] {
  return fields.flatMap((field) => {
    if (!/^\S{1,200}$/.test(field.value) || /[?/]/.test(field.value)) return [];
    const isList = /^\d+(?:,\d+)+$/.test(field.value) && field.value.split(',').includes(id);
    return isList
      ? [{ ...pickOf(field), split: ',' }]
      : patternsFor(field.value, id).map((match) => ({ ...pickOf(field), ...match }));
  });
}

function inAnswer({ body, redirect, fields }: Recorded, id: string, kind: IdKind): Pick[] {
  if (redirect !== undefined)
    return [{ redirect: kind }, ...patternsFor(redirect, id).map((match): Pick => ({ redirect: 'url', ...match }))];
  // The answer may repeat the author's text, in which a number is no id.
  const isTyped = (pick: Pick): boolean =>
    fields.some(({ value }) => /\s/.test(value) && readId(pick, { item: value }) === id);
  const labelled = (text: string): Pick[] =>
    patternsFor(text, id).filter((pick) => !pick.match?.startsWith('^') && !isTyped(pick));
  if (body instanceof Json) {
    const leaves = leavesOf(body.value).sort(
      (a, b) => Number(b.value === id) - Number(a.value === id) || a.path.length - b.path.length,
    );
    return leaves.flatMap(({ path, value }) => labelled(value).map((match) => ({ json: path, ...match })));
  }
  const markup = textOf(body);
  return markup.length < MAX_ANSWER_CHARS ? labelled(markup) : [];
}

/** The ids that a request can hold before the forum has answered it. */
function labelsOf({ does, thread, post }: Act, { boardOf }: Lessons): Labels {
  if (does === 'new-thread') return { board: [boardOf.get(thread) ?? ''] };
  if (does === 'reply' || post === null) return { thread: [thread] };
  // Where the two are equal, it is the post that the request must name.
  return { post: [post], ...(post !== thread && { thread: [thread] }) };
}

function idsOf(acts: readonly Act[], request: string, lessons: Lessons): Partial<ActionRule> {
  const { does } = acts[0]!;
  const taken: Pick[] = [];
  const learn = (
    kind: IdKind,
    idOf: (act: Act) => string | null | undefined,
    from: { request: boolean; answer: boolean },
  ): Pick[] => {
    if (request.includes(`{${kind}}`)) return [];
    const known = acts.flatMap((act) => (idOf(act) ? [[act.recorded, idOf(act)!] as const] : []));
    const candidates = [
      ...known.flatMap(([recorded, id]) => (from.request ? inRequest(recorded, id) : [])),
      ...known.flatMap(([recorded, id]) => (from.answer ? inAnswer(recorded, id, kind) : [])),
    ].filter(
      (pick) => isSound(pick, lessons) && !taken.some((other) => JSON.stringify(other) === JSON.stringify(pick)),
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
      ? learn('board', (act) => lessons.boardOf.get(act.thread), { request: true, answer: false })
      : [];
  return {
    thread,
    post: isNew ? learnPost() : named,
    board,
    parent: does === 'reply' ? parentPicks(acts, lessons) : [],
  };
}

/** A field that names the quoted post, and is mostly empty in other replies, unlike one for the newest post. */
function parentPicks(acts: readonly Act[], lessons: Lessons): Pick[] {
  const parentOf = ({ post }: Act): string | undefined => lessons.parentOf.get(post!);
  const quoting = acts.filter(parentOf);
  const plain = lessons.acts.filter((act) => act.does === 'reply' && !parentOf(act));
  const candidates = quoting
    .flatMap((act) => inRequest(act.recorded, parentOf(act)!))
    .filter((pick) => isSound(pick, lessons) && !pick.split)
    .filter((pick) => count(plain, ({ recorded }) => readId(pick, recorded)) < plain.length / 4);
  const isNoThread = (pick: Pick): boolean => quoting.every((act) => readId(pick, act.recorded) !== act.thread);
  return cover(
    quoting.map((act): Case => [act.recorded, parentOf(act)!]),
    candidates.filter(isNoThread),
  ).slice(0, 1);
}

function isSound(pick: Pick, { routes: { vocabulary } }: Lessons): boolean {
  const name = pick.form ?? pick.query;
  return vocabulary.isPrintable(pick) && (name === undefined || vocabulary.isFieldName(name));
}

function textsOf(acts: readonly (Act | Written)[], { titleFields }: Lessons): Partial<ActionRule> {
  const fields = acts.flatMap((act) => ('submission' in act ? [act.submission.field] : []));
  const text = [...groupBy(fields, ({ name }) => name).values()]
    .sort((a, b) => b.length - a.length)
    .map(([field]) => pickOf(field!));
  const titled = acts[0]!.does === 'new-thread' || acts[0]!.does === 'edit';
  const title = [...titleFields]
    .map((form) => ({ form }))
    .filter((pick) => titled && acts.some(({ recorded }) => readText(pick, recorded)));
  return { text, title };
}

function learnAction(acts: readonly (Act | Written)[], lessons: Lessons, idFields: ReadonlySet<string>): LearntAction {
  const { all, refuted, routes } = lessons;
  const { vocabulary } = routes;
  const { does, recorded: first } = acts[0]!;
  const accepted = acts.map(({ recorded }) => recorded);
  const samples = acts.map((act): Sample => [routes.ofRequest(act.recorded), labelsOf(act, lessons)]);
  // A form that is sent to its own thread page is sent to later pages too.
  const isToPage =
    lessons.views.some(({ address }) => address.path === first.address.path) && samples[0]![0].path.text.includes('*');
  const shape = new UrlShape(shapeOf(samples, { open: isToPage }));
  const switches = switchesOf(first, vocabulary)
    .filter(({ name, value }) => !shape.text.includes(`${name}=${value}`))
    .map(({ name, value }): Pick => ({ param: name, is: value }))
    .filter((pick) => accepted.every((one) => isTrue(pick, one)));
  const isNamed = first.method === 'DELETE' || REMOVING.test(shape.text + JSON.stringify(switches));
  const ids = new Set([...acts.flatMap(({ thread, post }) => [thread, post]), ...lessons.boardOf.values()]);
  const fixed = [
    ...switches,
    ...(does.startsWith('delete') && !isNamed ? removalCondition(accepted, ids, vocabulary) : []),
  ];
  const alike = all.filter((one) => one.method === first.method && shape.match(one.address) && !accepted.includes(one));
  const rivals = alike.filter((one) => fixed.every((pick) => isTrue(pick, one)));
  const deeds = new Map(lessons.acts.map((act) => [act.recorded, act.does]));
  const conditions = requestConditions([...accepted, ...rivals], idFields, vocabulary);

  const apart = separate(
    accepted,
    rivals.filter((one) => (deeds.get(one) ?? does) !== does),
    [...conditions, ...LEADS],
  );
  const open = rivals.filter(
    (one) =>
      !deeds.has(one) &&
      one.status < 400 &&
      apart.when.every((pick) => isTrue(pick, one)) &&
      !apart.unless.some((pick) => isTrue(pick, one)),
  );
  const outcomes = {
    accepted,
    refused: open.filter((one) => refuted.has(one)),
    unknown: open.filter((one) => !refuted.has(one)),
  };
  const signs = successSigns(outcomes, lessons.showsPost, all, routes);
  const slipping = outcomes.refused.filter((one) => isTrue(signs, one));
  const byRequest = separate(accepted, slipping, conditions);
  const marks = [...accepted, ...byRequest.left].flatMap((one): Pick[] =>
    byRequest.left.length > 0 ? [{ status: one.status }, ...answerMarks(one)] : [],
  );
  const byAnswer = separate(accepted, byRequest.left, marks.filter(vocabulary.isPrintable));

  const request = `${first.method} ${shape.text}`;
  const rule: ActionRule = {
    does,
    request,
    when: [...fixed, ...apart.when, ...byRequest.when, ...byAnswer.when],
    unless: [...apart.unless, ...byRequest.unless],
    accepted: signs,
    refused: byAnswer.unless,
    ...idsOf(acts, request, lessons),
    ...textsOf(acts, lessons),
  };
  return { rule, acts, lookalikes: count(alike, (one) => !deeds.has(one)) };
}

/** Acts go together if their deed, method and path are equal, and their values of the switches that all of them have. */
function groupsOf(acts: readonly Act[], routes: Routes): Act[][] {
  const choicesOf = ({ recorded }: Act): string[] =>
    switchesOf(recorded, routes.vocabulary).map(({ name, value }) => `${name}=${value}`);
  const nameOf = (written: string): string => written.split('=')[0]!;
  const byPath = groupBy(
    acts,
    ({ does, post, recorded }) =>
      `${does} ${post === null} ${does === 'edit' && rankOf(post!) === 0} ${recorded.method} ${pathKey(routes.ofRequest(recorded))}`,
  );
  return [...byPath.values()].flatMap((some) => {
    const isShared = (one: string): boolean => some.every((act) => choicesOf(act).map(nameOf).includes(nameOf(one)));
    return [...groupBy(some, (act) => choicesOf(act).filter(isShared).sort().join()).values()];
  });
}

/** One rule for each way in which each deed was done. */
export function learnActions(lessons: Lessons): LearntAction[] {
  const holdsId = ({ thread, post }: Act, value: string): boolean =>
    [thread, post].includes(/^\d+/.exec(value)?.[0] ?? '');
  const idFields = new Set(
    lessons.acts.flatMap((act) =>
      act.recorded.fields.filter(({ value }) => value !== '1' && holdsId(act, value)).map(({ name }) => name),
    ),
  );
  const order = (does: Deed): number => DEEDS.indexOf(does);
  return groupsOf(
    distinct(lessons.acts, ({ recorded }) => recorded),
    lessons.routes,
  )
    .sort((a, b) => order(a[0]!.does) - order(b[0]!.does))
    .map((acts) => learnAction(acts, lessons, idFields));
}
