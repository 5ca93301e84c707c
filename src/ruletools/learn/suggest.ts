import { ThreadtapError } from '../../core/errors.js';
import { Engine } from '../../forum/engine.js';
import { FORMAT_VERSION, listOf, type Rules, type ViewRule } from '../../rules/format.js';
import { parseRules } from '../../rules/resolve.js';
import { splitRequest, UrlShape } from '../../rules/url-shape.js';
import { parentsInForms, type ActionEvidence } from './action-ids.js';
import { learnActions, type LearntAction } from './actions.js';
import { learnBoards, learnSecrets, learnUrls } from './addresses.js';
import { check, type CheckResult } from './check.js';
import { findQuotes, learnContent, learnSource } from './content.js';
import { titleFieldsOf } from './post-details.js';
import { isDistinctive } from './echoes.js';
import { describeAction, faultsOf, gapsOf, leftOut, privacyNote } from './evidence.js';
import { suggestFromPages } from './from-pages.js';
import { count, plural } from './lists.js';
import { printRules, tidy, type Suggestion } from './print.js';
import { isTrue } from './picks.js';
import { analyze, type CaptureAnalysis } from './analysis.js';
import type { ParsedExchange, ParsedTraffic } from './traffic.js';
import type { PageKind } from './page-kind.js';
import { learnPrivacy } from './privacy.js';
import { learnView } from './views.js';

const MAX_ROUNDS = 3;

function explainFailure({ all, submissions }: CaptureAnalysis): string {
  const advice = 'Capture while you start a thread, reply to it twice, and reload it';
  if (!submissions.some(isDistinctive))
    return `none of the ${plural(all.length, 'exchange')} sends any text, and none is a guest's page with posts. ${advice}`;
  return `no submitted text came back on a page that lists two or more posts, each with a number for its id. ${advice}`;
}

function named(actions: readonly LearntAction[]): Map<string, LearntAction> {
  const nameOf = ({ rule: { does } }: LearntAction, at: number): string => {
    const before = count(actions.slice(0, at), ({ rule }) => rule.does === does);
    return before === 0 ? does : `${does}-${before + 1}`;
  };
  return new Map(actions.map((action, at) => [nameOf(action, at), action]));
}

const withActions = (base: Rules, actions: ReadonlyMap<string, LearntAction>): Rules =>
  tidy({ ...base, actions: Object.fromEntries([...actions].map(([name, { rule }]) => [name, rule])) });

/** A rule is of no use if it cannot tell what it acts on. */
function isComplete({ rule }: LearntAction): boolean {
  const has = (kind: 'thread' | 'post'): boolean =>
    listOf(rule[kind]).length > 0 || String(rule.request).includes(`{${kind}}`);
  if (rule.does === 'new-thread') return true;
  return has('post') || (has('thread') && (rule.does === 'reply' || rule.does.endsWith('-thread')));
}

/** Learns the actions, tightens them against each request that they wrongly take, and drops those that still do. */
function settleActions(
  base: Rules,
  evidence: Omit<ActionEvidence, 'refuted'>,
  { history, drafts }: CaptureAnalysis,
): { actions: Map<string, LearntAction>; dropped: LearntAction[]; verdict: CheckResult } {
  const refuted = new Set(drafts.map(({ write }) => write.recorded));
  const acts = [...evidence.acts];
  const run = (actions: ReadonlyMap<string, LearntAction>): CheckResult =>
    check(withActions(base, actions), evidence.all, acts, refuted, history);
  for (let round = 1; ; round++) {
    const learnt = learnActions({ ...evidence, acts, refuted });
    let actions = named(learnt.filter(isComplete));
    let verdict = run(actions);
    const isNew = (one: ParsedExchange): boolean => !refuted.has(one) && !acts.some(({ recorded }) => recorded === one);
    const unseen = verdict.unseen.filter(({ recorded }) => isNew(recorded));
    acts.push(...unseen);
    const fresh = [...verdict.wrong.keys()].filter(isNew);
    for (const recorded of fresh) refuted.add(recorded);
    if (fresh.length + unseen.length > 0 && round < MAX_ROUNDS) continue;
    while (verdict.wrong.size > 0) {
      const faulty = new Set(verdict.wrong.values());
      actions = named([...actions].flatMap(([name, action]) => (faulty.has(name) ? [] : [action])));
      verdict = run(actions);
    }
    const kept = new Set(actions.values());
    return { actions, dropped: learnt.filter((action) => !kept.has(action)), verdict };
  }
}

