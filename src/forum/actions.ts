import { allItems, firstItem, firstText, holds, type Picker, textOf } from '../rules/pick.js';

import { quotedPost } from './content.js';
import { Unreadable } from './counts.js';
import { readClock } from './dates.js';
import { hasSemicolonParam, isAmbiguous } from './form.js';
import type { ActionRoute, Candidate } from './engine.js';
import type { Action, Observation, Purge, Removal, Rename, Write } from './observation.js';
import {
  applies,
  mayBePrivate,
  idIn,
  observed,
  otherBoardsIn,
  detachedId,
  pageOf,
  wording,
  type Reading,
} from './reading.js';
import { detach } from '../core/memoize.js';
import { listOf } from '../rules/format.js';
import { Address, ID_KINDS } from '../rules/url-shape.js';
import { mayBeRewritten } from './address-memory.js';
import { redirectOrigin } from './redirects.js';

type Match = Candidate<ActionRoute>;

/** Whether the answer leads to a rewritten address that no rule explains, which may well be the new post's. */
function leadsToUnknownPage({ site, messages }: Reading, { rule }: ActionRoute): boolean {
  if (rule.text === undefined || site.engine.viewsAtAnyAddress.length === 0) return false;
  const target = messages.redirect();
  if (target === undefined || ID_KINDS.some((kind) => messages.link(target, kind))) return false;
  const address = new Address(target);
  if (!mayBeRewritten(address) || address.path === '/') return false;
  site.book.waitForOthers();
  return true;
}

function outcomeOf(reading: Reading, route: ActionRoute): 'refused' | 'unproven' | 'accepted' {
  const { site, messages, trace } = reading;
  const refused = (cause: string): 'refused' => {
    trace?.(route.name, `took no effect: ${cause}`);
    return 'refused';
  };
  if (messages.status >= 400) return refused(`the status is ${messages.status}`);
  if (isAmbiguous(messages.address)) throw new Unreadable('ambiguous_request');
  const origin = redirectOrigin(reading);
  if (typeof origin === 'object') return refused(origin.foreign);
  const isAccepted = holds(route.accepted, undefined, messages);
  if (!isAccepted && !leadsToUnknownPage(reading, route)) return refused('nothing in "accepted" holds');
  const sign = route.refused.find(({ picker }) => holds(picker, undefined, messages));
  if (sign) return refused(`"refused" holds: ${wording(sign)}`);

  const location = messages.header('location');
  if (location !== undefined) site.addresses.expect(new Address(location));
  const isPlain = site.engine.rules.semicolons === true || !hasSemicolonParam(messages.address);
  const isProven = isAccepted && isPlain && origin === 'forum' && !holds(route.unproven, undefined, messages);
  trace?.(route.name, isProven ? 'matched' : 'matched, but a failure may get the same answer');
  return isProven ? 'accepted' : 'unproven';
}

const threadOf = (reading: Reading, { route, ids }: Match): string | null =>
  idIn(reading, route.thread) ?? (ids.thread === undefined ? null : detachedId(ids.thread));

const postOf = (reading: Reading, { route, ids }: Match): string | null =>
  idIn(reading, route.post) ?? (ids.post === undefined ? null : detachedId(ids.post));

function readWrite(reading: Reading, match: Match, action: Action, behavior: Write['behavior']): Write {
  const { site, messages } = reading;
  const { engine } = site;
  const { route, ids } = match;
  const text = firstText(route.text, undefined, messages) ?? firstItem(route.text, undefined, messages);
  if (text === undefined) throw new Unreadable('write_incomplete');
  const source = textOf(text);
  if (source.length > messages.limits.maxPostBytes) throw new Unreadable('post_size');
  const content = engine.readSource(source, messages);

  const page = pageOf(reading, () => readClock(engine.dates, undefined, null));
  const named = postOf(reading, match) ?? undefined;
  const shown = route.shown ? reading.blocks.read(route.shown, messages.body(), page, named).blocks : [];
  // An answer may show other new posts too, with this one last.
  const post = named ?? shown.at(-1)?.post ?? null;
  const thread = threadOf(reading, match);
  if (behavior === 'ETB' ? post === null : behavior === 'RTB' && (thread ?? post) === null)
    throw new Unreadable('write_incomplete');
  const board = idIn(reading, route.board) ?? ids.board ?? null;
  const otherBoards = otherBoardsIn(reading, route, board);
  return {
    kind: 'write',
    ...action,
    behavior,
    thread,
    post,
    board,
    ...(otherBoards && { otherBoards }),
    title: engine.label(firstText(route.title, undefined, messages)),
    parent: quotedPost(content) ?? idIn(reading, route.parent) ?? ids.parent ?? null,
    content,
    source: detach(engine.scrub(source)),
    shown: shown.find((block) => block.post === post) ?? null,
  };
}

