import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import uPlot from 'uplot';
import type { Gap, TimeSpan } from '../../server/answers.js';
import type { Axis } from '../../analysis/results.js';
import { boundsOf, DAY, iso, MINUTE, periodOf } from '../../core/time.js';
import { duration, number, when } from '../lib/format.js';
import { useVariant } from '../lib/links.js';
import { useTheme } from '../lib/theme.js';
import { type Curve, type Drawing, type Mark, middleOf, plotData, plotOptions, stepsOf } from './plot.js';

interface ChartProps {
  /** What is counted, such as "Reading". The step is added. */
  title: string;
  axis: Axis & { to: string; gaps?: readonly Gap[] };
  curves: readonly Curve[];
  marks?: readonly Mark[];
  /** A stretch to tint: the minutes of a burst. */
  band?: TimeSpan;
  bars?: boolean;
  /** False where a list beside the chart names its colours. */
  legend?: boolean;
  height: number;
}

const STEP_NAMES: Readonly<Record<number, string>> = { 60: 'minute', 300: '5 minutes', 3600: 'hour', 86_400: 'day' };
const TIP_WIDTH = 200;
const SHORTEST_ZOOM = 10 * MINUTE;

const Key = ({ colour }: { colour: string }): VNode => <i class="key" style={{ background: `var(--${colour})` }} />;

function Tip({ drawing, index, plot }: { drawing: Drawing; index: number; plot: uPlot }): VNode {
  const start = drawing.start + index * drawing.step;
  const x = plot.valToPos(middleOf(drawing, index), 'x') + plot.over.offsetLeft;
  const left = x + 14 + TIP_WIDTH < plot.width ? x + 14 : Math.max(x - 14 - TIP_WIDTH, 0);
  const marks = drawing.marks.filter(({ time }) => time >= iso(start) && time < iso(start + drawing.step));
  return (
    <div class="tip" style={{ left: `${left}px` }}>
      <strong>
        {drawing.step >= DAY ? `${when(start, 'utcDate')} UTC` : when(start, 'weekday')}
        {drawing.unfinished && index === stepsOf(drawing) - 1 && ', so far'}
      </strong>
      {drawing.curves[0]?.values[index] === null ? (
        <p>The sensor was down</p>
      ) : (
        drawing.curves.map((curve) => (
          <p key={curve.label}>
            <Key colour={curve.colour} />
            <span class="clip">{curve.label}</span> <span class="figure">{number(curve.values[index] ?? 0)}</span>
          </p>
        ))
      )}
      {marks.slice(0, 3).map((mark) => (
        <p key={mark.time + mark.label}>
          <i class="key burst" /> <span class="clip">{mark.label}</span>
        </p>
      ))}
    </div>
  );
}

function Plot({ drawing, height, label }: { drawing: Drawing; height: number; label: string }): VNode {
  const { route } = useLocation();
  const variant = useVariant();
  const { dark } = useTheme();
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | null>(null);
  const [index, setIndex] = useState<number | null>(null);
  // Every plot of a page follows the cursor, but only the one in use shows its figures or zooms.
  const [active, setActive] = useState(false);

  const zoom = (from: number, to: number): void => {
    const end = Math.max(to, from + SHORTEST_ZOOM);
    if (active) route(variant({ range: null, cursor: null, ...boundsOf(periodOf({ from, to: end })) }));
  };
  const latest = useRef({ drawing, zoom });
  latest.current = { drawing, zoom };

  useLayoutEffect(() => {
    const element = frame.current!;
    const options = plotOptions(() => latest.current.drawing, {
      onPoint: setIndex,
      onSelect: (from, to) => latest.current.zoom(from, to),
    });
    const made = new uPlot({ ...options, width: element.clientWidth, height }, plotData(drawing), element);
    const sizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height }));
    sizes.observe(element);
    plot.current = made;
    return () => {
      sizes.disconnect();
      made.destroy();
    };
  }, [dark, height, drawing.curves.map((curve) => curve.label).join()]);

  useLayoutEffect(() => plot.current?.setData(plotData(drawing)), [drawing]);

  function onKeyDown(event: KeyboardEvent): void {
    const last = stepsOf(drawing) - 1;
    const here = index ?? last + 1;
    const moves: Record<string, number> = {
      ArrowLeft: here - 1,
      ArrowRight: here + 1,
      PageUp: here - 10,
      PageDown: here + 10,
      Home: 0,
      End: last,
    };
    const target = moves[event.key];
    if (target === undefined || event.altKey || plot.current === null) return;
    event.preventDefault();
    setActive(true);
    const time = middleOf(drawing, Math.min(Math.max(target, 0), last));
    plot.current.setCursor({ left: plot.current.valToPos(time, 'x'), top: 0 });
  }

  function leave(): void {
    setActive(false);
    plot.current?.setCursor({ left: -10, top: -10 });
  }

  return (
    <div
      class="plot"
      style={{ height: `${height}px` }}
      tabIndex={0}
      role="group"
      aria-label={`${label}. The arrow keys read out each step.`}
      onKeyDown={onKeyDown}
      onPointerEnter={() => setActive(true)}
      onMouseLeave={(event) => event.buttons === 0 && setActive(false)}
      onBlur={leave}
    >
      <div ref={frame} />
      <div aria-live="polite">
        {active && index !== null && plot.current && <Tip drawing={drawing} index={index} plot={plot.current} />}
      </div>
    </div>
  );
}

/** Counts over time. Dragging across it narrows the page's period, and its legend hides curves. */
export function Chart({
  title,
  axis,
  curves,
  marks = [],
  band,
  bars = false,
  legend = true,
  height,
}: ChartProps): VNode {
  const [hidden, setHidden] = useState<readonly string[]>([]);
  const visible = curves.filter(({ label }) => !hidden.includes(label));
  const shown = visible.length > 0 ? visible : curves;
  const [start, step, gaps] = [Date.parse(axis.start), axis.stepSeconds * 1000, axis.gaps ?? []];
  const end = start + (shown[0]?.values.length ?? 0) * step;
  const unfinished = end - Date.parse(axis.to) > step / 10;
  const per = `per ${STEP_NAMES[axis.stepSeconds] ?? duration(step)}`;

  const toggle = (label: string): void =>
    setHidden(hidden.includes(label) ? hidden.filter((other) => other !== label) : [...hidden, label]);

  return (
    <figure class="chart">
      <figcaption>
        <span>
          <strong>{title}</strong> <span class="faint">{per}</span>
        </span>
        <div class="legend">
          {legend &&
            curves.map((curve) => (
              <button
                key={curve.label}
                aria-pressed={shown.includes(curve)}
                disabled={shown.length === 1 && shown[0] === curve}
                onClick={() => toggle(curve.label)}
              >
                <Key colour={curve.colour} /> {curve.label}
              </button>
            ))}
          {(marks.length > 0 || band) && (
            <span>
              <i class="key burst" /> Burst
            </span>
          )}
          {!bars && gaps.some((gap) => Date.parse(gap.to) - Date.parse(gap.from) > (end - start) / 1000) && (
            <span>
              <i class="key gap" /> Sensor down
            </span>
          )}
        </div>
      </figcaption>
      <Plot
        drawing={{ start, step, curves: shown, gaps, marks, band, bars, unfinished }}
        height={height}
        label={`${title} ${per}`}
      />
    </figure>
  );
}
