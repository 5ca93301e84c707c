// Two small forums of no bundled engine. Each visit has its own ids, and says what a sensor should find.
import { html, NAMES, sentence, Traffic } from './traffic.js';

interface Post {
  id: number;
  thread: number;
  parent: number;
  author: string;
  text: string;
  hidden?: boolean;
}

abstract class Visit extends Traffic {
  /** As `DEED post`, in order. */
  readonly done: string[] = [];
  readonly posts: Post[] = [];
  protected texts = 0;

  constructor(protected next: number) {
    super();
    for (const name of NAMES)
      this.add({
        request: 'POST /login',
        form: { username: name, password: `${name}-secret` },
        headers: { location: '/' },
      });
  }

  protected create(thread: number, parent: number, author: string) {
    const post = { id: ++this.next, thread, parent, author, text: sentence(++this.texts) };
    this.posts.push(post);
    return post;
  }
}

/** Nested replies, one form for everything, a field named for each login, and a page for each single post. */
export class ThreadedVisit extends Visit {
  private article({ id, parent, author, text }: Post, prefix: string, inner = '') {
    const to = parent ? `<a class="to" href="#n${parent}">up</a>` : '';
    return `<article class="${prefix === 'n' ? 'note' : 'single'}" id="${prefix}${id}"><header><a class="by" href="?page=member&amp;who=${author}">${author}</a>${to}</header>
      <div class="words">${text}</div><form><input type="submit" name="n${id}_hide"></form>${inner}</article>`;
  }

  private tree(post: Post): string {
    const replies = this.posts.filter(({ parent, hidden }) => parent === post.id && !hidden);
    return this.article(post, 'n', replies.map((reply) => this.tree(reply)).join(''));
  }

  view({ thread }: Post, member?: string) {
    const head = `<link rel="canonical" href="/?page=thread&amp;id=${thread}">`;
    const body = this.tree(this.posts.find(({ id }) => id === thread)!);
    this.add({ request: `/?page=thread&id=${thread}`, member, response: html('Rain barrels', body, head) });
  }

  write(author: string, to: Post | null, back: string) {
    const post = this.create(to?.thread ?? this.next + 1, to?.id ?? 0, author);
    const subject = `${'abc'[NAMES.indexOf(author)]}1f0${'9e'.repeat(14)}`;
    const form = { page: 'post', back, id: post.parent, change: 0, [subject]: 'Rain barrels', text: post.text };
    this.add({ request: 'POST /', member: author, form, headers: { location: `/?page=note&id=${post.id}` } });
    const head = `<link rel="canonical" href="/?page=thread&amp;id=${post.thread}">`;
    this.add({
      request: `/?page=note&id=${post.id}`,
      member: author,
      response: html('Rain barrels', this.article(post, 's'), head),
    });
    this.view(post, author);
    this.done.push(`${to ? 'RTB' : 'PNTB'} ${post.id}`);
    return post;
  }

  edit(post: Post, location = `/?page=note&id=${post.id}`) {
    post.text = sentence(++this.texts);
    const form = { page: 'post', back: 'tree', id: post.id, change: 1, text: post.text };
    this.add({ request: 'POST /', member: post.author, form, headers: { location } });
    this.view(post, post.author);
    this.done.push(`ETB ${post.id}`);
  }

  hide(post: Post) {
    post.hidden = true;
    const form = { [`n${post.id}_hide`]: 'Hide', parent: post.parent };
    this.add({ request: 'POST /', member: 'mira', form, headers: { location: `/?page=thread&id=${post.thread}` } });
    this.view(post);
    this.done.push(`delete ${post.id}`);
  }

  tour() {
    const [one, two] = [this.write('mira', null, 'index'), this.write('tobias', null, 'index')];
    const [a, b] = [this.write('tobias', one, 'tree'), this.write('yuki', one, 'note')];
    const [deep, other] = [this.write('mira', a, 'note'), this.write('yuki', two, 'tree')];
    this.write('tobias', deep, 'tree');
    this.write('mira', other, 'tree');
    this.edit(a);
    this.hide(b);
    return this;
  }
}

/** A JSON application whose records are joined by id, and whose private threads travel like public ones. */
export class JoinedVisit extends Visit {
  private readonly privateThreads = new Set<number>();

  constructor(
    next: number,
    private readonly marksPrivate: boolean,
  ) {
    super(next);
  }

  private record = ({ id, thread, author, text, hidden }: Post) => ({
    id,
    room_id: thread,
    user: { type: 'users', id: 900 + NAMES.indexOf(author) },
    html: `<p>${text}</p>`,
    ...(hidden && { isHidden: true }),
  });

  view({ thread }: Post, member?: string) {
    const notes = this.posts.filter((post) => post.thread === thread && (!post.hidden || member)).map(this.record);
    const people = NAMES.map((name, at) => ({ type: 'users', id: 900 + at, name }));
    const mark = this.marksPrivate ? { isPrivate: this.privateThreads.has(thread) } : {};
    this.add({ request: `/api/rooms/${thread}`, member, response: { id: thread, ...mark, notes, people } });
  }

  start(author: string, recipient?: string) {
    const post = this.create(this.next + 300, 0, author);
    if (recipient) this.privateThreads.add(post.thread);
    this.add({
      request: 'POST /api/rooms',
      member: author,
      json: { text: post.text, to: recipient },
      response: { room: post.thread, note: post.id },
    });
    this.view(post, author);
    this.done.push(`PNTB ${post.id}`);
    return post;
  }

  reply(author: string, { thread }: Post) {
    const post = this.create(thread, 0, author);
    this.add({
      request: 'POST /api/notes',
      member: author,
      json: { text: post.text, room: thread },
      response: this.record(post),
    });
    this.view(post, author);
    this.done.push(`RTB ${post.id}`);
    return post;
  }

  setHidden(post: Post, isHidden: boolean) {
    post.hidden = isHidden;
    this.add({
      request: `PATCH /api/notes/${post.id}`,
      member: 'mira',
      json: { isHidden },
      response: this.record(post),
    });
    this.view(post);
    this.done.push(`${isHidden ? 'delete' : 'restore'} ${post.id}`);
  }

  tour() {
    const [one, two] = [this.start('mira'), this.start('tobias')];
    const [a, b] = [this.reply('yuki', one), this.reply('tobias', one)];
    this.reply('mira', two);
    this.reply('mira', one);
    this.setHidden(a, true);
    this.setHidden(b, true);
    this.setHidden(b, false);
    this.reply('yuki', this.start('mira', 'yuki'));
    return this;
  }
}
