import { idsOf, type ActionEvidence } from './action-ids.js';
import { DEEDS, listOf, type ActionRule, type Deed, type Pick, type PostsRule } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import { UrlShape } from '../../rules/url-shape.js';
import { pickOf, removalCondition, requestConditions, restoreCondition, switchesOf } from './conditions.js';
import { separate } from './set-cover.js';
import type { ConfirmedAction, ConfirmedWrite } from './history.js';
import { count, distinct, groupBy } from './lists.js';
import { rankOf } from './pages.js';
import { isTrue, readAll, readId, readText } from './picks.js';
import { looksLikeRemoval, REMOVING } from './hints.js';
import { pathKey, shapeOf, type Labels, type UrlOutline, type RouteLearner, type UrlSample } from './routes.js';
import { answerMarks, successSigns } from './success.js';
import { heldMarks, removalFlags } from './flags.js';
import type { ParsedExchange } from './traffic.js';

export interface LearntAction {
  readonly rule: ActionRule;
  readonly acts: readonly ConfirmedAction[];
  /** Requests of the same shape that it does not take. */
  readonly lookalikes: number;
}

/** Where an answer leads can be all that tells a deleted post from a deleted thread. */
const REDIRECT_TARGETS: readonly Pick[] = [{ redirect: 'board' }, { redirect: 'thread' }, { redirect: 'post' }];

/** The ids that a request can hold before the forum has answered it. */
function labelsOf({ does, thread, post }: ConfirmedAction, { boardOf }: ActionEvidence): Labels {
  if (does === 'new-thread') return { board: [boardOf.get(thread) ?? ''] };
  if (does === 'reply' || post === null) return { thread: [thread] };
  // Where the two are equal, it is the post that the request must name.
  return { post: [post], ...(post !== thread && { thread: [thread] }) };
}

/** Where JSON answers show the written post, built as on a page. */
function shownIn(acts: readonly ConfirmedAction[], { jsonPosts }: ActionEvidence): PostsRule | undefined {
  if (!jsonPosts || !acts.every((act) => 'submission' in act && act.recorded.body instanceof Json)) return undefined;
  const { value } = acts[0]!.recorded.body as Json;
  const places = [
    jsonPosts.each!,
    ...['.', ...Object.keys(value ?? {}).filter((key) => /^\w+$/.test(key))].map((json) => ({ json })),
  ];
  const each = places.find((place) =>
    acts.every(({ recorded, post }) =>
      readAll(place, recorded).some(
        (item) => readId(jsonPosts.id!, { item }) === post && isTrue(jsonPosts.text, { item }),
      ),
    ),
  );
  const { id, text, author, date, parent, first } = jsonPosts;
  return each === undefined ? undefined : { each, id, text, author, date, parent, first };
}

function textsOf(
  acts: readonly (ConfirmedAction | ConfirmedWrite)[],
  { titleFields, routes }: ActionEvidence,
): { text: Pick[]; title: Pick[] } {
  const fields = acts.flatMap((act) => ('submission' in act ? [act.submission.field] : []));
  const text = [...groupBy(fields, ({ name }) => name).values()]
    .sort((a, b) => b.length - a.length)
    .map(([field]) => pickOf(field!));
  const titled = acts[0]!.does === 'new-thread' || acts[0]!.does === 'edit';
  const title = [...titleFields]
    .filter((name) => routes.vocabulary.isFieldName(name))
    .map((form) => ({ form }))
    .filter((pick) => titled && acts.some(({ recorded }) => readText(pick, recorded)));
  return { text, title };
}

