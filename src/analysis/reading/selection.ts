import { ThreadtapError } from '../../core/errors.js';
import type { Thread } from '../../archive/format/records.js';
import type { Analysis } from '../analysis.js';
import { ALL, boardScope, threadScope } from '../scopes.js';

export interface Filter {
  readonly host?: string | undefined;
  readonly board?: string | undefined;
  readonly thread?: string | undefined;
}

/** What is counted under one scope. Its readers are the sum of those of its `parts`, each of which has its own marks. */
export interface CountedScope {
  readonly scope: string;
  readonly parts: readonly string[];
}

/** What a filter picks out of the counts and the lists. */
export interface Selection extends CountedScope {
  /** The scopes whose leaders hold its threads. */
  readonly rankedIn: readonly string[];
  /** Whether something of this host and thread belongs to it. */
  readonly includes: (host: string, thread: Thread | undefined) => boolean;
}

export const alone = (scope: string): CountedScope => ({ scope, parts: [scope] });

export function filterTest({ hierarchy }: Analysis, { host, board, thread }: Filter): Selection['includes'] {
  if (host === undefined && (board ?? thread) !== undefined)
    throw new ThreadtapError('BAD_INPUT', `${board === undefined ? 'thread' : 'board'} needs a host`);
  return (site, found) => {
    if (host !== undefined && site !== host) return false;
    if (thread !== undefined) return found?.thread === thread;
    return board === undefined || hierarchy.chainOf(site, found?.board ?? null).includes(board);
  };
}

export async function select(analysis: Analysis, filter: Filter): Promise<Selection> {
  const { reads, hierarchy } = analysis;
  const { host, board, thread } = filter;
  const includes = filterTest(analysis, filter);
  if (host === undefined)
    return { scope: ALL, parts: (await reads.sites()).map(({ site }) => site), rankedIn: [ALL], includes };
  if (thread !== undefined) return { ...alone(threadScope(host, thread)), rankedIn: [host], includes };
  if (board === undefined) return { ...alone(host), rankedIn: [host], includes };
  const inside = (await hierarchy.boardsOf(host)).filter((each) => hierarchy.chainOf(host, each).includes(board));
  return { ...alone(boardScope(host, board)), rankedIn: inside.map((each) => boardScope(host, each)), includes };
}
