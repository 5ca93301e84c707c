import { allItems, firstItem, firstText, holds, textOf } from '../rules/pick.js';

import { quotedPost } from './content.js';
import { Unreadable } from './counts.js';
import { readClock } from './dates.js';
import type { ActionRoute, Candidate } from './engine.js';
import type { Removal, Write } from './observation.js';
import { applies, idIn, observed, own, pageOf, wording, type Reading } from './reading.js';

const BEHAVIOR_OF = { 'new-thread': 'PNTB', reply: 'RTB', edit: 'ETB' } as const;

function isAccepted({ messages, trace }: Reading, route: ActionRoute): boolean {
  let cause: string | undefined;
  if (messages.status >= 400) cause = `the status is ${messages.status}`;
  else if (!holds(route.accepted, undefined, messages)) cause = 'nothing in "accepted" holds';
  else {
    const sign = route.refused.find(({ picker }) => holds(picker, undefined, messages));
    if (sign) cause = `"refused" holds: ${wording(sign)}`;
  }
  trace?.(route.name, cause ? `took no effect: ${cause}` : 'matched');
  return !cause;
}

function readWrite(reading: Reading, candidate: Candidate<ActionRoute>, behavior: Write['behavior']): Write {
  const { site, messages } = reading;
  const { engine } = site;
  const { route, ids } = candidate;
  const text = firstText(route.text, undefined, messages) ?? firstItem(route.text, undefined, messages);
  if (text === undefined) throw new Unreadable('write_incomplete');
  if (textOf(text).length > messages.limits.maxPostBytes) throw new Unreadable('post_size');
  const content = engine.readSource(textOf(text), messages);
  const page = pageOf(reading, () => readClock(engine.dates, undefined, null));
  const named = idIn(reading, route.post) ?? ids.post;
  const shown = route.shown ? reading.blocks.read(route.shown, messages.body(), page, named).blocks : [];
  // An answer may show other new posts too, with this one last.
  const post = named ?? shown.at(-1)?.post ?? null;
  const thread = idIn(reading, route.thread) ?? ids.thread ?? null;
  if (behavior === 'ETB' ? post === null : behavior === 'RTB' && (thread ?? post) === null)
    throw new Unreadable('write_incomplete');
  return {
    kind: 'write',
    ...observed(reading, candidate),
    behavior,
    thread: thread && own(thread),
    post: post && own(post),
    board: idIn(reading, route.board) ?? ids.board ?? null,
    title: engine.label(firstText(route.title, undefined, messages)),
    parent: quotedPost(content) ?? idIn(reading, route.parent) ?? ids.parent ?? null,
    content,
    shown: shown.find((block) => block.post === post) ?? null,
  };
}

function readRemovals(reading: Reading, candidate: Candidate<ActionRoute>): Removal[] {
  const { site, messages } = reading;
  const { route, ids } = candidate;
  const kind = route.rule.does.startsWith('delete') ? 'delete' : 'restore';
  const ofThread = route.rule.does.endsWith('thread');
  const subject = ofThread && (route.rule.thread || ids.thread) ? 'thread' : 'post';
  const { maxBlocksPerPage } = messages.limits;
  const named = allItems(route[subject], undefined, messages, maxBlocksPerPage + 1).map(textOf);
  if (named.length > maxBlocksPerPage) throw new Unreadable('page_blocks');
  const listed = named.filter((id) => site.engine.id.test(id));
  const targets = new Set(listed.length > 0 ? listed : ids[subject] ? [ids[subject]] : []);
  if (targets.size === 0) throw new Unreadable('write_incomplete');
  const common = observed(reading, candidate);
  const thread = subject === 'post' ? (idIn(reading, route.thread) ?? ids.thread ?? null) : null;
  return [...targets].map(own).map((id, at) => ({
    kind,
    ...common,
    id: at === 0 ? common.id : `${common.id}.${at}`,
    thread: subject === 'thread' ? id : thread,
    post: subject === 'post' ? id : null,
    ...(ofThread && subject === 'post' && { wholeThread: true }),
  }));
}

/** What the first rule that applies finds; `refused` if the request took no effect, and null if no rule applies. */
export function readAction(
  reading: Reading,
  candidates: readonly Candidate<ActionRoute>[],
): readonly (Write | Removal)[] | 'refused' | null {
  const candidate = candidates.find(({ route }) => {
    reading.rule = route.name;
    return applies(reading, route);
  });
  if (!candidate) return null;
  if (!isAccepted(reading, candidate.route)) return 'refused';
  const { does } = candidate.route.rule;
  if (does === 'new-thread' || does === 'reply' || does === 'edit')
    return [readWrite(reading, candidate, BEHAVIOR_OF[does])];
  return readRemovals(reading, candidate);
}
