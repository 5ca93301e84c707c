/** The counts of one thread, host or watch in one hour, minute by minute, or in one day, hour by hour. */
import type { Behavior } from '../../forum/observation.js';

/** Places in a cell. From `READERS` on stand, for each of `GRAINS`, the readers who were new to it. */
export const VIEWS = 0;
export const CRAWLER_VIEWS = 1;
export const THREADS = 2;
export const REPLIES = 3;
export const EDITS = 4;
export const DELETIONS = 5;
export const READERS = 6;
export const SLOT_READERS = READERS + 1;
export const HOUR_READERS = READERS + 2;
export const DAY_READERS = READERS + 3;

export const PLACE_OF: Record<Behavior, number> = {
  GTB: VIEWS,
  PNTB: THREADS,
  RTB: REPLIES,
  ETB: EDITS,
  DTB: DELETIONS,
};

export type Cell = number[];

/** A source's key is one of these letters, and then its name, if it has one. */
export const [REFERRER, INTERNAL, ZONE, OTHER_REFERRERS] = ['r', 'i', 'z', 'o'];

export interface Sheet {
  cells: Record<number, Cell>;
  /** For each source, the day's new readers by cell. */
  sources: Record<string, Record<number, number>>;
}

export const newCell = (): Cell => [0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
export const newSheet = (): Sheet => ({ cells: {}, sources: {} });

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function addCell(total: Cell, cell: Cell): void {
  for (let place = 0; place < total.length; place += 1) total[place]! += cell[place]!;
}

export function sumCells(cells: Iterable<Cell>): Cell {
  const total = newCell();
  for (const cell of cells) addCell(total, cell);
  return total;
}

/** What a reader, a post and an edit add to a thread's heat. A reader counts once a day, however often they reload. */
export const POINTS = { reader: 1, post: 5, edit: 1 };

export function pointsOf(cell: Cell): number {
  return (
    cell[DAY_READERS]! * POINTS.reader + (cell[THREADS]! + cell[REPLIES]!) * POINTS.post + cell[EDITS]! * POINTS.edit
  );
}

export function addSource({ sources }: Sheet, key: string, index: number, readers: number, maxReferrers: number): void {
  if (!sources[key] && key.startsWith(REFERRER)) makeRoom(sources, maxReferrers);
  const byCell = (sources[key] ??= {});
  byCell[index] = (byCell[index] ?? 0) + readers;
}

/** Folds the smaller half of the referring sites away, so that a large one can still come late. */
function makeRoom(sources: Sheet['sources'], maxReferrers: number): void {
  const named = Object.keys(sources).filter((key) => key.startsWith(REFERRER));
  if (named.length < maxReferrers) return;
  const sizes = named.map((key) => ({ key, size: sum(Object.values(sources[key]!)) })).sort((a, b) => b.size - a.size);
  for (const { key } of sizes.slice(maxReferrers / 2)) {
    const other = (sources[OTHER_REFERRERS] ??= {});
    for (const [index, readers] of Object.entries(sources[key]!)) other[+index] = (other[+index] ?? 0) + readers;
    delete sources[key];
  }
}
