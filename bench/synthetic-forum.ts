import { hash } from 'node:crypto';
import type { Block, Content, Observation, Observed, View, Write } from '#src/forum/observation.js';
import { Random } from '../captures/generator/random.js';

export const HOSTS = ['forum.example', 'talk.example', 'bbs.example'] as const;
const CHINESE_HOST = HOSTS[2];
export const START = Date.UTC(2026, 0, 5);
export const SPAN_MS = 30 * 86_400_000;

/** Each of these is in the same number of posts whatever the archive's size, and nowhere else. */
export const NEEDLES = {
  each: 20,
  author: 'halley',
  phrase: 'zeppelin wheel',
  chinese: '热气球',
  link: 'rare.example',
  field: 'poll',
};

const SYLLABLES = Array.from('bdfgklmnprstv').flatMap((consonant) => Array.from('aeiou', (vowel) => consonant + vowel));
const COMMON = 'the a to and of i it is in for that my on with you have this but not spare'.split(' ');
const VOCABULARY = 400_000;
const OPEN_THREADS = 200;
/** The other replies are first seen on a page, which makes an archive several times quicker to build. */
const WRITTEN_SHARE = 0.05;
const PAGE_POSTS = 20;
const ZONES = ['office', 'campus', null, null, null];
const REFERRERS = [null, null, 'search.example', 'social.example', 'news.example'];

function wordOf(rank: number): string {
  let word = '';
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length]!;
  return COMMON[rank - 1] ?? word;
}

interface Thread {
  readonly site: string;
  readonly id: string;
  readonly title: string;
  readonly board: string;
  last: Block | undefined;
  /** Posts that no page has shown yet. */
  readonly unseen: Block[];
}

/** A month of three forums, one of them Chinese, with words and authors after Zipf's law. */
class SyntheticForum {
  private readonly random = new Random(7);
  private readonly open: Thread[] = [];
  private time = START;
  private serial = 0;
  private threads = 0;

  constructor(private readonly posts: number) {}

  *observations(): Generator<Observation> {
    const { random } = this;
    const needleEvery = Math.max(5, Math.floor(this.posts / NEEDLES.each));
    for (let n = 0; n < this.posts; n++) {
      const even = (n / this.posts) * SPAN_MS;
      // Busier by day than by night.
      this.time = Math.max(
        this.time,
        START + Math.floor(even + 8_000_000 * Math.sin((even / 86_400_000) * 2 * Math.PI)),
      );
      const needle = n % needleEvery;
      const thread = yield* this.thread();
      const quoted = random.chance(0.2) ? thread.last : undefined;
      let block: Block = {
        post: String(n + 1),
        content: this.content(thread, quoted, needle),
        author: needle === 0 ? NEEDLES.author : `${wordOf(100 + this.zipf(50_000))}_`,
        parent: quoted?.post ?? null,
        posted: new Date(this.time).toISOString(),
        first: !thread.last,
        deleted: false,
      };
      thread.unseen.push(block);
      const written = !thread.last || random.chance(WRITTEN_SHARE);
      if (written) yield this.write(thread.last ? 'RTB' : 'PNTB', thread, block);
      if (written || thread.unseen.length === PAGE_POSTS) yield this.view(thread);
      while (written && random.chance(0.25)) {
        const text = `${block.content!.text.replace(/\s\S+$/, '')} ${this.text(thread, 3)}`;
        block = { ...block, content: { ...block.content!, text, md5: hash('md5', text) } };
        yield this.write('ETB', thread, block);
      }
      thread.last = block;
      if (written && !block.first && random.chance(0.2))
        yield { ...this.observed(thread), kind: 'delete', thread: thread.id, post: block.post };
      if (random.chance(0.1)) yield this.view(this.open[this.zipf(this.open.length) - 1]!);
    }
    for (const thread of this.open) yield this.view(thread);
  }

  private zipf(most: number): number {
    return Math.max(1, Math.floor((most + 1) ** this.random.next()));
  }