function learnAction(
  acts: readonly (ConfirmedAction | ConfirmedWrite)[],
  evidence: ActionEvidence,
  idFields: ReadonlySet<string>,
): LearntAction {
  const { all, refuted, routes } = evidence;
  const { vocabulary } = routes;
  const { does, recorded: first } = acts[0]!;
  const accepted = acts.map(({ recorded }) => recorded);
  const samples = acts.map((act): UrlSample => [routes.ofRequest(act.recorded), labelsOf(act, evidence)]);
  // A form that is sent to its own thread page is sent to later pages too.
  const isToPage =
    evidence.views.some(({ address }) => address.path === first.address.path) && samples[0]![0].path.text.includes('*');
  const shape = new UrlShape(shapeOf(samples, { open: isToPage }));
  const switches = switchesOf(first, vocabulary)
    .filter(({ name, value }) => !shape.text.includes(`${name}=${value}`))
    .map(({ name, value }): Pick => ({ param: name, is: value }))
    .filter((pick) => accepted.every((one) => isTrue(pick, one)));
  const isNamed = first.method === 'DELETE' || REMOVING.test(shape.text + JSON.stringify(switches));
  const ids = new Set([...acts.flatMap(({ thread, post }) => [thread, post]), ...evidence.boardOf.values()]);
  const isCatchAll = switches.length === 0 && /^(?:\?|\(?index\.\w+\)?)$/.test(shape.text);
  const fixed = [
    ...switches,
    ...(does.startsWith('delete') && !isNamed ? removalCondition(accepted, ids, vocabulary) : []),
    ...(does.startsWith('restore') ? restoreCondition(first) : []),
    // Requests that send no text, such as a vote, often go to the same address.
    ...((first.body instanceof Json || isCatchAll) && textsOf(acts, evidence).text.length === 1
      ? textsOf(acts, evidence).text
      : []),
  ];
  const alike = all.filter((one) => one.method === first.method && shape.match(one.address) && !accepted.includes(one));
  const competing = alike.filter((one) => fixed.every((pick) => isTrue(pick, one)));
  const deeds = new Map(evidence.acts.map((act) => [act.recorded, act.does]));
  const conditions = requestConditions([...accepted, ...competing], idFields, vocabulary);

  const apart = separate(
    accepted,
    competing.filter((one) => (deeds.get(one) ?? does) !== does),
    [...conditions, ...REDIRECT_TARGETS],
  );
  const open = competing.filter(
    (one) =>
      !deeds.has(one) &&
      one.status < 400 &&
      apart.when.every((pick) => isTrue(pick, one)) &&
      !apart.unless.some((pick) => isTrue(pick, one)),
  );
  const outcomes = {
    accepted,
    refused: open.filter((one) => refuted.has(one)),
    // An application answers a deletion that it refuses with an error, so the others took effect too.
    unknown: open.filter((one) => !refuted.has(one) && !(looksLikeRemoval(one) && one.body instanceof Json)),
  };
  const request = `${first.method} ${shape.text}`;
  const found = idsOf(acts, request, evidence);
  const answers = accepted.map(({ body }) => ({ item: body }));
  // Only success gives a new id.
  const newIds = [...listOf(found.post), ...listOf(found.thread)].filter(
    (pick): pick is Pick => typeof pick !== 'string' && pick.json !== undefined,
  );
  const signs = successSigns(
    outcomes,
    [...(does.startsWith('delete') ? removalFlags(answers) : []), ...newIds, ...evidence.showsPost],
    all,
    routes,
  );
  const stillAccepted = outcomes.refused.filter((one) => isTrue(signs, one));
  const byRequest = separate(accepted, stillAccepted, conditions);
  const marks = [...accepted, ...byRequest.left].flatMap((one): Pick[] =>
    byRequest.left.length > 0 ? [{ status: one.status }, ...answerMarks(one)] : [],
  );
  const byAnswer = separate(accepted, byRequest.left, marks.filter(vocabulary.isPrintable));

  const isBare = (sign: Pick): boolean =>
    sign.status !== undefined || (sign.redirect === 'url' && sign.match === undefined);
  const doubtful =
    byAnswer.left.length > 0 ? signs.filter((sign) => byAnswer.left.some((one) => isTrue(sign, one))) : [];
  const isRest = does.startsWith('delete') && first.method === 'DELETE';
  const unproven = distinct([...doubtful, ...(isRest ? [] : signs.filter(isBare))]);
  const rule: ActionRule = {
    does,
    request,
    when: [...fixed, ...apart.when, ...byRequest.when, ...byAnswer.when],
    unless: [...apart.unless, ...byRequest.unless],
    accepted: signs,
    refused: [...byAnswer.unless, ...(does === 'reply' || does === 'new-thread' ? heldMarks(answers, false) : [])],
    unproven: unproven.length === signs.length || unproven,
    private: does === 'new-thread' ? evidence.privateMark : undefined,
    ...found,
    ...textsOf(acts, evidence),
    shown: shownIn(acts, evidence),
  };
  return { rule, acts, lookalikes: count(alike, (one) => !deeds.has(one)) };
}

