import type { Deed } from '../../rules/format.js';
import type { LearntAction } from './actions.js';
import { isTelling } from './echoes.js';
import { count, distinct, plural } from './lists.js';
import { shapeOf } from './routes.js';
import type { Survey } from './survey.js';
import type { Recorded } from './traffic.js';

const EFFECTS: Partial<Record<Deed, string>> = {
  'new-thread': 'the text came back as the first post of a thread not seen before',
  reply: 'the text came back as a new post in a thread',
  edit: 'a known post came back with this text',
  'delete-post': 'the post that it named was then gone, or marked',
  'delete-thread': 'the thread that it named was then gone, or marked',
};

export function actionEvidence({ rule, acts, lookalikes }: LearntAction, taken: number): string {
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

/** What the capture lacked, each with what to do in the browser while capturing again. */
export function gapsOf({ history, writes, all }: Survey, actions: readonly LearntAction[], quotes: number): string[] {
  const has = (does: Deed): boolean => actions.some(({ rule }) => rule.does === does);
  const wanted: readonly (readonly [boolean, string])[] = [
    [has('new-thread'), 'a new thread: start one, then open it'],
    [has('reply'), 'a reply: answer a thread with each form that the forum has, then reload the thread'],
    [quotes > 0, "a quote: answer with a post's quote button, then reload the thread"],
    [has('edit'), 'an edit: open a thread, change a post, then reload the thread'],
    [has('delete-post'), 'a deleted post: open a thread, delete a reply, then reload the thread'],
    [
      has('delete-thread'),
      "a deleted thread: open one, delete it with the moderator's tools, then ask for its address again",
    ],
    [history.hasLaterPage, 'a later page: open pages 1 and 2 of a long thread'],
    [
      actions.some(({ lookalikes, rule }) => lookalikes > 0 && rule.text) ||
        all.some(({ method, status }) => method !== 'GET' && status >= 400) ||
        writes.length === 0,
      'a form that did not go through: preview a reply, save a draft and send an empty one, then reload the thread',
    ],
  ];
  return wanted.filter(([seen]) => !seen).map(([, gap]) => gap);
}

const MAX_LEFT_OUT = 12;

/** The requests that sent text which never came back on a thread page, and which have no rule. */
export function leftOut({ submissions, routes }: Survey, hasRule: (recorded: Recorded) => boolean): string[] {
  const requests = distinct(
    submissions.filter(isTelling).map(({ recorded }) => recorded),
    (one) => one,
  ).filter((one) => !hasRule(one));
  const shapes = requests.map((one) => `${one.method} ${shapeOf([[routes.ofRequest(one), {}]])}`);
  return distinct(shapes)
    .slice(0, MAX_LEFT_OUT)
    .map((shape) => `${shape} (${count(shapes, (other) => other === shape)})`);
}
