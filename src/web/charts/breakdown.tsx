import type { ComponentProps, VNode } from 'preact';
import type { SeriesWithGaps } from '../../server/answers.js';
import { figure, percent } from '../lib/format.js';
import { Chart } from './chart.js';
import { Meter } from './small.js';

const COLOURS = ['views', 'edits', 'replies', 'threads', 'deletions'];
const REST = 'crawlerViews';

interface BreakdownProps extends Pick<ComponentProps<typeof Chart>, 'title' | 'axis' | 'height'> {
  /** The largest first. */
  parts: readonly { label: string; total: number; values: SeriesWithGaps }[];
}

/** Stacked bars over time, and each part's share of the whole under them. */
export function Breakdown({ parts, ...chart }: BreakdownProps): VNode {
  const whole = parts.reduce((sum, { total }) => sum + total, 0);
  const curves = parts
    .slice(0, COLOURS.length)
    .map(({ label, values }, rank) => ({ label, values, colour: COLOURS[rank]! }));
  const rest = parts.slice(COLOURS.length);
  if (rest.length > 0) {
    const values = rest[0]!.values.map((first, step) =>
      first === null ? null : rest.reduce((sum, part) => sum + (part.values[step] ?? 0), 0),
    );
    curves.push({ label: 'The rest', colour: REST, values });
  }
  return (
    <>
      <Chart {...chart} curves={curves} bars legend={false} />
      <ol class="shares padded">
        {parts.map(({ label, total }, rank) => (
          <li key={rank}>
            <bdi class="clip">{label}</bdi>
            <Meter share={total / whole} colour={COLOURS[rank] ?? REST} />
            <span class="figure">{figure(total)}</span>
            <span class="figure faint">{percent(total / whole)}</span>
          </li>
        ))}
      </ol>
    </>
  );
}
