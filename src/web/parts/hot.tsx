import { Flame, TrendingUp, WholeWord } from 'lucide-preact';
import type { VNode } from 'preact';
import type { HotThreadWithGaps } from '../../server/answers.js';
import { Sparkline } from '../charts/small.js';
import { counted, figure } from '../lib/format.js';
import { useScopedApi, useScopedLink } from '../lib/scope.js';
import { Badge, Card, Empty, Place } from './basics.js';
import { Loaded } from './loaded.js';
import { ThreadCell } from './thread-cell.js';

/** The reasons run under the figures too, or at 1280 px they would stack one to a line. */
function HotRow({ thread, rank }: { thread: HotThreadWithGaps; rank: number }): VNode {
  const { bursting, sparkline, totals, reasons } = thread;
  const badge = bursting && (
    <Badge tone="hot" icon={TrendingUp}>
      Bursting
    </Badge>
  );
  return (
    <li>
      <span class="rank">{rank}</span>
      <ThreadCell thread={thread} badge={badge} />
      <Sparkline values={sparkline.values} bursting={bursting} label="Readers over time" />
      <span class="figure">
        {figure(totals.readers)} <span class="unseen">readers</span>
      </span>
      <span class="figure">
        {figure(totals.replies)} <span class="unseen">replies</span>
      </span>
      <p class="meta">
        {reasons.map(({ kind, text }) => (
          <span key={kind}>{text}</span>
        ))}
        <Place {...thread} />
      </p>
    </li>
  );
}

export function HotThreads(): VNode {
  const hot = useScopedApi('/hot', { limit: 10 });
  return (
    <Card title="Hot threads" note="the latest reading and replies count most">
      <Loaded from={hot} lines={12}>
        {(threads) =>
          threads.length > 0 ? (
            <ol class="hot">
              <li class="heads wide-only" aria-hidden="true">
                <span class="figure">Readers</span>
                <span class="figure">Replies</span>
              </li>
              {threads.map((thread, at) => (
                <HotRow key={`${thread.host} ${thread.thread}`} thread={thread} rank={at + 1} />
              ))}
            </ol>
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
