import type * as Analysis from '../analysis/results.js';
import type { ActivityAnswer, Gap, SeriesWithGaps, TimeSpan } from './answers.js';

/** What `watched` leaves of `span`. Times are all in UTC and of one length, so they sort as text. */
export function gapsIn(span: TimeSpan, watched: readonly TimeSpan[]): Gap[] {
  const gaps: Gap[] = [];
  let reached = span.from;
  for (const { from, to } of watched.toSorted((a, b) => a.from.localeCompare(b.from))) {
    if (from > span.to) break;
    if (from > reached) gaps.push({ from: reached, to: from });
    if (to > reached) reached = to;
  }
  return reached < span.to ? [...gaps, { from: reached, to: span.to }] : gaps;
}

/**
 * Gives a function that turns the zeros of a series into nulls where they mean "not seen" rather than "none":
 * in a step that lies mostly in gaps and in which none of the series counted anything.
 */
export function gapMask(
  axis: Analysis.Axis,
  all: readonly number[][],
  gaps: readonly Gap[],
): (series: number[]) => SeriesWithGaps {
  const [start, step] = [Date.parse(axis.start), axis.stepSeconds * 1000];
  const unwatched = (all[0] ?? []).map(() => 0);
  for (const gap of gaps) {
    const [from, to] = [(Date.parse(gap.from) - start) / step, (Date.parse(gap.to) - start) / step];
    for (let index = Math.max(Math.floor(from), 0); index < Math.min(to, unwatched.length); index++)
      unwatched[index]! += Math.min(to, index + 1) - Math.max(from, index);
  }
  const unseen = unwatched.map((share, index) => share > 0.5 && all.every((series) => series[index] === 0));
  return (series) => series.map((count, index) => (unseen[index] ? null : count));
}

export function activityWithGaps(activity: Analysis.Activity, gaps: Gap[]): ActivityAnswer {
  const { views, crawlerViews, readers, threads, replies, edits, deletions } = activity.series;
  const mask = gapMask(activity, [views, crawlerViews, threads, replies, edits, deletions], gaps);
  const series = {
    views: mask(views),
    crawlerViews: mask(crawlerViews),
    readers: mask(readers),
    threads: mask(threads),
    replies: mask(replies),
    edits: mask(edits),
    deletions: mask(deletions),
  };
  return { ...activity, series, gaps };
}
