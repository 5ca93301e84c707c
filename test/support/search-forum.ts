import { between, groups, seeded, sum } from '#src/coverage/numbers.js';
import {
  matches,
  type SearchResult,
  type Attribute,
  type Hit,
  type FormQuery,
  type SearchForm,
} from '#src/coverage/search.js';

export const FIRST_DAY = Date.UTC(2019, 0, 1) / 86_400_000;

export interface ForumShape {
  seed?: number;
  posts?: number;
  days?: number;
  boards?: number;
  /** The share of all posts that an import put on one day. */
  imported?: number;
}

/** Picks an index with a chance in proportion to its weight. */
function picker(weights: number[], random: () => number) {
  let running = 0;
  const ends = weights.map((weight) => (running += weight));
  return () => {
    const point = random() * running;
    let [low, high] = [0, ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle]! > point) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}

/** Posts, oldest first, of a forum that rose and fell, with busy and quiet days, threads, and words of their boards. */
export function makePosts({
  seed = 1,
  posts = 30_000,
  days = 1800,
  boards = 12,
  imported = 0,
}: ForumShape = {}): Hit[] {
  let state = Math.floor(seeded(seed)() * 2 ** 31) + 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const falling = (length: number) => Array.from({ length }, (_, rank) => 1 / (rank + 2));
  const activity = Array.from({ length: days }, (_, day) => (0.1 + Math.sin((day / days) * 2.6) ** 2) * 4 ** random());
  activity[days >> 2]! += (sum(activity, (each) => each) * imported) / (1 - imported);
  const [anyDay, anyBoard, anyWord] = [activity, falling(boards), falling(8000)].map((each) => picker(each, random));
  const threads = Array.from({ length: boards }, (_, board) => board);
  let lastThread = boards;
  return Array.from({ length: posts }, anyDay!)
    .sort((a, b) => a - b)
    .map((age, index) => {
      const board = anyBoard!();
      if (random() < 0.12) threads[board] = ++lastThread;
      const word = () => `w${(anyWord!() + (random() < 0.3 ? 97 * (board + 1) : 0)).toString(36)}x`;
      const words = [...new Set(Array.from({ length: between(random, 4, 12) }, word))];
      const day = FIRST_DAY + age;
      const place = { thread: String(threads[board]), board: String(board), boardName: `Board ${board}`, day };
      return { id: String(index + 1), terms: { words, board: [String(board)] }, numbers: { date: day }, ...place };
    });
}

export const WORDS = { kind: 'keyword', name: 'words', required: false, start: ['w0x'] } as const;
export const DATE = { kind: 'range', name: 'date', min: FIRST_DAY - 9000, max: FIRST_DAY + 4000, width: 3 } as const;
export const BOARD = { kind: 'category', name: 'board', values: [] } as const;

export interface EngineShape {
  k?: number;
  order?: 'newest' | 'oldest' | 'unrelated';
  cap?: number;
}

/** Answers queries over the posts, which must be oldest first. */
export function engineOver(posts: Hit[], { k = 10, order = 'newest', cap = Infinity }: EngineShape = {}) {
  const lists = groups(
    posts.flatMap((hit) => Object.values(hit.terms).flatMap((terms) => terms.map((term) => ({ term, hit })))),
    ({ term }) => term,
  );
  const having = new Map([...lists].map(([term, list]) => [term, list.map(({ hit }) => hit)]));
  const rank = (hit: Hit) => Math.imul(Number(hit.id) ** 2 % 1_000_003, 0x9e3779b1) >>> 0;
  const firstFrom = (list: Hit[], day: number) => {
    let [low, high] = [0, list.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (list[middle]!.day! < day) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const all = (query: FormQuery) => {
    const terms = Object.values(query.terms ?? {});
    const list = terms.map((term) => having.get(term) ?? []).reduce((a, b) => (b.length < a.length ? b : a), posts);
    const [from, to] = query.ranges?.date ?? [0, Infinity];
    const inRange = list.slice(firstFrom(list, from), firstFrom(list, to + 1));
    return terms.length > 1 ? inRange.filter((hit) => matches(hit, query)) : inRange;
  };
  const answer = (query: FormQuery): SearchResult => {
    const hits = all(query);
    if (order === 'newest') hits.reverse();
    if (order === 'unrelated') hits.sort((a, b) => rank(a) - rank(b));
    const offset = query.page?.offset ?? 0;
    const total = Math.min(hits.length, cap);
    return { hits: hits.slice(offset, Math.min(offset + k, cap)), total, capped: hits.length > cap, options: {} };
  };
  return { all, answer };
}

/** A search with no HTTP in between. It throws when asked beyond its budget. */
export function searchOver(
  engine: ReturnType<typeof engineOver>,
  budget: number,
  { attributes = [WORDS, DATE, BOARD] as readonly Attribute[], paged = false } = {},
): SearchForm & { sent: FormQuery[] } {
  const sent: FormQuery[] = [];
  return {
    sent,
    shape: { attributes, paged, reportsTotals: true },
    get left() {
      return budget - sent.length;
    },
    ask(query) {
      if (sent.push(query) > budget) throw new Error('over budget');
      return Promise.resolve(engine.answer(query));
    },
  };
}

/** The paper's measure of bias, over random queries that each hold at least `least` of the posts. */
export function biasOf(sample: readonly Hit[], posts: Hit[], least = 0.03) {
  const random = seeded('tests');
  const [whole, part] = [posts, sample.toSorted((a, b) => a.day! - b.day!)].map((each) => engineOver(each));
  const errors: number[] = [];
  while (errors.length < 200) {
    const like = posts[between(random, 0, posts.length - 1)]!;
    const shards = Math.ceil((posts.at(-1)!.day! - posts[0]!.day!) / 8);
    const from = like.day! - between(random, 0, shards);
    const terms = {
      ...(random() < 0.4 && { words: like.terms.words![0]! }),
      ...(random() < 0.4 && { board: like.board! }),
    };
    const query: FormQuery = { terms, ...(random() < 0.5 && { ranges: { date: [from, from + shards] } }) };
    const hits = whole!.all(query).length;
    if (hits < posts.length * least || hits === posts.length) continue;
    errors.push((hits * sample.length) / ((part!.all(query).length || 0.5) * posts.length) - 1);
  }
  return Math.sqrt(sum(errors, (error) => error ** 2) / errors.length);
}
