import type { Content, Observation, Observed, Write } from '../../forum/observation.js';
import { NONE } from '../format/blanks.js';
import { type ForumEvent, isoTime, type Post } from '../format/records.js';
import { visiblePost } from '../read/reads.js';
import type { Writer } from '../write/writer.js';

const NO_CONTENT: Content = { text: '', md5: '', quotes: NONE, links: NONE, attachments: NONE, code: NONE, fields: {} };

/** Counts and collects the events of the delivery in hand, and tells the listeners of each. */
export class Events {
  private given: ForumEvent[] = [];

  constructor(private readonly writer: Writer) {}

  take(): ForumEvent[] {
    return this.given.splice(0);
  }

  emit(
    seen: Observation,
    behavior: ForumEvent['behavior'],
    thread: string | null,
    id: string | null,
    post: Post | null,
  ): void {
    const event = { time: isoTime(seen.time), behavior, host: seen.site, thread, post: id };
    this.writer.site(seen.site).events[behavior] += 1;
    this.given.push(event);
    for (const listener of this.writer.listeners) listener.event?.(event, seen, post && visiblePost(post));
  }

  /** For a new post whose write is not at hand: it had to wait for an id, or only a page told of it. */
  emitCreation(
    { id, site, time, requested, rendered, threadUrl, postUrl }: Observed,
    post: Post,
    opens: boolean,
  ): void {
    const thread = this.writer.reads.threadOf(post);
    const write: Write = {
      id,
      site,
      time,
      requested,
      rendered,
      threadUrl,
      postUrl,
      kind: 'write',
      behavior: opens ? 'PNTB' : 'RTB',
      thread: null,
      post: null,
      board: thread?.board ?? null,
      title: opens ? (thread?.title ?? null) : null,
      parent: post.parent,
      content: post.latest?.content ?? NO_CONTENT,
      shown: null,
    };
    this.emit(write, write.behavior, post.thread, post.post, post);
  }
}
