import { Flame, TrendingUp, WholeWord } from 'lucide-preact';
import type { VNode } from 'preact';
import type { HotThread } from '../../server/answers.js';
import { Sparkline } from '../charts/small.js';
import { counted, figure } from '../lib/format.js';
import { useScopedApi, useScopedLink } from '../lib/scope.js';
import { Badge, Card, type Column, Empty, Place, Table } from './basics.js';
import { Loaded } from './loaded.js';
import { ThreadCell } from './thread-cell.js';

function HotTitle({ thread }: { thread: HotThread }): VNode {
  const bursting = thread.bursting && (
    <Badge tone="hot" icon={TrendingUp}>
      Bursting
    </Badge>
  );
  return (
    <ThreadCell thread={thread} badge={bursting}>
      {thread.reasons.map(({ kind, text }) => (
        <span key={kind}>{text}</span>
      ))}
      <Place {...thread} />
    </ThreadCell>
  );
}

const COLUMNS: Column<HotThread>[] = [
  { label: '#', class: 'rank', cell: (_, index) => index + 1 },
  { label: 'Thread', class: 'fill', cell: (thread) => <HotTitle thread={thread} /> },
  {
    label: 'Over time',
    class: 'wide-only',
    cell: ({ sparkline, bursting }) => (
      <Sparkline values={sparkline.values} bursting={bursting} label="Readers over time" />
    ),
  },
  { label: 'Readers', class: 'figure wide-only', cell: ({ totals }) => figure(totals.readers) },
  { label: 'Replies', class: 'figure wide-only', cell: ({ totals }) => figure(totals.replies) },
];

export function HotThreads(): VNode {
  const hot = useScopedApi('/hot', { limit: 10 });
  return (
    <Card title="Hot threads" note="at the end of the period">
      <Loaded from={hot} lines={12}>
        {(threads) =>
          threads.length > 0 ? (
            <Table columns={COLUMNS} rows={threads} />
          ) : (
            <Empty icon={Flame} title="Nothing was hot" advice="Nobody read or wrote in this period." />
          )
        }
      </Loaded>
    </Card>
  );
}

export function RisingWords(): VNode {
  const scoped = useScopedLink();
  const rising = useScopedApi('/words', { from: null, limit: 12 });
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
