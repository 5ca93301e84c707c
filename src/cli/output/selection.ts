/** The flags with which `show`, `export` and `report` choose a site, a board and a time. */
import { InvalidArgumentError } from 'commander';
import { readBoards } from '../../archive/operations.js';
import { ThreadtapError } from '../../core/errors.js';
import { askAll, collect, type ShardSet } from '../../core/operation.js';
import { iso, parseTime, TIME_EXAMPLES } from '../../core/time.js';

interface SiteAndBoard {
  host?: string | undefined;
  board?: string | undefined;
}

const LISTED_BOARDS = 12;

export function timeFlag(text: string): string {
  const time = parseTime(text);
  if (Number.isNaN(time)) throw new InvalidArgumentError(`Give ${TIME_EXAMPLES}.`);
  return iso(time);
}

/** The site as the archive spells it, and a board's id for its name or id. */
export async function siteAndBoard(shards: ShardSet, given: SiteAndBoard): Promise<SiteAndBoard> {
  if (given.host === undefined && given.board === undefined) return {};
  // Loaded late, since it brings the rule files along.
  const { sitesNamed } = await import('../../archive/read/locate.js');
  const host = given.host === undefined ? undefined : (await sitesNamed(shards, given.host))[0]!.host;
  if (given.board === undefined) return { host };

  const wanted = given.board.trim().toLowerCase();
  const boards = await collect(askAll(shards, readBoards, { host }));
  const byId = boards.filter(({ board }) => board.toLowerCase() === wanted);
  const found = byId.length > 0 ? byId : boards.filter(({ name }) => name?.toLowerCase() === wanted);
  if (found.length === 1) return { host: found[0]!.host, board: found[0]!.board };
  const listed = (found.length > 0 ? found : boards)
    .slice(0, LISTED_BOARDS)
    .map(({ board, name, host: site }) => `${board}${name === null ? '' : ` (${name})`} of ${site}`)
    .join(', ');
  throw found.length > 0
    ? new ThreadtapError('USAGE', `${given.board} may be board ${listed}: choose one by --host and its id`)
    : new ThreadtapError('NOT_FOUND', `the archive has no board ${given.board}${listed && `; it has ${listed}`}`);
}
