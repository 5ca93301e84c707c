/** Brings the analysis of format 1 up to date. It commits as it goes, and each step can be run again after a crash. */
import { DAY, floorTo, MINUTE } from '../core/time.js';
import type { Archive } from '../archive/archive.js';
import type { Behavior } from '../forum/observation.js';
import { defineTable, numberAt, numberKey } from '../kv/table.js';
import type { Analysis } from './analysis.js';
import { WINDOW_SLOTS } from './bursts/series.js';
import { newHost } from './bursts/threads.js';
import { countedTime } from './clock.js';
import { EventLog } from './counting/event-log.js';
import { PLACE_OF, REPLIES, THREADS } from './counting/sheet.js';
import { ALL, spanKey, splitThreadScope, watchScope } from './scopes.js';
import { deleteBefore, FORMAT_VERSION } from './tables.js';

/** By scope: its latest hundred events. */
const RECENT = defineTable<[time: number, Behavior, host: string, thread: string | null, post: number | null][]>('te');
const WATCH_SCOPES = watchScope('', '').charAt(0);
const COMMIT_CHANGES = 5000;

export async function migrateAnalysis(archive: Archive, analysis: Analysis): Promise<void> {
  const { tables, reads, calendar, hierarchy } = analysis;
  const breathe = async (): Promise<void> => {
    if (archive.uncommitted > COMMIT_CHANGES) await archive.commit();
  };

  // Watches are counted from their alerts, and sketches have another salt.
  for (const table of [tables.days, tables.hours]) {
    for await (const [key] of table.range()) {
      if (table === tables.days) calendar.add(numberAt(key) * DAY);
      if (key.startsWith(WATCH_SCOPES, numberKey(numberAt(key)).length)) table.delete(key);
      await breathe();
    }
  }
  await deleteBefore(tables.sketches, '~');
  for await (const [id, alert] of tables.alerts.range()) {
    if (alert.kind === 'watch') tables.alerts.put(id, { ...alert, version: null, field: 'text' });
    if (alert.kind === 'burst') tables.alerts.put(id, { ...alert, slots: WINDOW_SLOTS });
    await breathe();
  }
  for await (const [host, state] of tables.hosts.range()) {
    const fresh = newHost(state.clock.start);
    const clock = { ...fresh.clock, ...state.clock, rhythm: { ...fresh.clock.rhythm, ...state.clock.rhythm } };
    tables.hosts.put(host, { ...fresh, ...state, clock, series: { ...fresh.series, ...state.series } });
  }
  for await (const [scope, state] of tables.threads.range()) {
    if ('moves' in (state as object)) continue;
    tables.threads.put(scope, {
      ...state,
      series: state.series && { ...state.series, earlier: 0, learnsFrom: 0 },
      board: null,
      moves: 0,
    });
    const [host, id] = splitThreadScope(scope);
    const board = reads.thread(host, id)?.board ?? null;
    if (board !== null) hierarchy.moveThread(host, id, board);
    await breathe();
  }

  // The event log gets every new post, and of the other events those that the feed still had.
  await deleteBefore(tables.events, '~');
  for await (const post of reads.posts()) {
    const thread = reads.threadOf(post);
    const place = thread?.opener === post.number || post.opening ? THREADS : REPLIES;
    if (post.created)
      new EventLog(tables.events, post.site).append(countedTime(post.seen), place, thread?.number ?? 0, post.number);
    await breathe();
  }
  const { now } = tables.meta.get('')!;
  const recent = archive.table(RECENT);
  let viewsLoggedFrom = floorTo(now, MINUTE);
  for await (const [scope, events] of recent.range()) {
    recent.delete(scope);
    for (const [time, behavior, host, id, post] of scope === ALL ? [] : events) {
      if (behavior === 'PNTB' || behavior === 'RTB' || !tables.days.get(spanKey(time, DAY, host))) continue;
      const thread = id === null ? undefined : reads.thread(host, id);
      new EventLog(tables.events, host).append(time, PLACE_OF[behavior], thread?.number ?? 0, post ?? 0);
      viewsLoggedFrom = Math.min(viewsLoggedFrom, floorTo(time, MINUTE));
    }
  }
  tables.meta.put('', { version: FORMAT_VERSION, now, viewsLoggedFrom });
  await archive.commit();
}