const section = (heading: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? ['', heading, ...lines.map((line) => `- ${line}`)] : [];

/** Works out a forum's rules from its traffic alone. */
export function suggestRules({ all, basics }: ParsedTraffic, host: string): Suggestion {
  const found = analyze(all);
  const { pageKinds, history, writes, removals, routes } = found;
  const { vocabulary } = routes;
  const fromPages = pageKinds.length === 0 || writes.length === 0 ? suggestFromPages(all, host) : null;
  if (fromPages) return fromPages;
  if (pageKinds.length === 0) throw new ThreadtapError('BAD_INPUT', `cannot learn ${host}: ${explainFailure(found)}`);
  const acts = [...writes, ...removals];
  const boards = learnBoards(writes, history, all, routes);
  for (const page of history.pages) page.board = boards.ids.get(page.thread);
  const start: Rules = {
    format: FORMAT_VERSION,
    name: host,
    ...basics,
    semicolons: acts.some(({ recorded }) => /;\w+=/.test(recorded.address.query)) || undefined,
    urls: { ...learnUrls(history, acts, all, routes), board: boards.urls },
  };
  const engine = new Engine(start);
  for (const recorded of all) recorded.readWith(engine);
  for (const page of history.pages) page.settle();

  const quotes = findQuotes(writes, history);
  const content = learnContent(writes, quotes, history, vocabulary);
  const known = {
    quotePost: content.quotePost,
    titles: titleFieldsOf(writes),
    boards,
    parentOf: new Map([
      ...quotes.map(({ write, quoted }) => [write.post!, quoted] as const),
      ...parentsInForms(writes, history),
    ]),
    privacy: learnPrivacy(found),
  };
  const nameOf = (pageKind: PageKind): string =>
    pageKind === found.single
      ? 'one-post'
      : pageKind.layout.in
        ? 'embedded'
        : pageKind.layout.each.json
          ? 'json'
          : 'page';
  const views = [...pageKinds, ...listOf(found.single)].map(
    (pageKind) => [nameOf(pageKind), learnView(pageKind, found, known)] as const,
  );
  const json = pageKinds.find((pageKind) => nameOf(pageKind) === 'json');
  const base: Rules = {
    ...start,
    privateThreads: known.privacy.isShared || undefined,
    secrets: learnSecrets(all, history, routes),
    content,
    source: learnSource(writes, quotes, vocabulary),
    views: Object.fromEntries(
      views.flatMap(([name, { rule, fragment }]): [string, ViewRule][] =>
        fragment
          ? [
              [name, rule],
              ['fragment', fragment],
            ]
          : [[name, rule]],
      ),
    ),
  };
  const showsPost = pageKinds.flatMap(({ layout }) => (layout.each.css ? [layout.each] : []));
  const titleFields = new Set([...known.titles.values()].map(({ name }) => name));
  const evidence = {
    all,
    acts,
    routes,
    history,
    jsonPosts: base.views?.json?.posts,
    privateMark: json && known.privacy.marks.get(json),
    views: history.pages.map(({ recorded }) => recorded),
    showsPost,
    titleFields,
    boardOf: boards.ids,
    parentOf: known.parentOf,
  };
  const { actions, dropped, verdict } = settleActions(base, evidence, found);

  const notes = new Map([
    ['charset', 'What the pages declare. Browsers send forms in it too.'],
    ['methodHeader', 'Requests named their real method here.'],
    ['privateThreads', 'A write is kept only once its thread is known to be public.'],
    ['semicolons', 'Accepted forms had addresses with parameters parted by semicolons.'],
    ['urls', 'From the requests for thread pages, the links in posts, and where accepted forms led.'],
    ['secrets', 'These held long random values in addresses.'],
    ['content.drop', 'These stood in the text of posts, with words that the author had not sent.'],
    ['content.remove', 'Bare text that nobody had sent closed posts: a notice after an edit, or lines below a rule.'],
    ['content.alt', 'The alt text of these pictures is what the author typed.'],
    ['content.quote', "These held an earlier post's words."],
    ['content.quotePost', `Gave the quoted post in ${plural(quotes.length, 'quote')}.`],
    ['source', 'By the markup in the submitted texts.'],
    ['views.fragment', 'Posts that came without the page around them.'],
    ...views.flatMap(([name, view]) =>
      Object.entries(view.notes).map(([path, note]) => [`views.${name}.${path}`, note] as const),
    ),
    ...[...actions].map(
      ([name, action]) => [`actions.${name}`, describeAction(action, verdict.taken.get(name) ?? 0)] as const,
    ),
  ]);
  const requests = [...actions.values(), ...dropped].map(({ rule }) => ({
    ...splitRequest(String(rule.request)),
    when: listOf(rule.when),
  }));
  const hasRule = (one: ParsedExchange): boolean =>
    requests.some(
      ({ methods, shape, when }) =>
        methods.includes(one.method) &&
        new UrlShape(shape).match(one.address) &&
        when.slice(0, 1).every((pick) => isTrue(pick, one)),
    );
  const gaps = gapsOf(found, [...actions.values()], quotes.length);
  const confirmed = new Set([...verdict.found].map(({ recorded }) => recorded)).size;
  const unused = leftOut(found, hasRule);
  const faults = faultsOf(found, verdict);
  const privacy = privacyNote(known.privacy, found, unused.length > 0);
  const summary = `The rules read ${plural(verdict.views, 'thread page')} and ${plural(confirmed, 'write or deletion', 'writes and deletions')} that later pages bear out.`;
  const heading = [
    `Rules for ${host}, learnt by "threadtap rules suggest" from ${plural(all.length, 'exchange')}.`,
    summary,
    ...section('THESE RULES NEED MENDING. They disagree with their own capture:', faults),
    ...privacy.flatMap((note) => ['', note]),
    '',
    'Each comment gives the evidence for a guess. Read them, and try the file with "threadtap rules explain".',
    ...section('The capture lacked these. Record them, and learn from both captures together:', gaps),
    ...section('No rule, since the text of these never came back on a thread page (how often each was seen):', unused),
    ...section(
      'No rule, since these name no id, or cannot be told from requests that took no effect:',
      dropped.map(({ rule }) => `${rule.does}: ${String(rule.request)}`),
    ),
  ].join('\n');
  const text = printRules(withActions(base, actions), heading, notes);
  // What is printed must load.
  parseRules(text, 'the suggested rules');
  const warnings = [...faults.map((fault) => `the rules disagree with their own capture: ${fault}`), ...privacy];
  return { text, summary, gaps, warnings };
}