/** Actions go together if their kind, method and path are equal, and their values of the switches that all of them have. */
function groupsOf(acts: readonly ConfirmedAction[], routes: RouteLearner): ConfirmedAction[][] {
  const choicesOf = ({ recorded }: ConfirmedAction): string[] =>
    switchesOf(recorded, routes.vocabulary).map(({ name, value }) => `${name}=${value}`);
  const nameOf = (written: string): string => written.split('=')[0]!;
  // A form that is sent to a later page of its thread is the same form.
  const openPathKey = (route: UrlOutline): string => pathKey(route).replace(/(?<=\*\/).*page.*(?= )/s, '');
  const numberedNames = ({ fields }: ParsedExchange): string =>
    fields
      .filter(({ inName }) => inName)
      .map(({ name }) => name.split('*')[0])
      .at(0) ?? '';
  const byPath = groupBy(
    acts,
    ({ does, post, recorded }) =>
      `${does} ${post === null} ${does === 'edit' && rankOf(post!) === 0} ${recorded.method} ${openPathKey(routes.ofRequest(recorded))} ${numberedNames(recorded)}`,
  );
  return [...byPath.values()].flatMap((some) => {
    const isShared = (one: string): boolean => some.every((act) => choicesOf(act).map(nameOf).includes(nameOf(one)));
    return [...groupBy(some, (act) => choicesOf(act).filter(isShared).sort().join()).values()];
  });
}

/** Parameters that do not choose the action: two kinds of action were each done with the same two values. */
function incidentalSwitches({ acts, routes }: ActionEvidence): string[] {
  const uses = acts.flatMap(({ does, recorded }) =>
    switchesOf(recorded, routes.vocabulary).map(({ name, value }) => ({ does, name, value })),
  );
  return [...groupBy(uses, ({ name }) => name)].flatMap(([name, some]) => {
    const shared = [...groupBy(some, ({ value }) => value).values()].map(
      (same) => new Set(same.map(({ does }) => does)),
    );
    return shared.some((a) => shared.some((b) => a !== b && count([...a], (does) => b.has(does)) > 1)) ? [name] : [];
  });
}

/** One rule for each way in which each action was done. */
export function learnActions(evidence: ActionEvidence): LearntAction[] {
  for (const name of incidentalSwitches(evidence)) evidence.routes.vocabulary.markIncidental(name);
  const holdsId = ({ thread, post }: ConfirmedAction, value: string): boolean =>
    [thread, post].includes(/^\d+/.exec(value)?.[0] ?? '');
  const idFields = new Set(
    evidence.acts.flatMap((act) =>
      act.recorded.fields.filter(({ value }) => value !== '1' && holdsId(act, value)).map(({ name }) => name),
    ),
  );
  const order = (does: Deed): number => DEEDS.indexOf(does);
  return groupsOf(
    distinct(evidence.acts, ({ recorded }) => recorded),
    evidence.routes,
  )
    .sort((a, b) => order(a[0]!.does) - order(b[0]!.does))
    .map((acts) => learnAction(acts, evidence, idFields));
}
