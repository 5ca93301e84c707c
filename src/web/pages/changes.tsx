import { History } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { Routes } from '../../server/answers.js';
import { useApi } from '../lib/api.js';
import { useVariant } from '../lib/links.js';
import { useScope } from '../lib/scope.js';
import { Card, Empty, Segments } from '../parts/basics.js';
import { Loaded, Pager } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { ChangeRow } from '../parts/rows.js';

const KINDS = { All: undefined, Edits: 'edit', Deletions: 'delete', Restored: 'restore', Moved: 'move' };

export function ChangeList({ changes }: { changes: Routes['/changes'] }): VNode {
  if (changes.length === 0) {
    const advice = 'When a post is edited or deleted, it appears here with what it said before. Try a longer period.';
    return <Empty icon={History} title="No changes in this period" advice={advice} />;
  }
  return (
    <ol class="rows">
      {changes.map((change) => (
        <ChangeRow key={[change.time, change.kind, change.host, change.number, change.thread].join()} change={change} />
      ))}
    </ol>
  );
}

function Changes(): VNode {
  const { host, from, to } = useScope();
  const { kind, cursor } = useLocation().query;
  const variant = useVariant();
  const changes = useApi('/changes', { host, from, to, kind, cursor, limit: 25 });
  const choices = Object.entries(KINDS).map(([label, value]) => ({
    label,
    href: variant({ kind: value, cursor: null }),
    chosen: value === kind,
  }));
  return (
    <Card
      title="Edits and deletions"
      note="newest first"
      action={<Segments small label="Kind of change" choices={choices} />}
    >
      <Loaded from={changes} lines={12}>
        {(rows, { next }) => (
          <>
            <ChangeList changes={rows} />
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export const ChangesPage = (): VNode => (
  <ScopedPage title="Changes">
    <Changes />
  </ScopedPage>
);
