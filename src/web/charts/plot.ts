import uPlot from 'uplot';
import type { Gap, TimeSpan } from '../../server/answers.js';
import { DAY, MINUTE } from '../../core/time.js';
import { compact, when } from '../lib/format.js';
import { colour } from '../lib/theme.js';

export interface Curve {
  label: string;
  /** The name of a colour in the style sheet. */
  colour: string;
  /** Null where the sensor was down. */
  values: readonly (number | null)[];
  filled?: boolean;
}

export interface Mark {
  time: string;
  label: string;
}

/** What a plot shows. Its hooks read the latest, so that new data needs no new plot. */
export interface Drawing {
  start: number;
  step: number;
  curves: readonly Curve[];
  gaps: readonly Gap[];
  marks: readonly Mark[];
  band: TimeSpan | undefined;
  /** Bars are stacked, with the first curve lowest. */
  bars: boolean;
  /** The data ends within the last step, whose count is therefore low. */
  unfinished: boolean;
}

export const stepsOf = (drawing: Drawing): number => drawing.curves[0]?.values.length ?? 0;

/** A count stands in the middle of the step that it covers. */
export const middleOf = ({ start, step }: Drawing, index: number): number => start + (index + 0.5) * step;

export function plotData(drawing: Drawing): uPlot.AlignedData {
  const { curves, bars, unfinished } = drawing;
  const steps = stepsOf(drawing);
  const times = Array.from({ length: steps }, (_, index) => middleOf(drawing, index));
  if (bars) {
    const sums = times.map(() => 0);
    const tops = curves.map(({ values }) => values.map((value, index) => (value ? (sums[index]! += value) : null)));
    // The tallest is drawn first, and each lower one over it.
    return [times, ...tops.reverse()];
  }
  const solidSteps = unfinished && steps > 2 ? steps - 1 : steps;
  return [
    times,
    ...curves
      .toReversed()
      .flatMap(({ values }) => [
        values.map((value, index) => (index < solidSteps ? value : null)),
        values.map((value, index) => (solidSteps < steps && index >= solidSteps - 1 ? value : null)),
      ]),
  ];
}

function seriesOf({ curves, bars }: Drawing): uPlot.Series[] {
  if (bars) {
    const paths = uPlot.paths.bars?.({ size: [0.72, 28, 1] });
    return curves.map((curve) => ({ paths, fill: colour(curve.colour), width: 0, points: { show: false } })).reverse();
  }
  // The first curve is drawn last, so that it lies on top.
  return curves.toReversed().flatMap((curve) => {
    const stroke = colour(curve.colour);
    const [strong, weak] = [colour(curve.colour, 0.36), colour(curve.colour, 0.1)];
    const fill = ({ ctx, bbox }: uPlot): CanvasGradient => {
      const gradient = ctx.createLinearGradient(0, bbox.top, 0, bbox.top + bbox.height);
      gradient.addColorStop(0, strong);
      gradient.addColorStop(1, weak);
      return gradient;
    };
    const line = { stroke, width: curve.filled ? 1.75 : 1.25, fill: curve.filled ? fill : undefined };
    return [
      { ...line, points: { size: 4, fill: stroke, space: 24 } },
      { ...line, dash: [3, 4], points: { show: false } },
    ];
  });
}

function tickLabel(time: number, spacing: number): string {
  if (spacing >= 28 * DAY) return when(time, 'month');
  if (time % MINUTE !== 0) return '';
  const clock = when(time, 'clock');
  return spacing >= DAY || clock === '00:00' ? when(time, 'day') : clock;
}

function gapPainter(latest: () => Drawing): (plot: uPlot) => void {
  const [wash, hatch] = [colour('text-faint', 0.06), colour('text-faint', 0.28)];
  return (plot) => {
    const { ctx, bbox } = plot;
    const xOf = (time: string): number =>
      Math.min(Math.max(plot.valToPos(Date.parse(time), 'x', true), bbox.left), bbox.left + bbox.width);
    for (const gap of latest().gaps) {
      const [left, right] = [xOf(gap.from), xOf(gap.to)];
      if (right - left < 1) continue;
      const band = new Path2D();
      band.rect(left, bbox.top, right - left, bbox.height);
      const lines = new Path2D();
      for (let x = left - bbox.height; x < right; x += 7 * uPlot.pxRatio) {
        lines.moveTo(x, bbox.top + bbox.height);
        lines.lineTo(x + bbox.height, bbox.top);
      }
      ctx.save();
      ctx.clip(band);
      Object.assign(ctx, { fillStyle: wash, strokeStyle: hatch, lineWidth: uPlot.pxRatio }).setLineDash([]);
      ctx.fill(band);
      ctx.stroke(lines);
      ctx.restore();
    }
  };
}

function markPainter(latest: () => Drawing): (plot: uPlot) => void {
  const [dot, stem, tint] = [colour('burst'), colour('burst', 0.45), colour('burst', 0.16)];
  return (plot) => {
    const { ctx, bbox } = plot;
    ctx.save();
    const { band } = latest();
    if (band) {
      const [left, right] = [band.from, band.to].map((time) => plot.valToPos(Date.parse(time), 'x', true));
      ctx.fillStyle = tint;
      ctx.fillRect(left!, bbox.top, right! - left!, bbox.height);
    }
    for (const mark of latest().marks) {
      const x = Math.round(plot.valToPos(Date.parse(mark.time), 'x', true));
      if (x < bbox.left || x > bbox.left + bbox.width) continue;
      ctx.fillStyle = stem;
      ctx.fillRect(x - uPlot.pxRatio / 2, bbox.top, uPlot.pxRatio, bbox.height);
      ctx.fillStyle = dot;
      ctx.beginPath();
      ctx.arc(x, bbox.top, 3.5 * uPlot.pxRatio, 0, 2 * Math.PI);
      ctx.fill();
    }
    ctx.restore();
  };
}

export interface PlotEvents {
  onPoint(index: number | null): void;
  onSelect(from: number, to: number): void;
}

const COUNT_TICKS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();

export function plotOptions(latest: () => Drawing, events: PlotEvents): Omit<uPlot.Options, 'width' | 'height'> {
  const axis = { stroke: colour('text-faint'), font: '11px Inter, system-ui, sans-serif', ticks: { show: false } };
  return {
    ms: 1,
    padding: [10, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 8 }, sync: { key: 'page' } },
    scales: {
      x: { range: () => [latest().start, latest().start + stepsOf(latest()) * latest().step] },
      y: { range: (_, __, most) => [0, Math.max(most * 1.08, 2)] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 72,
        grid: { show: false },
        values: (_, ticks, __, ___, spacing) => ticks.map((tick) => tickLabel(tick, spacing)),
      },
      {
        ...axis,
        size: 38,
        space: 26,
        incrs: COUNT_TICKS,
        grid: { stroke: colour('line'), width: 1 },
        values: (_, ticks) => ticks.map(compact),
      },
    ],
    series: [{}, ...seriesOf(latest())],
    hooks: {
      drawAxes: [gapPainter(latest)],
      draw: [markPainter(latest)],
      setCursor: [(plot) => events.onPoint(plot.cursor.idx ?? null)],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          if (width > 0) events.onSelect(plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x'));
        },
      ],
    },
  };
}
