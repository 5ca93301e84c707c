/** The counts of one scope in one hour, minute by minute, or in one day, hour by hour. */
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

export const BEHAVIOR_AT: readonly Behavior[] = ['GTB', 'GTB', 'PNTB', 'RTB', 'ETB', 'DTB'];

export type Cell = number[];

/** A source's key is one of these letters, and then its name, if it has one. */
export const [REFERRER, INTERNAL, ZONE, OTHER_REFERRERS, CRAWLER] = ['r', 'i', 'z', 'o', 'c'];

export interface Sheet {
  cells: Record<number, Cell>;
  /** For each source, by cell: the day's new readers, or a crawler's views. */
  sources: Record<string, Record<number, number>>;
  /** In an hour's sheet, each minute's marks (see `sketch.ts`), one character each. */
  marks?: Record<number, string>;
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

export const eventCount = (cell: Cell): number => sum(cell.slice(0, READERS));

/** What a reader, a post and an edit add to a thread's heat. A reader counts once a day, however often they reload. */
export const POINTS = { reader: 1, post: 5, edit: 1 };

export function pointsOf(cell: Cell): number {
  return (
    cell[DAY_READERS]! * POINTS.reader + (cell[THREADS]! + cell[REPLIES]!) * POINTS.post + cell[EDITS]! * POINTS.edit
  );
}

export function addSource({ sources }: Sheet, key: string, index: number, count: number, maxNames: number): void {
  if (!sources[key] && (key.startsWith(REFERRER) || key.startsWith(CRAWLER))) makeRoom(sources, key[0]!, maxNames);
  const byCell = (sources[key] ??= {});
  byCell[index] = Math.max(0, (byCell[index] ?? 0) + count);
}

/** Drops the names of the smaller half of one kind of source, so that a large one can still come late. */
function makeRoom(sources: Sheet['sources'], kind: string, maxNames: number): void {
  const named = Object.keys(sources).filter((key) => key.startsWith(kind));
  if (named.length < maxNames) return;
  const sizes = named.map((key) => ({ key, size: sum(Object.values(sources[key]!)) })).sort((a, b) => b.size - a.size);
  for (const { key } of sizes.slice(maxNames / 2)) {
    // Crawlers need no such sum, since the cells count all their views.
    const other = kind === REFERRER ? (sources[OTHER_REFERRERS] ??= {}) : {};
    for (const [index, readers] of Object.entries(sources[key]!)) other[+index] = (other[+index] ?? 0) + readers;
    delete sources[key];
  }
}
