// Without rules for a site, nothing tells a private thread from a public one. So only guests' pages are read.
import type { Messages } from '../../../forum/messages.js';
import { isAnonymous } from '../../../forum/reading.js';
import type { Rules } from '../../../rules/format.js';
import { compileValue, holds } from '../../../rules/pick.js';
import { GUEST, inferRules } from './infer.js';
import { mayBeThread } from './thread-address.js';

const guestPage = compileValue(GUEST);

/** Rules from a page, if a guest was shown it and it is a thread's. `mayParse` is asked before the costly part. */
export function inferForGuest(messages: Messages, mayParse: (bytes: number) => boolean): Rules | null {
  const { hostname, path } = messages.exchange.request;
  if (!mayBeThread(path) || !(isAnonymous({ messages }) || holds(guestPage, undefined, messages))) return null;
  const page = messages.body();
  return mayParse(page.bytes.length) ? inferRules(hostname ?? '', path, page.inner()) : null;
}
