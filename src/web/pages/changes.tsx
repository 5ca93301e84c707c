import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import { useApi } from '../lib/api.js';
import { useVariant } from '../lib/links.js';
import { useScope } from '../lib/scope.js';
import { Card, Segments } from '../parts/basics.js';
import { Loaded, Pager } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { ChangeList } from '../parts/rows.js';

const KINDS = { All: undefined, Edits: 'edit', Deletions: 'delete', Restored: 'restore', Moved: 'move' };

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
