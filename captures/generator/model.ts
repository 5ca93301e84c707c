import type { Request, Response } from './messages.js';

export interface Member {
  readonly id: string;
  readonly name: string;
  readonly address: string;
  readonly password: string;
  readonly session: string;
  /** The token in this member's forms. */
  readonly token: string;
  readonly signature: string | null;
  readonly moderator: boolean;
}

export interface Board {
  readonly id: string;
  readonly name: string;
}

export interface Thread {
  readonly id: string;
  readonly board: Board;
  title: string;
  /** Oldest first, with the softly deleted ones. */
  readonly posts: Post[];
  deleted: boolean;
}

export interface Quote {
  readonly post: Post;
  /** The quoted words, which a later edit of that post does not change. */
  readonly text: string;
}

export interface Post {
  readonly id: string;
  thread: Thread;
  readonly author: Member;
  readonly posted: number;
  readonly quote: Quote | null;
  /** May hold line breaks and the tags `[b]`, `[code]` and `[url=ADDRESS]`. */
  text: string;
  edited: { readonly by: Member; readonly time: number } | null;
  deleted: boolean;
}

/** One page of a thread, as one visitor gets it. */
export interface Page {
  readonly thread: Thread;
  /** From 1. */
  readonly number: number;
  readonly posts: readonly Post[];
  /** The post by whose permalink the visitor came. */
  readonly permalink: Post | null;
}

/** What an editor's form sends. `post` is the one made or edited, and exists only if the outcome is `accepted`. */
export interface Submission {
  readonly kind: 'thread' | 'reply' | 'edit';
  readonly outcome: 'accepted' | 'preview' | 'refused' | 'draft';
  readonly post: Post;
  /** Sent from the small form under a thread, with no editor page before it. */
  readonly quick: boolean;
}

/** A post deleted or, with a null `post`, a whole thread. */
export interface Deletion {
  readonly thread: Thread;
  readonly post: Post | null;
  readonly soft: boolean;
}

export interface Visit<Who extends Member | null = Member | null> {
  readonly member: Who;
  /** The forum's absolute address, ending in a slash. */
  readonly base: string;
  readonly time: number;
  /** Menus and side bars for the page to carry. */
  readonly furniture: string;
}

/** The request's target is relative to the forum's folder. */
export type Step = readonly [Request, Response];

/** How one engine speaks: the exchanges that a browser has with it for each thing that a person does. */
export interface Dialect {
  readonly pageSize: number;
  /** Whether moderators are shown softly deleted posts. */
  readonly showsDeleted: boolean;
  /** The ids of a new thread and its opening post, if they are not simply the next of each kind. */
  readonly opening?: (fresh: { thread: string; post: string }) => { thread: string; post: string };
  /** The last step delivers the page. */
  view(page: Page, visit: Visit): Step[];
  list(board: Board, threads: readonly Thread[], visit: Visit): Step[];
  search(word: string, found: readonly Post[], visit: Visit): Step[];
  write(submission: Submission, visit: Visit<Member>): Step[];
  remove(deletion: Deletion, visit: Visit<Member>): Step[];
  login(visit: Visit<Member>): Step[];
  /** Sends a private message, and reads it. */
  message(to: Member, text: string, visit: Visit<Member>): Step[];
}
