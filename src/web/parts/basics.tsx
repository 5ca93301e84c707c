import { Info, type LucideIcon, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { type TimeStyle, when } from '../lib/format.js';
import { useBoardName, useScope, useStatus } from '../lib/scope.js';

export type Tone = 'accent' | 'hot' | 'bad' | 'good' | 'info' | 'violet' | 'plain';

interface Parent {
  children?: ComponentChildren;
}

interface CardProps extends Parent {
  title: string;
  note?: ComponentChildren;
  action?: ComponentChildren;
  /** A link led to this card, so it is marked and scrolled to. */
  target?: boolean;
}

export function Card({ title, note, action, target, children }: CardProps): VNode {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id} aria-current={target ? 'location' : undefined}>
      <header class="card-head">
        <div class="card-title">
          <h2 id={id}>{title}</h2>
          {note && <p class="faint">{note}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

export function Badge({ tone, icon: Icon, children }: Parent & { tone: Tone; icon?: LucideIcon }): VNode {
  return (
    <span class={`badge tone-${tone}`}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export function Glyph({ tone, icon: Icon }: { tone: Tone; icon: LucideIcon }): VNode {
  return (
    <span class={`glyph tone-${tone}`}>
      <Icon />
    </span>
  );
}

export function Notice({ tone, title, children }: Parent & { tone: Tone; title: string }): VNode {
  return (
    <div class={`notice tone-${tone}`} role="status">
      {tone === 'info' ? <Info /> : <TriangleAlert />}
      <div>
        <strong>{title}</strong>
        {children}
      </div>
    </div>
  );
}

interface EmptyProps extends Parent {
  icon: LucideIcon;
  title: string;
  /** Why there is nothing, and what to do about it. */
  advice: string;
  tone?: Tone;
}

export function Empty({ icon, title, advice, tone = 'plain', children }: EmptyProps): VNode {
  return (
    <div class="empty">
      <Glyph tone={tone} icon={icon} />
      <h3>{title}</h3>
      <p>{advice}</p>
      {children}
    </div>
  );
}

export function Stat({
  label,
  value,
  note,
  tone,
}: {
  label: string;
  value: string;
  note?: ComponentChildren;
  tone?: Tone;
}): VNode {
  return (
    <div class="stat">
      <dt>{label}</dt>
      <dd>
        <strong class={tone && `tone-${tone}`}>{value}</strong> {note && <small>{note}</small>}
      </dd>
    </div>
  );
}

/** Names the year unless it is the one in which the data ends. */
export function Time({ at, style }: { at: string; style?: TimeStyle }): VNode {
  const sameYear = useStatus().period?.to.slice(0, 4) === at.slice(0, 4);
  return (
    <time class="figure" dateTime={at} title={when(at, 'exact')}>
      {when(at, style ?? (sameYear ? 'moment' : 'dated'))}
    </time>
  );
}

/** Where a thread is, as far as the page's own filters leave that open. */
export function Place({ host, board }: { host: string; board: string | null }): VNode {
  const { sites } = useStatus();
  const [scope, boardName] = [useScope(), useBoardName(host)];
  return (
    <>
      {scope.host === undefined && sites.length > 1 && <span>{host}</span>}
      {board !== null && board !== scope.board && <bdi>{boardName(board)}</bdi>}
    </>
  );
}

export interface SegmentedOption {
  label: string;
  href: string;
  chosen: boolean;
}

/** A choice that is part of the page's URL. */
export function Segments({
  label,
  choices,
  small,
}: {
  label: string;
  choices: SegmentedOption[];
  small?: boolean;
}): VNode {
  return (
    <nav class={small ? 'segments small' : 'segments'} aria-label={label}>
      {choices.map((choice) => (
        <a key={choice.label} href={choice.href} aria-current={choice.chosen || undefined}>
          {choice.label}
        </a>
      ))}
    </nav>
  );
}

export interface Column<Row> {
  label: string;
  cell: (row: Row, index: number) => ComponentChildren;
  /** `figure` aligns numbers, and `wide-only` drops the column on a phone. */
  class?: string;
}

export function Table<Row>({ columns, rows }: { columns: readonly Column<Row>[]; rows: readonly Row[] }): VNode {
  return (
    <div class="table-frame">
      <table>
        <thead>
          <tr>
            {columns.map((column, place) => (
              <th key={place} scope="col" class={column.class}>
                {column.label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map((column, place) => (
                <td key={place} class={column.class}>
                  {column.cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
