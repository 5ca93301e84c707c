import type { Deed } from '../../rules/format.js';
import type { LearntAction } from './actions.js';
import { isDistinctive } from './echoes.js';
import type { CheckResult } from './check.js';
import { looksLikeRemoval } from './hints.js';
import { isTrue } from './picks.js';
import { heldMarks } from './flags.js';
import type { Privacy } from './privacy.js';
import { count, distinct, groupBy, plural } from './lists.js';
import { shapeOf, type RouteLearner } from './routes.js';
import type { CaptureAnalysis } from './analysis.js';
import type { ParsedExchange } from './traffic.js';

const EFFECTS: Partial<Record<Deed, string>> = {
  'new-thread': 'the text came back as the first post of a thread not seen before',
  reply: 'the text came back as a new post in a thread',
  edit: 'a known post came back with this text',
  'delete-post': 'the post that it named was then gone, or marked',
  'restore-post': 'the post that it named was then back',
  'restore-thread': 'the thread that it named was then back',
  'delete-thread': 'the thread that it named was then gone, or marked',
};

export function describeAction({ rule, acts, lookalikes }: LearntAction, taken: number): string {
  const unconfirmed = Math.max(0, taken - acts.length);
  return [
    `Seen ${plural(acts.length, 'time')}: ${EFFECTS[rule.does]}.`,
    unconfirmed > 0 ? `It also takes ${plural(unconfirmed, 'request')} whose effect no page showed.` : '',
    lookalikes > unconfirmed
      ? `It passes over ${plural(lookalikes - unconfirmed, 'other request')} of this shape.`
      : '',
  ]
    .join(' ')
    .replace(/ +/g, ' ')
    .trim();
}

const QUOTING = /\[quote\b|<blockquote\b|^> /im;
const PAGING = /[?&;/](?:page|paged|start|offset)[=/-]?[1-9]/;

/** What the capture lacked, each with what to do in the browser while capturing again. */
export function gapsOf(analysis: CaptureAnalysis, actions: readonly LearntAction[], quotes: number): string[] {
  const { history, writes, removals, all } = analysis;
  const has = (does: Deed): boolean => [...writes, ...removals].some((act) => act.does === does);
  const isUnexplained = (one: ParsedExchange): boolean =>
    looksLikeRemoval(one) && one.status < 400 && !one.isPage && !removals.some(({ recorded }) => recorded === one);
  const deletion = (what: string, how: string): string =>
    all.some(isUnexplained)
      ? `a page that shows the effect of deleting a ${what}: ${how}`
      : `a deleted ${what}: ${how}`;
  const wanted: readonly (readonly [boolean, string])[] = [
    [has('new-thread'), 'a new thread: start one, then open it'],
    [has('reply'), 'a reply: answer a thread with each form that the forum has, then reload the thread'],
    [
      quotes > 0 || writes.some(({ submission }) => QUOTING.test(submission.field.value)),
      "a quote: answer with a post's quote button, then reload the thread",
    ],
    [has('edit'), 'an edit: open a thread, change a post, then reload the thread'],
    [has('delete-post'), deletion('post', 'open a thread, delete a reply, then reload the thread')],
    [
      has('delete-thread'),
      deletion('thread', "open one, delete it with the moderator's tools, then ask for its address again"),
    ],
    [
      history.hasLaterPage || history.pages.some(({ recorded }) => PAGING.test(recorded.exchange.request.path)),
      'a later page, if the forum has such: open pages 1 and 2 of a long thread',
    ],
    [
      actions.some(({ lookalikes, rule }) => lookalikes > 0 && rule.text) ||
        all.some(({ method, status }) => method !== 'GET' && status >= 400) ||
        writes.length === 0,
      'a form that did not go through: preview a reply, save a draft and send an empty one, then reload the thread',
    ],
  ];
  return wanted.filter(([seen]) => !seen).map(([, gap]) => gap);
}

/** Where the finished rules disagree with the capture that they were learnt from. */
export function faultsOf(
  { writes, removals, routes, history }: CaptureAnalysis,
  { misread, strays, found }: CheckResult,
): string[] {
  const shapes = (some: readonly ParsedExchange[]): string =>
    distinct(some.map((one) => requestShape(one, routes)))
      .slice(0, 3)
      .join(', ');
  const held = heldMarks(history.shownPosts, true);
  const acts = [...writes.filter(({ shown }) => !isTrue(held, shown)), ...removals];
  const missed = acts.filter((act) => !acts.some((other) => other.recorded === act.recorded && found.has(other)));
  return [
    ...(misread.length > 0
      ? [`${plural(misread.length, 'thread page')} not read, or read wrongly: ${shapes(misread)}`]
      : []),
    ...(strays.length > 0 ? [`${plural(strays.length, 'other page')} taken for a thread's: ${shapes(strays)}`] : []),
    ...[...groupBy(missed, ({ does }) => does)].map(
      ([does, some]) =>
        `${does} not recognised ${plural(some.length, 'time')}: ${shapes(some.map(({ recorded }) => recorded))}`,
    ),
  ];
}

/** What the operator must know about private threads, if anything. */
export function privacyNote(
  { isShared, marks }: Privacy,
  { pageKinds }: CaptureAnalysis,
  hasOtherForms: boolean,
): string[] {
  if (isShared && marks.size < pageKinds.length)
    return [
      'Private threads seem to have the same addresses as public ones, and nothing on their pages tells them apart. So a thread is kept only once a guest has been shown it.',
    ];
  if (isShared || hasOtherForms) return [];
  return [
    'No private message was seen. If the forum has them, capture one and learn again: they may look like threads, and would then be kept.',
  ];
}

const requestShape = (one: ParsedExchange, routes: RouteLearner): string =>
  `${one.method} ${shapeOf([[routes.ofRequest(one), {}]])}`;

const MAX_LEFT_OUT = 12;

/** The requests that sent text which never came back on a thread page, and which have no rule. */
export function leftOut(
  { submissions, routes }: CaptureAnalysis,
  hasRule: (recorded: ParsedExchange) => boolean,
): string[] {
  const requests = distinct(
    submissions.filter(isDistinctive).map(({ recorded }) => recorded),
    (one) => one,
  ).filter((one) => !hasRule(one));
  const shapes = requests.map((one) => requestShape(one, routes));
  return distinct(shapes)
    .slice(0, MAX_LEFT_OUT)
    .map((shape) => `${shape} (${count(shapes, (other) => other === shape)})`);
}
