/** Which board counts which threads and sub-boards. When one moves, its counts go with it. */
import { DAY, HOUR, type Period } from '../../core/time.js';
import { ALL, boardScope, spanKey, threadScope } from '../scopes.js';
import { type AnalysisTables, forChange, type ThreadState } from '../tables.js';
import type { Calendar } from './calendar.js';
import { addMarks } from './hourly-counter.js';
import { Ranker, unrank } from './leaders.js';
import { addSource, newCell, newSheet, READERS, type Sheet } from './sheet.js';

/** An announcement that every board shows as its own would otherwise move with each view. */
const MAX_MOVES = 20;
const ALL_TIME: Period = { start: 0, end: Infinity };

const lifeOf = ({ first, last }: ThreadState): Period => ({ start: first, end: last + 1 });

export class Hierarchy {
  constructor(
    private readonly tables: AnalysisTables,
    private readonly calendar: Calendar,
    private readonly owner: { readonly limits: { maxReferrers: number } },
  ) {}

  /** The board and then its parents. */
  chainOf(host: string, board: string | null): string[] {
    const chain = [];
    for (let id = board; id !== null; id = this.tables.boards.get(boardScope(host, id)) ?? null) chain.push(id);
    return chain;
  }

  /** The ids of a host's boards that have counts. */
  async boardsOf(host: string): Promise<string[]> {
    const prefix = boardScope(host, '');
    const boards = [];
    for await (const [key] of this.tables.boards.range({ prefix })) boards.push(key.slice(prefix.length));
    return boards;
  }

  addBoard(host: string, board: string): void {
    const scope = boardScope(host, board);
    if (this.tables.boards.get(scope) === undefined) this.tables.boards.put(scope, null);
  }

  /** Whether `moveBoard` has anything to do. A board cannot lie under itself. */
  isMove(host: string, board: string, parent: string): boolean {
    return this.tables.boards.get(boardScope(host, board)) !== parent && !this.chainOf(host, parent).includes(board);
  }

  /** The counters must be settled, here and below. */
  moveBoard(host: string, board: string, parent: string): void {
    const scope = boardScope(host, board);
    this.addBoard(host, parent);
    this.transfer(host, scope, ALL_TIME, this.tables.boards.get(scope) ?? null, parent);
    this.tables.boards.put(scope, parent);
  }

  moveThread(host: string, id: string, board: string): void {
    const scope = threadScope(host, id);
    const state = this.tables.threads.get(scope);
    if (!state || state.board === board || state.moves >= MAX_MOVES) return;
    this.addBoard(host, board);
    this.transfer(host, scope, lifeOf(state), state.board, board);
    for (const [hour, daySheet] of this.hoursOf(scope, lifeOf(state))) {
      if (state.board !== null) unrank(this.tables, hour, scope, [boardScope(host, state.board)]);
      new Ranker(this.tables, hour).rank(scope, daySheet, [boardScope(host, board)]);
    }
    this.tables.threads.put(scope, { ...state, board, moves: state.moves + 1 });
  }

  /** Deletes a thread's own counts. The totals of its board and host stay. */
  forgetThread(host: string, id: string, state: ThreadState): void {
    const { tables } = this;
    const scope = threadScope(host, id);
    const rankedIn = state.board === null ? [ALL, host] : [ALL, host, boardScope(host, state.board)];
    for (const [hour] of this.hoursOf(scope, lifeOf(state))) {
      unrank(tables, hour, scope, rankedIn);
      tables.hours.delete(spanKey(hour, HOUR, scope));
      tables.days.delete(spanKey(hour, DAY, scope));
      tables.sketches.delete(spanKey(hour, DAY, scope));
    }
    tables.threads.delete(scope);
  }

  /** The start of each hour in which a scope has counts, with the sheet of its day. */
  private *hoursOf(scope: string, period: Period): Generator<[hour: number, daySheet: Sheet]> {
    for (const day of this.calendar.daysIn(period)) {
      const sheet = this.tables.days.get(spanKey(day, DAY, scope));
      if (sheet) for (const index of Object.keys(sheet.cells)) yield [day + Number(index) * HOUR, sheet];
    }
  }

  private transfer(host: string, scope: string, period: Period, from: string | null, to: string): void {
    const [left, entered] = [this.chainOf(host, from), this.chainOf(host, to)];
    const signOf = (board: string): number => Number(entered.includes(board)) - Number(left.includes(board));
    const boards = [...left, ...entered].filter((board) => signOf(board) !== 0);
    const add = (table: AnalysisTables['hours'], timeKey: string): void => {
      const moved = table.get(timeKey + scope);
      if (!moved) return;
      for (const board of boards) {
        const sheet = forChange(table, timeKey + boardScope(host, board), newSheet);
        addSheet(sheet, moved, signOf(board), this.owner.limits.maxReferrers);
      }
    };
    for (const [hour] of this.hoursOf(scope, period)) add(this.tables.hours, spanKey(hour, HOUR));
    for (const day of this.calendar.daysIn(period)) add(this.tables.days, spanKey(day, DAY));
  }
}

/**
 * Adds counts, or with a `sign` of -1 takes them away. Nobody can tell which readers two scopes share, so readers are
 * added as if there were none and are never taken away, and both boards are left with an upper bound.
 */
function addSheet(sheet: Sheet, moved: Sheet, sign: number, maxNames: number): void {
  for (const [index, cell] of Object.entries(moved.cells)) {
    const total = (sheet.cells[+index] ??= newCell());
    for (let place = 0; place < (sign > 0 ? cell.length : READERS); place += 1)
      total[place] = Math.max(0, total[place]! + sign * cell[place]!);
  }
  for (const [key, byCell] of Object.entries(moved.sources))
    for (const [index, count] of Object.entries(byCell)) addSource(sheet, key, +index, sign * count, maxNames);
  if (sign > 0) for (const [index, marks] of Object.entries(moved.marks ?? {})) addMarks(sheet, +index, marks);
}
