import type { ComponentChildren, VNode } from 'preact';
import type { ThreadName } from '../../analysis/results.js';
import { threadTitle } from '../../export/wording.js';
import { type Parameters, threadPath } from '../lib/links.js';
import { useScopedLink } from '../lib/scope.js';
import { Badge } from './basics.js';

interface ThreadCellProps {
  thread: ThreadName & { deleted?: boolean };
  /** Where the table is about another period than the URL's. */
  period?: Parameters;
  badge?: ComponentChildren;
  /** Facts under the title. */
  children?: ComponentChildren;
}

/** A thread in a table. The whole row is its link. */
export function ThreadCell({ thread, period, badge, children }: ThreadCellProps): VNode {
  return (
    <>
      <p>
        <a class="row-link" href={useScopedLink()(threadPath(thread.host, thread.thread), period)} dir="auto">
          {threadTitle(thread)}
        </a>{' '}
        {badge} {thread.deleted && <Badge tone="bad">Deleted</Badge>}
      </p>
      {children && <p class="meta">{children}</p>}
    </>
  );
}
