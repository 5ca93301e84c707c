import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import { useVariant } from '../lib/links.js';
import { useScopedApi } from '../lib/scope.js';
import { Card, Segments } from '../parts/basics.js';
import { Loaded, Pager } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { ChangeList } from '../parts/changes.js';

const KINDS = {
  All: undefined,
  Edits: 'edit',
  Deletions: 'delete',
  Restored: 'restore',
  Moved: 'move',
  Renamed: 'title',
};

function Changes(): VNode {
  const { kind, cursor } = useLocation().query;
  const variant = useVariant();
  const changes = useScopedApi('/changes', { kind, cursor, limit: 25 });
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
