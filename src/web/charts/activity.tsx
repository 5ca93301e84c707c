import type { VNode } from 'preact';
import type { ActivityAnswer } from '../../server/answers.js';
import type { Alert, Counted } from '../../analysis/results.js';
import { threadTitle } from '../../export/wording.js';
import { type Measure, MEASURE_LABELS, trend } from '../../report/figures.js';
import { figure } from '../lib/format.js';
import { Stat } from '../parts/basics.js';
import { Chart } from './chart.js';
import type { Curve } from './plot.js';

interface TotalsProps {
  measures: readonly Measure[];
  totals: Counted<number>;
  /** Of the period before, to compare with. */
  previous?: Counted<number> | undefined;
}

export function Totals({ measures, totals, previous }: TotalsProps): VNode {
  return (
    <dl class="stats">
      {measures.map((measure) => {
        const [now, before] = [totals[measure], previous?.[measure] ?? 0];
        const change = trend(now, before);
        const note = change && <span title={`${figure(before)} in the period before`}>{change}</span>;
        return <Stat key={measure} label={MEASURE_LABELS[measure]} value={figure(now)} note={note} />;
      })}
    </dl>
  );
}

interface ActivityProps {
  activity: ActivityAnswer;
  /** The period before, to compare with. */
  previous?: ActivityAnswer;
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
  const curve = (measure: Measure): Curve => ({
    label: MEASURE_LABELS[measure],
    colour: measure,
    values: activity.series[measure],
    filled: measure === 'views',
  });
  const marks = alerts
    .filter(({ kind }) => kind === 'burst')
    .map((alert) => ({ time: alert.time, label: alert.thread === null ? alert.host : threadTitle(alert) }));

  return (
    <>
      <Totals measures={[...reading, ...writing]} totals={activity.totals} previous={previous?.totals} />
      <Chart title="Reading" axis={activity} curves={reading.map(curve)} marks={marks} height={190} />
      <Chart title="Writing" axis={activity} curves={writing.map(curve)} bars height={104} />
    </>
  );
}
