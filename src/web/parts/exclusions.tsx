import type { VNode } from 'preact';
import type { ExclusionRow } from '../../archive/read/rows.js';
import { useApi, useTicks } from '../lib/api.js';
import { Badge, Card, type Column, Table } from './basics.js';

const COLUMNS: Column<ExclusionRow>[] = [
  { label: 'Site', cell: ({ site }) => site },
  { label: 'Excludes', cell: ({ kind, id }) => `${kind} ${id}` },
  {
    label: 'So far',
    cell: ({ matched }) => <Badge tone={matched ? 'good' : 'hot'}>{matched ? 'Has matched' : 'Never matched'}</Badge>,
  },
];

/** The config's exclusions, those that have kept nothing out first. Nothing while there are none. */
export function Exclusions(): VNode | null {
  const rows = useApi('/exclusions', {}, useTicks(10)).answer?.data ?? [];
  return rows.length === 0 ? null : (
    <Card title="Exclusions">
      <Table columns={COLUMNS} rows={rows.toSorted((a, b) => Number(a.matched) - Number(b.matched))} />
      {rows.some(({ matched }) => !matched) && (
        <p class="card-foot faint">
          Open a thread that such an entry should cover. If it still has not matched, its id is wrong and that thread is
          being stored.
        </p>
      )}
    </Card>
  );
}
