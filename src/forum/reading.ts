import { allItems, firstText, holds, type Item, type Picker, textOf } from '../rules/pick.js';
import type { BlockReader } from './blocks.js';
import { detach } from '../core/memoize.js';
import type { ForumCounters } from './counts.js';
import type { ActionRoute, Candidate, Condition, ViewRoute } from './engine.js';
import type { Messages } from './messages.js';
import type { Observed } from './observation.js';
import type { PageContext } from './post.js';
import type { Readers } from './readers.js';
import type { Site } from './sites.js';

const MAX_OTHER_BOARDS = 1000;
const CREDENTIALS = ['cookie', 'authorization', 'api-key', 'user-api-key', 'x-api-key'];
const SESSION_IN_URL = /[?&;](?:s|sid|\w*sess\w*|\w*token|api_?key)=[^&;]{16}/i;

/** Hears what each rule made of an exchange. */
export type Trace = (rule: string, verdict: string) => void;

/** One exchange with a listed site, and what reading it takes. */
export interface Reading {
  readonly site: Site;
  readonly messages: Messages;
  readonly blocks: BlockReader;
  readonly counters: ForumCounters;
  readonly readers: Readers;
  readonly trace: Trace | undefined;
  /** The name of the rule being tried. */
  rule: string;
}

export function observed({ site, messages }: Reading, { folder }: Candidate): Observed {
  const { exchange } = messages;
  const { threadUrl, postUrl } = site.canonical(folder);
  return {
    id: exchange.identity(),
    site: site.name,
    time: exchange.time,
    requested: exchange.request.time,
    rendered: messages.rendered,
    threadUrl,
    postUrl,
  };
}

export function pageOf(
  { site, messages, counters }: Reading,
  clock: PageContext['clock'],
  thread?: PageContext['thread'],
): PageContext {
  const { name, engine } = site;
  return {
    site: name,
    engine,
    limits: messages.limits,
    counters,
    clock,
    thread,
    link: (url, kind) => engine.urls.link(url, kind),
  };
}

export function idIn({ site, messages }: Reading, picker: Picker, scope?: Item): string | null {
  const id = firstText(picker, scope, messages, site.engine.id);
  return id === undefined ? null : detachedId(id);
}

/** The ids that `otherBoards` finds, without the thread's own board. */
export function otherBoardsIn(
  { site, messages }: Reading,
  route: ViewRoute | ActionRoute,
  board: string | null,
  scope?: Item,
): string[] | undefined {
  if (route.rule.otherBoards === undefined) return undefined;
  const named = new Set(allItems(route.otherBoards, scope, messages, MAX_OTHER_BOARDS).map(textOf));
  const ids = [...named].filter((id) => id !== board && site.engine.id.test(id));
  return ids.length > 0 ? ids.map(detachedId) : undefined;
}

/** V8 makes a slice, which keeps its parent alive, only of longer strings. */
export const detachedId = (id: string): string => (id.length < 13 ? id : detach(id));

export const wording = ({ written }: Condition): string => JSON.stringify(written);

/** Whether a rule's `when` and `unless` let it apply. */
export function applies({ messages, trace }: Reading, route: ViewRoute | ActionRoute, scope?: Item): boolean {
  const unmet = route.when.find(({ picker }) => !holds(picker, scope, messages));
  if (unmet) trace?.(route.name, `"when" does not hold: ${wording(unmet)}`);
  const barred = unmet ? undefined : route.unless.find(({ picker }) => holds(picker, scope, messages));
  if (barred) trace?.(route.name, `"unless" holds: ${wording(barred)}`);
  return !unmet && !barred;
}

/** Whether the request carries anything by which the forum could know its sender. */
export function isAnonymous({ messages }: Pick<Reading, 'messages'>): boolean {
  const { request } = messages.exchange;
  return CREDENTIALS.every((name) => request.header(name) === undefined) && !SESSION_IN_URL.test(request.path);
}

/** Whether a thread may be private for all that the response shows. Whatever a guest is shown is public. */
export function mayBePrivate(reading: Reading, route: ViewRoute | ActionRoute, scope?: Item): boolean | undefined {
  if (!reading.site.engine.rules.privateThreads) return undefined;
  if (holds(route.public, scope, reading.messages)) return false;
  return route.kind === 'action' || !isAnonymous(reading);
}