/** The ids that a request lists, or else the one in its address. */
function targetsOf({ site, messages }: Reading, picker: Picker, inAddress: string | undefined): string[] {
  const { maxBlocksPerPage } = messages.limits;
  const named = allItems(picker, undefined, messages, maxBlocksPerPage + 1).map(textOf);
  if (named.length > maxBlocksPerPage) throw new Unreadable('page_blocks');
  const listed = named.filter((id) => site.engine.id.test(id));
  const targets = new Set(listed.length > 0 ? listed : listOf(inAddress));
  if (targets.size === 0) throw new Unreadable('write_incomplete');
  return [...targets].map(detachedId);
}

/** Each observation of one exchange needs an id of its own. */
const numbered = (action: Action, at: number): Action => (at === 0 ? action : { ...action, id: `${action.id}.${at}` });

function readRemovals(reading: Reading, match: Match, action: Action): Removal[] {
  const { route, ids } = match;
  const { does } = route.rule;
  const ofThread = does.endsWith('thread');
  const subject = ofThread && (route.rule.thread || ids.thread) ? 'thread' : 'post';
  const thread = subject === 'post' ? threadOf(reading, match) : null;
  return targetsOf(reading, route[subject], ids[subject]).map((id, at) => ({
    kind: does.startsWith('restore') ? 'restore' : 'delete',
    ...numbered(action, at),
    thread: subject === 'thread' ? id : thread,
    post: subject === 'post' ? id : null,
    ...(ofThread && subject === 'post' && { wholeThread: true }),
    ...(does.startsWith('unapprove') && { reason: 'unapproved' }),
  }));
}

function readMerge(reading: Reading, match: Match, action: Action): Removal[] {
  const posts = targetsOf(reading, match.route.post, match.ids.post);
  const byId = (a: string, b: string): number => Number(a) - Number(b);
  const named = allItems(match.route.into, undefined, reading.messages, posts.length).map(textOf);
  const highest = named
    .filter((id) => reading.site.engine.id.test(id))
    .toSorted(byId)
    .at(-1);
  const into = highest === undefined ? posts.toSorted(byId)[0]! : detachedId(highest);
  const thread = threadOf(reading, match);
  return posts
    .filter((post) => post !== into)
    .map((post, at) => ({ kind: 'delete', ...numbered(action, at), thread, post, reason: 'merged', into }));
}

function readRename(reading: Reading, match: Match, action: Action): Rename {
  const title = reading.site.engine.label(firstText(match.route.title, undefined, reading.messages));
  const [thread, post] = [threadOf(reading, match), postOf(reading, match)];
  if (title === null || (thread ?? post) === null) throw new Unreadable('write_incomplete');
  return { kind: 'rename', ...action, thread, post, title };
}

function readPurges(reading: Reading, { route }: Match, action: Action): Purge[] {
  return targetsOf(reading, route.author, undefined).map((authorId, at) => ({
    kind: 'purge',
    ...numbered(action, at),
    authorId,
    ...(route.rule.does === 'purge-posts' && { keepsThreads: true }),
  }));
}

function readDeed(reading: Reading, match: Match, action: Action): Observation[] {
  switch (match.route.rule.does) {
    case 'new-thread':
      return [readWrite(reading, match, action, 'PNTB')];
    case 'reply':
      return [readWrite(reading, match, action, 'RTB')];
    case 'edit':
      return [readWrite(reading, match, action, 'ETB')];
    case 'rename-thread':
      return [readRename(reading, match, action)];
    case 'merge-posts':
      return readMerge(reading, match, action);
    case 'purge-member':
    case 'purge-posts':
      return readPurges(reading, match, action);
    default:
      return readRemovals(reading, match, action);
  }
}

/** What the first rule that applies finds; `refused` if the request took no effect, and null if no rule applies. */
export function readAction(reading: Reading, candidates: readonly Match[]): readonly Observation[] | 'refused' | null {
  const { site, messages, trace } = reading;
  const match = candidates.find(({ route }) => {
    reading.rule = route.name;
    return applies(reading, route);
  });
  if (!match) return null;
  const { route } = match;
  const outcome = outcomeOf(reading, route);
  if (outcome === 'refused') return outcome;
  if (holds(route.private, undefined, messages)) {
    trace?.(route.name, 'the thread is private');
    const thread = threadOf(reading, match);
    return thread !== null && outcome === 'accepted' ? [{ kind: 'conceal', ...observed(reading, match), thread }] : [];
  }
  const actor = site.engine.label(firstText(route.actor, undefined, messages));
  const privacy = route.rule.does.startsWith('purge') ? undefined : mayBePrivate(reading, route);
  return readDeed(reading, match, {
    ...observed(reading, match),
    ...(outcome === 'unproven' && { unproven: true }),
    ...(actor !== null && { actor }),
    ...(privacy !== undefined && { mayBePrivate: privacy }),
  });
}
