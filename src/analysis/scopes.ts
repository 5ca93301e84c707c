/** A scope names what is counted: all hosts, one host, a board with its sub-boards, or a thread. */
import { numberKey } from '../kv/table.js';

export const ALL = '';
export const threadScope = (host: string, thread: string): string => `${host}\0${thread}`;
export const boardScope = (host: string, board: string): string => `${host}\x04${board}`;
/** A watch's alerts are listed under this, for one host or for all. */
export const watchScope = (name: string, host: string): string => `\x01${name}\0${host}`;
/** The most crawled threads of a scope are ranked under this. */
export const crawledScope = (scope: string): string => `\x03${scope}`;

export function splitThreadScope(scope: string): [host: string, thread: string] {
  const cut = scope.indexOf('\0');
  return [scope.slice(0, cut), scope.slice(cut + 1)];
}

/** The key of a scope's minute, hour or day. Time comes first, so that what has expired is one range. */
export const spanKey = (time: number, span: number, scope = ALL): string => numberKey(time / span) + scope;
