import { browse, type Client, type Server } from './browser.js';
import { phpbb } from './dialects/phpbb.js';
import { furniture } from './furniture.js';
import { plain } from './markup.js';
import type { Board, Dialect, Member, Page, Post, Step, Submission, Thread, Visit } from './model.js';
import { Capture, START } from './packets.js';
import { Random } from './random.js';
import { Truth } from './truth.js';

export { CRAWLER } from './agents.js';
export type { Post, Thread } from './model.js';
export { squeeze } from './truth.js';

export interface ForumOptions extends Partial<Server> {
  dialect?: Dialect;
  seed?: number;
  /** Give several forums one capture to mix their traffic. */
  capture?: Capture;
  time?: number;
  /** How long passes before each action, in milliseconds. */
  pace?: number;
  /** Bytes of menus on each page: 32,000 makes a full page about 40 KB. */
  padding?: number;
  /** Ids of threads count up from here, and those of posts from ten times this. */
  firstId?: number;
}

export interface WriteOptions {
  /** False leaves out the view of the thread that follows a write. */
  follow?: boolean;
}

export interface ViewOptions extends Client {
  /** A member's name; a guest otherwise. */
  as?: string;
  page?: number;
  /** What `cache` returned, to be delivered in place of a fresh page. */
  cached?: CachedPage;
}

export interface CachedPage {
  readonly steps: readonly Step[];
  readonly time: number;
}

/** The one member who is a moderator. */
export const MODERATOR = 'warden';

const FOLLOW_MS = 40;

/** A forum to script. Members are named by strings, and exist from their first mention. */
export class Forum {
  readonly capture: Capture;
  readonly truth = new Truth();
  readonly threads: Thread[] = [];
  readonly host: string;
  /** The forum's clock, in milliseconds since 1970. It may be set. */
  time: number;
  private readonly server: Server;
  readonly dialect: Dialect;
  private readonly random: Random;
  private readonly pace: number;
  private readonly furniture: string;
  private readonly members = new Map<string, Member>();
  private readonly boards = new Map<string, Board>();
  private readonly nextId: { thread: number; post: number };
  private tapped = true;

  constructor(options: ForumOptions = {}) {
    const { host = 'forum.example', folder = '/', gzip = false, segmentBytes = 1460, seed = 1, firstId = 11 } = options;
    this.host = host;
    this.server = { host, folder, gzip, segmentBytes };
    this.capture = options.capture ?? new Capture(seed);
    this.dialect = options.dialect ?? phpbb;
    this.random = new Random(seed);
    this.time = options.time ?? START;
    this.pace = options.pace ?? 2000;
    this.furniture = furniture(options.padding ?? 0, this.random);
    this.nextId = { thread: firstId, post: firstId * 10 };
  }

  /** Writes the capture as a pcap file and returns its path. */
  save(path: string): string {
    return this.capture.save(path);
  }

  wait(milliseconds: number): void {
    this.time += milliseconds;
  }

  /** What `act` does happens on the forum, but the sensor gets none of its packets. */
  unseen<T>(act: () => T): T {
    const before = this.tapped;
    this.tapped = false;
    const result = act();
    this.tapped = before;
    return result;
  }

  /** The opening post is `posts[0]`. */
  start(author: string, title: string, text: string, options: WriteOptions & { board?: string } = {}): Thread {
    const fresh = this.newPost(author, this.newThread(title, options.board), text);
    const next = { thread: fresh.thread.id, post: fresh.id };
    const ids = this.dialect.opening?.(next) ?? next;
    const thread = { ...fresh.thread, id: ids.thread };
    this.threads.push(thread);
    this.publish('thread', { ...fresh, id: ids.post, thread }, options);
    return thread;
  }

  reply(author: string, thread: Thread, text: string, options: WriteOptions & { quick?: boolean } = {}): Post {
    return this.publish('reply', this.newPost(author, thread, text), options);
  }

  /** A reply that quotes all of `quoted`'s own words. */
  quote(author: string, quoted: Post, text: string, options: WriteOptions = {}): Post {
    const quote = { post: quoted, text: quoted.text };
    return this.publish('reply', { ...this.newPost(author, quoted.thread, text), quote }, options);
  }

