/** How the terminal and the dashboard word a period's totals. Browsers import this. */
import type { Counted } from '../analysis/results.js';
import type { ForumReport } from './report.js';

export type Measure = keyof Counted<unknown>;

export const MEASURE_LABELS: Counted<string> = {
  views: 'Views',
  readers: 'Readers',
  crawlerViews: 'Crawler views',
  threads: 'New threads',
  replies: 'Replies',
  edits: 'Edits',
  deletions: 'Deletions',
};

export const MEASURES = Object.keys(MEASURE_LABELS) as Measure[];

/** Such as "↑ 12%". Null where there was nothing before to compare with. */
export function trend(now: number, before: number): string | null {
  if (before === 0) return null;
  const percent = Math.round((now / before - 1) * 100);
  if (percent === 0) return 'no change';
  return `${percent < 0 ? '↓' : '↑'} ${percent >= 900 ? `${Math.round(now / before)}×` : `${Math.abs(percent)}%`}`;
}

/** Why the totals fall short, or are not compared. Null when sensors watched all of both periods. */
export function watchingNote({ watched, previous, comparable }: ForumReport): string | null {
  const share = (part: number): string =>
    part === 0 ? 'none' : part < 0.01 ? 'under 1%' : `${Math.round(part * 100)}%`;
  if (comparable && share(watched) === '100%') return null;
  const shares = `The sensor watched ${share(watched)} of this period and ${share(previous.watched)} of the one before`;
  return comparable ? `${shares}.` : `${shares}, so the two are not compared.`;
}
