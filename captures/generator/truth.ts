import { plain } from './markup.js';
import type { Post, Thread } from './model.js';

export interface TrueEvent {
  readonly behavior: 'PNTB' | 'RTB' | 'ETB' | 'DTB' | 'GTB';
  readonly thread: string;
  /** Always given, though a sensor may only learn it later. Null for a view and for a whole thread's deletion. */
  readonly post: string | null;
}

export interface TruePost {
  readonly post: string;
  thread: string;
  readonly parent: string | null;
  /** Null until a page has shown the post. */
  author: string | null;
  /** On an opening post. */
  title: string | null;
  deleted: boolean;
  /** Oldest first, each through `squeeze`. */
  readonly versions: string[];
}

/** Texts are compared with each run of white space as one space. */
export const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** All that the captured traffic reveals, and all that must not be kept of it. */
export class Truth {
  readonly events: TrueEvent[] = [];
  /** Passwords, sessions, tokens, and the texts of private messages, previews, drafts and refused posts. */
  readonly secrets = new Set<string>();
  private readonly known = new Map<Post, TruePost>();

  /** In the order in which the traffic first revealed them. */
  get posts(): TruePost[] {
    return [...this.known.values()];
  }

  sent(post: Post): TruePost {
    const [opening] = post.thread.posts;
    const quoted = post.quote?.post ?? opening;
    const entry: TruePost = this.known.get(post) ?? {
      post: post.id,
      thread: post.thread.id,
      parent: quoted === opening ? null : quoted!.id,
      author: null,
      title: null,
      deleted: false,
      versions: [],
    };
    this.known.set(post, entry);
    const text = squeeze(plain(`${post.quote?.text ?? ''} ${post.text}`));
    if (entry.versions.at(-1) !== text) entry.versions.push(text);
    if (post === opening) entry.title = post.thread.title;
    return entry;
  }

  shown(post: Post): void {
    Object.assign(this.sent(post), { author: post.author.name, thread: post.thread.id, deleted: post.deleted });
  }

  deleted(thread: Thread, post: Post | null): void {
    for (const gone of post ? [post] : thread.posts) {
      const entry = this.known.get(gone);
      if (entry) entry.deleted = true;
    }
  }
}
