import { CalendarRange } from 'lucide-preact';
import type { VNode } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { iso } from '../../core/time.js';
import { localTime } from '../lib/format.js';
import { useVariant } from '../lib/links.js';
import { BoardsContext, RANGES, useScope, useStatus } from '../lib/scope.js';

export function SitePicker(): VNode | null {
  const { sites } = useStatus();
  const { host } = useScope();
  const { route } = useLocation();
  const variant = useVariant();
  const names = new Set([...sites.map((site) => site.host), ...(host === undefined ? [] : [host])]);
  if (names.size < 2) return null;
  return (
    <select
      class="field"
      aria-label="Site"
      value={host ?? ''}
      onChange={(event) => route(variant({ host: event.currentTarget.value, board: null, cursor: null }))}
    >
      <option value="">All sites</option>
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

/** With more sites than this, one must be chosen before its boards are offered. */
const MOST_SITES_WITH_BOARDS = 10;

export function BoardPicker(): VNode | null {
  const { host, board } = useScope();
  const { route } = useLocation();
  const variant = useVariant();
  const known = useContext(BoardsContext).filter((row) => (host ?? row.host) === row.host);
  const isListed = board === undefined || known.some((row) => row.board === board);
  const boards = [...known, ...(isListed ? [] : [{ host: host!, board, name: null }])]
    .map((row) => ({ ...row, label: row.name ?? `Board ${row.board}` }))
    .sort((a, b) => a.label.localeCompare(b.label, undefined, { numeric: true }));
  const hosts = [...new Set(boards.map((row) => row.host))].sort();
  if ((boards.length < 2 && board === undefined) || hosts.length > MOST_SITES_WITH_BOARDS) return null;

  const optionsOf = (site: string): (VNode | false)[] =>
    boards.map((row, index) => row.host === site && <option value={index}>{row.label}</option>);
  function choose(value: string): void {
    const chosen = boards[Number(value)];
    route(variant({ host: chosen?.host ?? host, board: chosen?.board, cursor: null }));
  }
  return (
    <select
      class="field"
      aria-label="Board"
      value={boards.findIndex((row) => row.board === board)}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      <option value={-1}>All boards</option>
      {hosts.length === 1
        ? optionsOf(hosts[0]!)
        : hosts.map((site) => (
            <optgroup key={site} label={site}>
              {optionsOf(site)}
            </optgroup>
          ))}
    </select>
  );
}

function DatesForm({ close }: { close: () => void }): VNode {
  const scope = useScope();
  const { route } = useLocation();
  const variant = useVariant();
  const [from, setFrom] = useState(localTime(Date.parse(scope.from)).slice(0, 16));
  const [to, setTo] = useState(localTime(Date.parse(scope.to)).slice(0, 16));
  const valid = Date.parse(from) <= Date.parse(to);

  function apply(event: Event): void {
    event.preventDefault();
    route(variant({ range: null, cursor: null, from: iso(Date.parse(from)), to: iso(Date.parse(to)) }));
    close();
  }

  return (
    <form class="stack" onSubmit={apply}>
      <h2>Choose a period</h2>
      <label class="labelled">
        From
        <input
          class="field"
          type="datetime-local"
          value={from}
          onInput={(event) => setFrom(event.currentTarget.value)}
        />
      </label>
      <label class="labelled">
        To
        <input class="field" type="datetime-local" value={to} onInput={(event) => setTo(event.currentTarget.value)} />
      </label>
      {!valid && <p class="complaint">Give a start, and an end that comes after it.</p>}
      <div class="cluster">
        <button class="button primary" disabled={!valid}>
          Show
        </button>
        <button class="button" type="button" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}

export function PeriodPicker(): VNode {
  const { range } = useScope();
  const variant = useVariant();
  const dialog = useRef<HTMLDialogElement>(null);
  const [open, setOpen] = useState(false);
  useEffect(() => (open ? dialog.current?.showModal() : dialog.current?.close()), [open]);
  return (
    <>
      <nav class="segments" aria-label="Period">
        {RANGES.map(({ name, label }) => (
          <a
            key={name}
            href={variant({ range: name, from: null, to: null, cursor: null })}
            title={label}
            aria-current={name === range || undefined}
          >
            {name === 'all' ? 'All' : name}
          </a>
        ))}
        <button
          aria-label="Choose a period"
          title="Choose a period"
          aria-pressed={range === null}
          onClick={() => setOpen(true)}
        >
          <CalendarRange />
        </button>
      </nav>
      <dialog ref={dialog} class="dates" aria-label="Choose a period" onClose={() => setOpen(false)}>
        {open && <DatesForm close={() => setOpen(false)} />}
      </dialog>
    </>
  );
}