  private text({ site }: Pick<Thread, 'site'>, words: number): string {
    const parts = [];
    for (let i = 0; i < words; i++) {
      const rank = this.zipf(VOCABULARY);
      parts.push(
        site === CHINESE_HOST
          ? String.fromCharCode(0x4e00 + (rank % 3000), 0x4e00 + ((rank * 7) % 2999))
          : wordOf(rank),
      );
    }
    return parts.join(site === CHINESE_HOST ? '' : ' ');
  }

  /** The first few threads never close, and grow huge. */
  private *thread(): Generator<View, Thread> {
    const { random, open } = this;
    if (open.length > 0 && !random.chance(0.05))
      return open[random.chance(0.03) ? random.int(0, Math.min(2, open.length - 1)) : random.int(0, open.length - 1)]!;
    const site = HOSTS[Math.max(0, random.int(-5, 2))]!;
    const thread = {
      site,
      id: String(++this.threads),
      title: this.text({ site }, random.int(3, 8)),
      board: String(this.zipf(20)),
      last: undefined,
      unseen: [],
    };
    const place = open.length < OPEN_THREADS ? open.length : random.int(3, OPEN_THREADS - 1);
    if (open[place]) yield this.view(open[place]);
    open[place] = thread;
    return thread;
  }

  private content(thread: Thread, quoted: Block | undefined, needle: number): Content {
    const { random } = this;
    const some = <T>(chance: number, make: () => T): T[] => (random.chance(chance) ? [make()] : []);
    const quotes = quoted
      ? [
          {
            post: quoted.post,
            author: quoted.author,
            text: quoted.content!.text.split(' ').slice(-8).join(' ').slice(-80),
          },
        ]
      : [];
    const links = some(needle === 1 ? 1 : 0.1, () => ({
      href: `https://${needle === 1 ? NEEDLES.link : `${wordOf(100 + this.zipf(5000))}.example`}/${wordOf(this.zipf(VOCABULARY))}`,
      text: this.text(thread, 2),
    }));
    const code = some(0.02, () => ({ text: `${this.text(thread, 1)}(${random.int(0, 99)});` }));
    const planted = needle === 2 ? [NEEDLES.phrase] : needle === 3 ? [NEEDLES.chinese] : [];
    const own = this.text(thread, 5 + Math.floor(random.exponential(30)));
    const text = [...planted, ...[...quotes, ...links, ...code].map((part) => part.text), own].join('\n');
    return {
      text,
      md5: hash('md5', text),
      quotes,
      links,
      attachments: some(0.02, () => ({
        name: `${wordOf(this.zipf(5000))}.jpg`,
        href: `/file/${random.int(1, 99_999)}`,
      })),
      code,
      fields:
        needle === 4
          ? { [NEEDLES.field]: { votes: random.int(0, 50) } }
          : thread.site === HOSTS[1]
            ? { likes: this.zipf(100) - 1 }
            : {},
    };
  }

  private observed({ site }: Thread): Observed {
    const time = (this.time += 2);
    const [threadUrl, postUrl] = [`//${site}/thread/{id}`, `//${site}/post/{id}`];
    return { id: (this.serial++).toString(36), site, time, requested: time - 1, rendered: null, threadUrl, postUrl };
  }

  private write(behavior: Write['behavior'], thread: Thread, block: Block): Write {
    const { post, parent } = block;
    const title = block.first ? thread.title : null;
    return Object.assign(this.observed(thread), {
      kind: 'write' as const,
      behavior,
      thread: thread.id,
      post,
      board: thread.board,
      title,
      parent,
      content: block.content!,
      shown: block,
    });
  }

  private view(thread: Thread): View {
    const { random } = this;
    const reader = {
      hash: Math.floor(new Random(this.zipf(200_000)).next() * 2 ** 32) * 2 ** 16 + 1,
      crawler: random.chance(0.05),
      zone: random.pick(ZONES),
      referrer: random.chance(0.5) ? thread.site : random.pick(REFERRERS),
    };
    return Object.assign(this.observed(thread), {
      kind: 'view' as const,
      reader,
      thread: thread.id,
      title: thread.title,
      board: thread.board,
      deleted: false,
      blocks: thread.unseen.splice(0),
    });
  }
}

/** Always the same for one number of posts. */
export const syntheticObservations = (posts: number): Generator<Observation> =>
  new SyntheticForum(posts).observations();
