import { Pause, Play, Radio } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Behavior } from '../../forum/observation.js';
import type { FeedEvent } from '../../analysis/results.js';
import { API, useApi } from '../lib/api.js';
import { threadTitle } from '../../export/wording.js';
import { counted } from '../lib/format.js';
import { address, closestPath } from '../lib/links.js';
import { type PageScope, useScope } from '../lib/scope.js';
import { Card, Empty, Place, Time } from './basics.js';
import { Loaded } from './loaded.js';
import { LOOKS, Row } from './rows.js';

const KEPT = 100;
const ROWS = 7;
/** Views would crowd out everything else, so this many rows are kept for posts, edits and deletions. */
const WRITE_ROWS = 3;
/** A busy forum has more events than anyone can read, so they are drawn in batches. */
const DRAW_MS = 500;

const BEHAVIOR_LOOKS: Record<Behavior, keyof typeof LOOKS> = {
  GTB: 'view',
  PNTB: 'thread',
  RTB: 'reply',
  ETB: 'edit',
  DTB: 'delete',
};

/** The first `count` of a list, among which are its first writes, however far back those lie. */
function firstOf<Item>(items: Item[], count: number, eventOf: (item: Item) => FeedEvent): Item[] {
  const writes = items.filter((item) => eventOf(item).behavior !== 'GTB').slice(0, WRITE_ROWS);
  const kept = new Set([...new Set([...writes, ...items.slice(0, count)])].slice(0, count));
  return items.filter((item) => kept.has(item));
}

function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener('visibilitychange', update);
    return () => document.removeEventListener('visibilitychange', update);
  }, []);
  return visible;
}

/** The events since the stream last connected, newest first, and how often it has. */
function useStream({ host, board }: PageScope, wanted: boolean): { events: FeedEvent[]; connections: number } {
  const [events, setEvents] = useState<FeedEvent[]>([]);
  const [connections, setConnections] = useState(0);
  useEffect(() => {
    setEvents([]);
    if (!wanted) return undefined;
    let arrived: FeedEvent[] = [];
    let source: EventSource | undefined;
    function connect(): void {
      source = new EventSource(address(`${API}/stream`, { host, board }));
      source.addEventListener('ready', () => setConnections((count) => count + 1));
      // The server is built from the same types.
      source.addEventListener('event', ({ data }: MessageEvent<string>) => arrived.push(JSON.parse(data) as FeedEvent));
    }
    connect();
    const drawing = setInterval(() => {
      const batch = arrived.reverse();
      arrived = [];
      if (batch.length > 0) setEvents((earlier) => firstOf([...batch, ...earlier], KEPT, (event) => event));
    }, DRAW_MS);
    // A browser comes back after a broken connection, but not after an error status from a proxy.
    const watching = setInterval(() => source?.readyState === EventSource.CLOSED && connect(), 10 * DRAW_MS);
    return () => {
      clearInterval(drawing);
      clearInterval(watching);
      source?.close();
    };
  }, [host, board, wanted]);
  return { events, connections };
}

/** Newest first, with the views of one thread folded into its latest. */
function folded(events: FeedEvent[]): { event: FeedEvent; count: number }[] {
  const unique = [...new Map(events.map((event) => [event.id, event])).values()];
  const rows = new Map<string, { event: FeedEvent; count: number }>();
  for (const event of unique.sort((a, b) => b.time.localeCompare(a.time))) {
    const key = event.behavior === 'GTB' ? `${event.host} ${event.thread} ${event.crawler}` : event.id;
    const row = rows.get(key) ?? { event, count: 0 };
    rows.set(key, { ...row, count: row.count + 1 });
  }
  return firstOf([...rows.values()], ROWS, ({ event }) => event);
}

function EventRow({ event, count }: { event: FeedEvent; count: number }): VNode {
  const look = BEHAVIOR_LOOKS[event.behavior];
  return (
    <Row
      look={event.crawler ? 'crawl' : look}
      title={threadTitle(event)}
      href={closestPath(event)}
      time={<Time at={event.time} />}
      facts={
        <>
          <span>{look === 'view' ? counted(count, event.crawler ? 'crawler view' : 'view') : LOOKS[look].label}</span>
          {event.author !== null && look !== 'view' && <bdi>{event.author}</bdi>}
          <Place {...event} />
        </>
      }
    />
  );
}

/** The last events of the period. While that reaches the end of the data, new ones join as they happen. */
export function LiveFeed(): VNode {
  const scope = useScope();
  const { host, board, from, to } = scope;
  const isLive = scope.range !== null;
  const [paused, setPaused] = useState<FeedEvent[] | null>(null);
  // A browser allows six connections to one server, so a tab out of sight gives its own back.
  const stream = useStream(scope, useVisible() && isLive && !paused);
  const period = { host, board, from, to: isLive ? null : to };
  const earlier = useApi('/events', { ...period, limit: KEPT }, stream.connections);
  const writes = useApi('/events', { ...period, behavior: 'PNTB,RTB,ETB,DTB', limit: WRITE_ROWS }, stream.connections);
  const events = [...stream.events, ...(earlier.answer?.data ?? []), ...(writes.answer?.data ?? [])];
  const pause = isLive && (
    <button class="button quiet" onClick={() => setPaused(paused ? null : events)}>
      {paused ? <Play /> : <Pause />} {paused ? 'Resume' : 'Pause'}
    </button>
  );
  useEffect(() => setPaused(null), [host, board, scope.range]);
  return (
    <Card title={isLive ? 'Live feed' : 'Last events'} note={!isLive && 'of the period'} action={pause}>
      <Loaded from={earlier} lines={8}>
        {() => {
          const rows = folded(paused ?? events);
          return rows.length === 0 ? (
            <Empty
              icon={Radio}
              title="Nothing in this period"
              advice="Views, posts, edits and deletions appear here as they happen."
            />
          ) : (
            <ol class="rows">
              {rows.map((row) => (
                <EventRow key={row.event.id} {...row} />
              ))}
            </ol>
          );
        }}
      </Loaded>
    </Card>
  );
}
