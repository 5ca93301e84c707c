/** What watches have matched in a period, and what a new one would have. */
import { pacer } from '../../core/pacer.js';
import { inPeriod, type Period } from '../../core/time.js';
import type { Post } from '../../archive/format/records.js';
import { recentChanges } from '../../archive/read/changes.js';
import { describeMatch } from '../alerts/describe.js';
import type { AlertFilter } from '../alerts/store.js';
import { titleOf } from '../alerts/watches.js';
import type { Analysis } from '../analysis.js';
import { countedTime, timeOfId } from '../clock.js';
import { sum } from '../counting/sheet.js';
import { LATEST_MATCHES } from '../merge.js';
import type { Watch, WatchAlert, WatchPreview } from '../results.js';
import { Keywords, type KeywordMatch, passagesOf } from '../words/watch.js';
import { axisOf, pointOf, type SteppedPeriod, zeros } from './axis.js';
import { eventsIn } from './events.js';
import type { Selection } from './selection.js';

const CHANGES_AT_A_TIME = 200;

/** Those that are configured, and any others that matched in the period. The counts are those of the stored alerts. */
export async function* watchesIn(analysis: Analysis, filter: AlertFilter, steps: SteppedPeriod): AsyncGenerator<Watch> {
  const { settings, tables, alerts } = analysis;
  const known = new Map(settings.watches.map(({ name, keywords }) => [name, keywords]));
  for await (const [name, keywords] of tables.watches.range()) if (!known.has(name)) known.set(name, keywords);
  for (const [name, keywords] of known) {
    const series = zeros(steps.points);
    const latest: WatchAlert[] = [];
    for await (const id of alerts.idsOf('watch', steps, { ...filter, watch: name })) {
      series[pointOf(steps, timeOfId(id))]! += 1;
      const alert = latest.length < LATEST_MATCHES ? alerts.get(id) : undefined;
      if (alert?.kind === 'watch') latest.push(alert);
    }
    const matches = sum(series);
    if (matches > 0 || settings.watches.some((watch) => watch.name === name))
      yield { name, keywords, ...axisOf(steps), matches, series, latest };
  }
}

/** The numbers of the posts that were written in the period, and then of those that were edited. Newest first in each. */
async function* touchedPosts(
  analysis: Analysis,
  selection: Selection,
  period: Period,
  host: string | undefined,
): AsyncGenerator<number | null> {
  for await (const { number } of eventsIn(analysis, selection, period, { host, behaviors: ['PNTB', 'RTB', 'ETB'] }))
    yield number;
  // An edit that only a page showed is no event.
  const filter = { host, kinds: ['edit'] as const, from: period.start, to: period.end, limit: CHANGES_AT_A_TIME };
  for (let rows = await recentChanges(analysis.reads, filter); rows.length > 0;) {
    for (const { number } of rows) yield number;
    rows = await recentChanges(analysis.reads, { ...filter, before: rows.at(-1)!.cursor });
  }
}

export async function previewWatch(
  analysis: Analysis,
  selection: Selection,
  period: Period,
  { host, keywords, limit }: { host?: string | undefined; keywords: string[]; limit: number },
): Promise<WatchPreview> {
  const { reads, limits } = analysis;
  const wanted = new Keywords(keywords);
  const searched = new Set<number>();
  const found: { time: number; number: number; version: number; match: KeywordMatch }[] = [];
  const search = (post: Post): void => {
    let version = 0;
    for (const { time, content } of reads.eachVersion(post)) {
      const match = inPeriod(period, time) && wanted.find(passagesOf(reads, post.site, content, titleOf(reads, post)));
      if (match) return void found.push({ time: countedTime(time), number: post.number, version, match });
      version += 1;
    }
  };
  const pace = pacer();
  let complete = true;
  for await (const number of touchedPosts(analysis, selection, period, host)) {
    const post = number === null || searched.has(number) ? undefined : reads.post(number);
    if (!post || !selection.includes(post.site, reads.threadOf(post))) continue;
    if (!(complete = searched.size < limits.maxPreviewPosts)) break;
    searched.add(post.number);
    search(post);
    await pace();
  }
  const latest = found
    .sort((a, b) => b.time - a.time)
    .slice(0, limit)
    .flatMap(({ time, number, version, match }) => {
      const post = reads.post(number);
      return post ? [describeMatch(reads, time, post, version, match)] : [];
    });
  return { matches: found.length, searched: searched.size, complete, latest };
}
