import { Layers } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { TopicWithGaps } from '../../server/answers.js';
import type { TopicThread } from '../../analysis/results.js';
import { ActivityCharts } from '../charts/activity.js';
import { Sparkline } from '../charts/small.js';
import { threadTitle } from '../../export/wording.js';
import { between, counted, number } from '../lib/format.js';
import { threadPath, topicPath } from '../lib/links.js';
import { useScope, useScopedApi, useScopedLink } from '../lib/scope.js';
import { Card, Empty, Place, Time } from '../parts/basics.js';
import { Awaited, Loaded, Pager } from '../parts/loaded.js';
import { Page, ScopedPage } from '../parts/page.js';
import { PeriodPicker } from '../parts/pickers.js';

const THREADS_ON_CARD = 4;

const topicTitle = ({ title, words }: TopicWithGaps): string => title ?? words.join(', ');

function Words({ words }: { words: string[] }): VNode {
  const scoped = useScopedLink();
  return (
    <ul class="cluster" aria-label="Shared words">
      {words.map((word) => (
        <li key={word}>
          <a class="chip" href={scoped('/search', { q: word })} dir="auto">
            {word}
          </a>
        </li>
      ))}
    </ul>
  );
}

function Timeline({ threads }: { threads: TopicThread[] }): VNode {
  const scoped = useScopedLink();
  return (
    <ol class="timeline">
      {threads.map((thread) => (
        <li key={`${thread.host} ${thread.thread}`}>
          <a href={scoped(threadPath(thread.host, thread.thread))} dir="auto">
            {threadTitle(thread)}
          </a>
          <span class="meta">
            <Place {...thread} />
            <Time at={thread.started} />
          </span>
        </li>
      ))}
    </ol>
  );
}

function TopicCard({ topic }: { topic: TopicWithGaps }): VNode {
  const { threads, timeline } = topic;
  const page = useScopedLink()(topicPath(threads[0]!.host, threads[0]!.thread));
  return (
    <li class="card topic">
      <div class="topic-head">
        <div class="page-title">
          <h2 dir="auto">
            <a href={page}>{topicTitle(topic)}</a>
          </h2>
          <p class="meta">
            <span>{counted(threads.length, 'thread')}</span>
            <span>{counted(timeline.totals.views, 'view')}</span>
            <span>{counted(timeline.totals.replies, 'reply', 'replies')}</span>
          </p>
        </div>
        <Sparkline values={timeline.series.views} label="Views over time" />
      </div>
      <Words words={topic.words} />
      <Timeline threads={threads.slice(0, THREADS_ON_CARD)} />
      {threads.length > THREADS_ON_CARD && (
        <a class="link" href={page}>
          {counted(threads.length - THREADS_ON_CARD, 'more thread')}
        </a>
      )}
    </li>
  );
}

function Topics(): VNode {
  const { cursor } = useLocation().query;
  const page = useScopedApi('/topics', { step: useScope().step, cursor, limit: 12 });
  const offset = Number(cursor ?? 0);
  return (
    <Loaded from={page} lines={10}>
      {(topics, { total = 0, next }) =>
        topics.length > 0 ? (
          <div class="stack">
            <p class="faint">
              {total > topics.length
                ? `Topics ${number(offset + 1)} to ${number(offset + topics.length)} of ${number(total)}`
                : counted(total, 'topic')}
            </p>
            <ol class="halves">
              {topics.map((topic) => (
                <TopicCard key={topic.id} topic={topic} />
              ))}
            </ol>
            <Pager next={next} first="First topics" more="More topics" />
          </div>
        ) : (
          <div class="card">
            <Empty
              icon={Layers}
              title="No topics in this period"
              advice="A topic is a group of threads on one matter, across boards and sites. Try a longer period."
            />
          </div>
        )
      }
    </Loaded>
  );
}

export const TopicsPage = (): VNode => (
  <ScopedPage title="Topics">
    <Topics />
  </ScopedPage>
);

/** Topics are grouped afresh for each period, so one is addressed by any of its threads. */
export function TopicPage({ host, thread }: { host: string; thread: string }): VNode {
  const { from, to, step } = useScope();
  const scoped = useScopedLink();
  const topics = useScopedApi('/topics', { host, board: null, thread, step });
  const topic = topics.answer?.data[0];
  return (
    <Page
      title={topic ? topicTitle(topic) : 'Topic'}
      back={{ href: scoped('/topics'), label: 'Topics' }}
      facts={<span>{between(from, to)}</span>}
      controls={<PeriodPicker />}
    >
      <section class="card" aria-label="Activity">
        {!topics.answer && <Awaited from={topics} lines={15} />}
        {topic && <ActivityCharts activity={topic.timeline} />}
        {topics.answer && !topic && (
          <Empty
            icon={Layers}
            title="No such topic in this period"
            advice="Its threads were not active together at this time. Try a longer period."
          >
            <a class="button" href={scoped(threadPath(host, thread))}>
              Open its first thread
            </a>
          </Empty>
        )}
      </section>
      {topic && (
        <div class="split">
          <Card title="Threads" note="in the order in which they began">
            <div class="padded">
              <Timeline threads={topic.threads} />
            </div>
          </Card>
          <Card title="Shared words">
            <div class="padded">
              <Words words={topic.words} />
            </div>
          </Card>
        </div>
      )}
    </Page>
  );
}
