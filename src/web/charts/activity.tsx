import type { VNode } from 'preact';
import type { Activity } from '../../server/answers.js';
import type { Alert, Counted } from '../../analysis/results.js';
import { threadTitle } from '../../export/wording.js';
import { figure } from '../lib/format.js';
import { Stat } from '../parts/basics.js';
import { Chart } from './chart.js';
import type { Curve } from './plot.js';

type Measure = keyof Counted<unknown>;

const LABELS: Counted<string> = {
  views: 'Views',
  readers: 'Readers',
  crawlerViews: 'Crawler views',
  threads: 'New threads',
  replies: 'Replies',
  edits: 'Edits',
  deletions: 'Deletions',
};

function Trend({ now, before }: { now: number; before: number }): VNode {
  const change = Math.round((now / before - 1) * 100) / 100;
  if (change === 0) return <span>no change</span>;
  return (
    <span title={`${figure(before)} in the period before`}>
      {change < 0 ? '↓' : '↑'} {change >= 9 ? `${figure(now / before)}×` : `${figure(Math.abs(change) * 100)}%`}
    </span>
  );
}

interface ActivityProps {
  activity: Activity;
  /** The period before, to compare with. */
  previous?: Activity;
  alerts?: readonly Alert[];
  /** A thread starts only once, so its page leaves that count out. */
  ofThread?: boolean;
}

/** Totals, and reading and writing over time. */
export function ActivityCharts({ activity, previous, alerts = [], ofThread = false }: ActivityProps): VNode {
  const writing: Measure[] = ofThread
    ? ['replies', 'edits', 'deletions']
    : ['threads', 'replies', 'edits', 'deletions'];
  const reading: Measure[] =
    activity.totals.crawlerViews > 0 ? ['views', 'readers', 'crawlerViews'] : ['views', 'readers'];
  const totals: Measure[] = [...reading, ...writing];
  const curve = (measure: Measure): Curve => ({
    label: LABELS[measure],
    colour: measure,
    values: activity.series[measure],
    filled: measure === 'views',
  });
  const marks = alerts
    .filter(({ kind }) => kind === 'burst')
    .map((alert) => ({ time: alert.time, label: alert.thread === null ? alert.host : threadTitle(alert) }));

  return (
    <>
      <dl class="stats">
        {totals.map((measure) => {
          const [now, before] = [activity.totals[measure], previous?.totals[measure] ?? 0];
          const note = before > 0 && <Trend now={now} before={before} />;
          return <Stat key={measure} label={LABELS[measure]} value={figure(now)} note={note} />;
        })}
      </dl>
      <Chart title="Reading" axis={activity} curves={reading.map(curve)} marks={marks} height={190} />
      <Chart title="Writing" axis={activity} curves={writing.map(curve)} bars height={104} />
    </>
  );
}
