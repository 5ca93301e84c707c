import type { ComponentChildren, VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { ThreadRow } from '../../archive/read/rows.js';
import { headline, threadTitle } from '../../export/wording.js';
import { type RemoteData, useApi } from '../lib/api.js';
import { counted, when } from '../lib/format.js';
import { address, threadPath, threadPostsPath } from '../lib/links.js';
import { useBoardName, useScopedLink } from '../lib/scope.js';
import { Badge, Notice, Segments, Time } from './basics.js';
import { justBefore } from './changes.js';
import { Awaited } from './loaded.js';
import { Page } from './page.js';
import { ForumLink } from './text.js';

export function MissingThread({
  host,
  thread,
  from,
}: {
  host: string;
  thread: string;
  from: RemoteData<unknown>;
}): VNode {
  return (
    <Page title={`Thread ${thread}`} facts={<span>{host}</span>}>
      <div class="card">
        <Awaited from={from} lines={15} />
      </div>
    </Page>
  );
}

/** Whether the forum has given the thread's id to a newer one. Activity is counted by id, so it has none to show. */
export function useIsSuperseded(row: ThreadRow | undefined): boolean {
  const current = useApi('/thread', row?.deleted ? { host: row.host, thread: row.thread } : null).answer?.data;
  return current !== undefined && current.number !== row?.number;
}

interface ThreadFrameProps {
  /** As the thread stands. */
  row: ThreadRow;
  /** As it was at the moment that the page shows. */
  title?: string | null | undefined;
  children: ComponentChildren;
}

/** The heading that a thread's two pages share, with the way between them. */
export function ThreadFrame({ row, title = row.title, children }: ThreadFrameProps): VNode {
  const { host, thread, board } = row;
  const { path, query } = useLocation();
  const scoped = useScopedLink();
  const boardName = useBoardName(host);
  const deletion = row.deleted ? row.timeline.findLast(({ kind }) => kind === 'delete') : undefined;
  const isSuperseded = useIsSuperseded(row);
  const onPosts = path.split('/').length > 4;
  const [activity, posts] = [threadPath, threadPostsPath].map((pathOf) =>
    scoped(pathOf(host, thread), { number: query.number }),
  );
  const views = [
    { label: 'Activity', href: activity!, chosen: !onPosts },
    { label: 'Read and export', href: posts!, chosen: onPosts },
  ];
  const facts = (
    <>
      <span>{host}</span>
      {board !== null && (
        <a href={scoped('/', { host, board })} dir="auto">
          {boardName(board)}
        </a>
      )}
      {row.author !== null && (
        <span>
          started by <bdi>{row.author}</bdi>
        </span>
      )}
      <span>
        first seen <Time at={row.seen} />
      </span>
      {isSuperseded && <span>a newer thread has this id</span>}
      <span>{counted(row.replies, 'reply', 'replies')}</span>
    </>
  );
  return (
    <Page
      title={threadTitle({ title, thread })}
      badge={row.deleted && <Badge tone="bad">Deleted</Badge>}
      back={{ href: scoped('/'), label: 'Overview' }}
      facts={facts}
      controls={
        <>
          {!row.deleted && <ForumLink url={row.url} />}
          {!isSuperseded && <Segments label="View of the thread" choices={views} />}
        </>
      }
    >
      {deletion && (
        <Notice
          tone="bad"
          title={`${headline(deletion)}, ${when(deletion.time, 'dated')}${deletion.unproven ? ' (not confirmed)' : ''}`}
        >
          {query.at === justBefore(deletion.time) ? (
            <p>This is the thread as it was just before.</p>
          ) : (
            <p>
              <a class="link" href={address(posts!, { at: justBefore(deletion.time) })}>
                Show it as it was just before
              </a>
            </p>
          )}
        </Notice>
      )}
      {children}
    </Page>
  );
}
