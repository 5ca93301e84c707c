import { Flame, TrendingUp, WholeWord } from 'lucide-preact';
import type { VNode } from 'preact';
import type { HotThread } from '../../server/answers.js';
import { Sparkline } from '../charts/small.js';
import { useApi } from '../lib/api.js';
import { threadTitle } from '../../export/wording.js';
import { counted, figure } from '../lib/format.js';
import { threadPath } from '../lib/links.js';
import { useScope, useScopedLink } from '../lib/scope.js';
import { Badge, Card, type Column, Empty, SiteName, Table, Time } from './basics.js';
import { Loaded } from './loaded.js';

function HotTitle({ thread }: { thread: HotThread }): VNode {
  const scoped = useScopedLink();
  return (
    <>
      <p>
        <a class="row-link" href={scoped(threadPath(thread.host, thread.thread))} dir="auto">
          {threadTitle(thread)}
        </a>{' '}
        {thread.bursting && (
          <Badge tone="hot" icon={TrendingUp}>
            Bursting
          </Badge>
        )}{' '}
        {thread.deleted && <Badge tone="bad">Deleted</Badge>}
      </p>
      <p class="meta">
        {thread.reasons.map(({ kind, text }) => (
          <span key={kind}>{text}</span>
        ))}
        <SiteName host={thread.host} />
      </p>
    </>
  );
}

const COLUMNS: Column<HotThread>[] = [
  { label: '#', class: 'rank', cell: (_, index) => index + 1 },
  { label: 'Thread', class: 'fill', cell: (thread) => <HotTitle thread={thread} /> },
  {
    label: '24 hours',
    class: 'wide-only',
    cell: ({ sparkline, bursting }) => (
      <Sparkline values={sparkline.values} bursting={bursting} label="Readers per hour" />
    ),
  },
  { label: 'Readers', class: 'figure wide-only', cell: ({ totals }) => figure(totals.readers) },
  { label: 'Replies', class: 'figure wide-only', cell: ({ totals }) => figure(totals.replies) },
];

export function HotThreads(): VNode {
  const { host, to } = useScope();
  const hot = useApi('/hot', { host, at: to, limit: 10 });
  return (
    <Card
      title="Hot threads"
      note={
        <>
          as of <Time at={to} />
        </>
      }
    >
      <Loaded from={hot} lines={12}>
        {(threads) =>
          threads.length > 0 ? (
            <Table columns={COLUMNS} rows={threads} />
          ) : (
            <Empty
              icon={Flame}
              title="Nothing was hot"
              advice="Nobody read or wrote in the day before this time. Try another period."
            />
          )
        }
      </Loaded>
    </Card>
  );
}

export function RisingWords(): VNode {
  const { host, to } = useScope();
  const scoped = useScopedLink();
  const rising = useApi('/words', { host, at: to, limit: 12 });
  return (
    <Card title="Rising words" note="in new posts">
      <Loaded from={rising} lines={3}>
        {(words) =>
          words.length > 0 ? (
            <ul class="cluster padded flush">
              {words.map(({ word, posts, expected }) => (
                <li key={word}>
                  <a
                    class="chip"
                    href={scoped('/search', { q: word })}
                    title={`${counted(posts, 'post')}, where ${expected} would be usual`}
                  >
                    <bdi>{word}</bdi> <small>{figure(posts)}</small>
                  </a>
                </li>
              ))}
            </ul>
          ) : (
            <Empty
              icon={WholeWord}
              title="No word stands out"
              advice="A word appears here when new posts use it far more than in the week before."
            />
          )
        }
      </Loaded>
    </Card>
  );
}
