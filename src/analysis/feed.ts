import { EventEmitter, once } from 'node:events';
import type { LoggedEvent } from './counting/event-log.js';
import type { AnalysisCounters } from './counts.js';

/** An event, or an alert's id. */
export type News = LoggedEvent | string;

interface Listener {
  readonly host: string | undefined;
  queue: News[];
}

/** Hands what happens to those who follow it live. One who falls behind misses events, and holds nobody up. */
export class Feed {
  private readonly listeners = new Set<Listener>();
  private readonly arrivals = new EventEmitter().setMaxListeners(0);
  private closed = false;

  constructor(
    private readonly owner: { readonly limits: { maxFeedItems: number }; readonly counters: AnalysisCounters },
  ) {}

  publish(host: string, news: News): void {
    if (this.listeners.size === 0) return;
    const most = this.owner.limits.maxFeedItems;
    for (const listener of this.listeners) {
      if (listener.host !== undefined && listener.host !== host) continue;
      const waiting = listener.queue.push(news);
      if (waiting <= most) continue;
      const kept = listener.queue.filter((item, at) => at >= most / 2 || typeof item === 'string');
      listener.queue = kept.slice(-most);
      this.owner.counters.add('feed_skipped_events', waiting - listener.queue.length);
    }
    this.arrivals.emit('news');
  }

  /** Ends when `signal` is aborted or the feed closed. */
  async *follow(host: string | undefined, signal: AbortSignal): AsyncGenerator<News> {
    const listener: Listener = { host, queue: [] };
    this.listeners.add(listener);
    try {
      while (!signal.aborted && !this.closed) {
        const news = listener.queue.shift();
        if (news) yield news;
        else await once(this.arrivals, 'news', { signal }).catch(() => undefined);
      }
    } finally {
      this.listeners.delete(listener);
    }
  }

  close(): void {
    this.closed = true;
    this.arrivals.emit('news');
  }
}
