import type { VNode } from 'preact';

interface SparklineProps {
  /** Null where the sensor was down. */
  values: readonly (number | null)[];
  label: string;
  bursting?: boolean;
}

const MOST_POINTS = 48;

/** Means of runs of steps, so that a long period shows its shape and not its noise. */
function thinned(values: SparklineProps['values']): SparklineProps['values'] {
  const run = Math.ceil(values.length / MOST_POINTS);
  return Array.from({ length: Math.ceil(values.length / run) }, (_, index) => {
    const seen = values.slice(index * run, (index + 1) * run).filter((value) => value !== null);
    return seen.length === 0 ? null : seen.reduce((sum, value) => sum + value) / seen.length;
  });
}

export function Sparkline({ values: all, label, bursting = false }: SparklineProps): VNode {
  const values = thinned(all);
  const most = Math.max(0.01, ...values.map((value) => value ?? 0));
  const runs: [x: number, y: number][][] = [[]];
  for (const [index, value] of values.entries()) {
    if (value === null) runs.push([]);
    else runs.at(-1)!.push([index / Math.max(values.length - 1, 1), 1 - value / most]);
  }
  return (
    <svg class={bursting ? 'sparkline bursting' : 'sparkline'} viewBox="0 0 1 1" preserveAspectRatio="none" role="img">
      <title>{label}</title>
      {values.includes(null) && <line x1="0" y1="1" x2="1" y2="1" />}
      {runs
        .filter((run) => run.length > 0)
        .map((run) => (
          <g key={run[0]![0]}>
            <polygon points={`${run[0]![0]},1 ${run.join(' ')} ${run.at(-1)![0]},1`} />
            <polyline points={run.length === 1 ? `${run[0]![0]},1 ${run.join()}` : run.join(' ')} />
          </g>
        ))}
    </svg>
  );
}

interface MeterProps {
  /** From 0 to 1, as are the ends of the interval. */
  share: number;
  interval?: { low: number; high: number };
  colour?: string;
}

/** Always stands beside its figure, so it says nothing to a screen reader. */
export function Meter({ share, interval, colour = 'views' }: MeterProps): VNode {
  return (
    <span class="meter" aria-hidden="true">
      <i style={{ width: `${share * 100}%`, background: `var(--${colour})` }} />
      {interval && (
        <i class="interval" style={{ left: `${interval.low * 100}%`, right: `${(1 - interval.high) * 100}%` }} />
      )}
    </span>
  );
}