  edit(post: Post, text: string, options: WriteOptions & { by?: string; title?: string } = {}): void {
    post.text = text;
    post.edited = { by: this.member(options.by ?? post.author.name), time: this.time };
    if (options.title !== undefined) post.thread.title = options.title;
    this.publish('edit', post, options);
  }

  /** A moderator deletes a post, and then sees its thread, or deletes a whole thread. */
  delete(target: Post | Thread, { soft = true, follow = true }: WriteOptions & { soft?: boolean } = {}): void {
    const [thread, post] = 'posts' in target ? [target, null] : [target.thread, target];
    const visit = this.visit(this.member(MODERATOR));
    this.play(this.dialect.remove({ thread, post, soft }, visit), visit);
    target.deleted = true;
    if (post && !soft) thread.posts.splice(thread.posts.indexOf(post), 1);
    if (!this.tapped) return;
    this.truth.events.push({ behavior: 'DTB', thread: thread.id, post: post?.id ?? null });
    this.truth.deleted(thread, post);
    if (!follow) return;
    if (post) this.show(this.page(thread, visit.member, soft ? post : 1), this.visit(visit.member, FOLLOW_MS));
    else this.list(thread.board.name, { as: MODERATOR });
  }

  /** Undoes a soft deletion. It makes no traffic: the next view of the thread shows it. */
  restore(target: Post | Thread): void {
    target.deleted = false;
  }

  /** Puts a reply at the end of another thread. It makes no traffic either. */
  move(post: Post, to: Thread): void {
    post.thread.posts.splice(post.thread.posts.indexOf(post), 1);
    post.thread = to;
    to.posts.push(post);
  }

  /** Reads a page of a thread, or follows a post's permalink. */
  view(target: Thread | Post, options: ViewOptions = {}): void {
    const visit = this.visit(this.viewer(options));
    const [thread, place] = 'posts' in target ? [target, options.page ?? 1] : [target.thread, target];
    if (!options.cached) return this.show(this.page(thread, visit.member, place), visit, options);
    const { steps, time } = options.cached;
    const age = { Date: new Date(time).toUTCString(), Age: String(Math.floor((this.time - time) / 1000)) };
    const stale = steps.map(([request, sent]): Step => [request, { ...sent, headers: { ...sent.headers, ...age } }]);
    this.play(stale, visit, options);
    if (this.tapped) this.truth.events.push({ behavior: 'GTB', thread: thread.id, post: null });
  }

  /** A guest views the thread's first page, and a cache in front of the forum keeps it. */
  cache(thread: Thread): CachedPage {
    this.view(thread);
    return { steps: this.dialect.view(this.page(thread, null, 1), this.visit(null, 0)), time: this.time };
  }

  /** Reads a board's list of threads. */
  list(board = 'General', options: ViewOptions = {}): void {
    const visit = this.visit(this.viewer(options));
    const threads = this.threads.filter((thread) => thread.board.name === board && !thread.deleted);
    this.play(this.dialect.list(this.board(board), threads.slice(-25).reverse(), visit), visit, options);
  }

  search(word: string, options: ViewOptions = {}): void {
    const visit = this.visit(this.viewer(options));
    const posts = this.threads.flatMap((thread) => (thread.deleted ? [] : thread.posts));
    const found = posts.filter((post) => !post.deleted && post.text.includes(word));
    this.play(this.dialect.search(word, found.slice(0, 10), visit), visit, options);
  }

  /** This, `refuse` and `draft` send a reply that never becomes a post or, given a title for a thread, a new thread. */
  preview(author: string, thread: Thread | string, text: string): void {
    this.attempt('preview', author, thread, text);
  }

  refuse(author: string, thread: Thread | string, text: string): void {
    this.attempt('refused', author, thread, text);
  }

  draft(author: string, thread: Thread | string, text: string): void {
    this.attempt('draft', author, thread, text);
  }

  login(name: string): void {
    const visit = this.visit(this.member(name));
    this.play(this.dialect.login(visit), visit);
  }

  message(from: string, to: string, text: string): void {
    const visit = this.visit(this.member(from));
    this.truth.secrets.add(plain(text));
    this.play(this.dialect.message(this.member(to), text, visit), visit);
  }

  /** Fetches pictures that do not compress, down one connection. */
  images(count = 1, bytes = 20_000, client: Client = {}): void {
    const picture = { headers: { 'Content-Type': 'image/png' }, body: this.random.bytes(bytes) };
    const steps = Array.from({ length: count }, (): Step => [{ target: `images/${this.random.hex(8)}.png` }, picture]);
    this.play(steps, this.visit(null), client);
  }

  member(name: string): Member {
    const known = this.members.get(name);
    if (known) return known;
    const number = this.members.size + 2;
    const member = {
      id: String(number),
      name,
      address: `10.20.${number >> 8}.${number & 255}`,
      password: `pw-${this.random.hex(12)}`,
      session: this.random.hex(32),
      token: this.random.hex(40),
      signature: number % 3 === 0 ? `Measure twice, says ${name}` : null,
      moderator: name === MODERATOR,
    };
    this.members.set(name, member);
    for (const secret of [member.password, member.session, member.token]) this.truth.secrets.add(secret);
    return member;
  }

  private viewer({ as }: ViewOptions): Member | null {
    return as === undefined ? null : this.member(as);
  }

  private board(name: string): Board {
    if (!this.boards.has(name)) this.boards.set(name, { id: String(this.boards.size + 2), name });
    return this.boards.get(name)!;
  }

  private newThread(title: string, board = 'General'): Thread {
    return { id: String(this.nextId.thread++), board: this.board(board), title, posts: [], deleted: false };
  }

  private newPost(author: string, thread: Thread, text: string): Post {
    const fresh = { quote: null, edited: null, deleted: false, posted: this.time + this.pace };
    return { id: String(this.nextId.post++), thread, author: this.member(author), text, ...fresh };
  }

  private publish(kind: Submission['kind'], post: Post, options: WriteOptions & { quick?: boolean }): Post {
    const { follow = true, quick = false } = options;
    if (kind !== 'edit') post.thread.posts.push(post);
    if (!this.tapped) return post;
    const visit = this.visit(post.edited?.by ?? post.author);
    this.play(this.dialect.write({ kind, outcome: 'accepted', post, quick }, visit), visit);
    const behavior = ({ thread: 'PNTB', reply: 'RTB', edit: 'ETB' } as const)[kind];
    this.truth.events.push({ behavior, thread: post.thread.id, post: post.id });
    this.truth.sent(post);
    const place = kind === 'thread' ? 1 : post;
    if (follow) this.show(this.page(post.thread, visit.member, place), this.visit(visit.member, FOLLOW_MS));
    return post;
  }

  private attempt(outcome: Submission['outcome'], author: string, where: Thread | string, text: string): void {
    const [kind, thread] =
      typeof where === 'string' ? (['thread', this.newThread(where)] as const) : (['reply', where] as const);
    const post = this.newPost(author, thread, text);
    const visit = this.visit(post.author);
    this.truth.secrets.add(plain(text));
    this.play(this.dialect.write({ kind, outcome, post, quick: false }, visit), visit);
  }

  private page(thread: Thread, viewer: Member | null, place: number | Post): Page {
    const { pageSize, showsDeleted } = this.dialect;
    const visible = thread.posts.filter((post) => !post.deleted || (showsDeleted && viewer?.moderator));
    const at = typeof place === 'number' ? (place - 1) * pageSize : visible.indexOf(place);
    const number = Math.floor(Math.max(0, at) / pageSize) + 1;
    const posts = visible.slice((number - 1) * pageSize, number * pageSize);
    if (thread.deleted || posts.length === 0) throw new Error(`thread ${thread.id} has no page ${number} to show`);
    return { thread, number, posts, permalink: typeof place === 'number' || at < 0 ? null : place };
  }

  private show(page: Page, visit: Visit, client: Client = {}): void {
    if (!this.tapped) return;
    this.play(this.dialect.view(page, visit), visit, client);
    this.truth.events.push({ behavior: 'GTB', thread: page.thread.id, post: null });
    for (const post of page.posts) this.truth.shown(post);
  }

  private visit<Who extends Member | null>(member: Who, after = this.pace): Visit<Who> {
    this.time += after;
    return { member, base: `http://${this.host}${this.server.folder}`, time: this.time, furniture: this.furniture };
  }

  private play(steps: readonly Step[], { member }: Visit, { client, referrer, userAgent }: Client = {}): void {
    if (!this.tapped) return;
    const who = { client: client ?? member?.address, referrer, userAgent, session: member?.session };
    this.time = browse(this.capture, this.server, steps, { ...who, time: this.time });
  }
}
