// Most forums' search needs a keyword, and then no order of asking gives every post a known chance. Their posts have
// numbers, though, and ids drawn at random are a simple random sample.
import { ThreadtapError } from '../core/errors.js';
import { DAY } from '../core/time.js';
import type { Exchange } from '../http/exchange.js';
import type { Rules } from '../rules/format.js';
import { ForumUrls } from '../rules/urls.js';
import { Trial } from '../ruletools/trial.js';
import type { FetchedPage, Protocol } from './client.js';
import { between, type Random, wilson } from './numbers.js';
import type { Drawn, Hit, SearchForm, SearchResult } from './search.js';

const NO_POSTS: SearchResult = { hits: [], total: null, capped: false, options: {} };
/** The highest id is taken as found after this many misses in a row, among ids up to half as high again. */
const MISSES = 20;
/** Ids are drawn up to this far above the highest that was found. */
const MARGIN = 1.15;
/** After this many queries, a post that was there is asked for again, to tell a block from a run of missing ids. */
const CHECK_EVERY = 100;

/** The forum stopped showing its posts, so the answers so far cannot be trusted. */
export class SamplerBlocked extends ThreadtapError {}

function exchangeOf({ url, headers, bytes }: FetchedPage): Exchange {
  const path = url.pathname + url.search;
  const time = Date.now();
  const request = { time, method: 'GET', target: path, path, host: url.host, hostname: url.hostname };
  return {
    request: { ...request, header: () => undefined, clientAddress: () => '127.0.0.1' },
    requestBody: { length: 0, decode: () => null },
    response: { time, status: 200, header: (name) => headers.get(name) ?? undefined },
    responseBody: { length: bytes.length, decode: () => bytes },
    time,
    identity: () => path,
  };
}

/** Asks for a post by its permalink, and reads the page as the sensor would. */
export function permalinkProtocol(rules: Rules): Protocol {
  const permalink = new ForumUrls(rules).canonical('post');
  if (permalink === null || rules.ids === 'words')
    throw new ThreadtapError(
      'BAD_RULES',
      `the rules for ${rules.name} give no address for a post by its number ("urls.post")`,
    );
  const trial = new Trial(rules);
  return {
    refused: NO_POSTS,
    request: ({ terms }, folder) => ({ url: new URL(permalink.replaceAll('{id}', terms!.id!), folder), form: null }),
    read(page) {
      const view = trial.observe(exchangeOf(page)).find((observation) => observation.kind === 'view');
      if (!view) return NO_POSTS;
      const { thread, board, boards } = view;
      const shown = view.blocks.filter(({ content, deleted }) => content !== null && !deleted);
      const hits = shown.map(({ post, posted }): Hit => {
        const day = posted === null ? null : Math.floor(Date.parse(posted) / DAY);
        return { id: post, terms: {}, numbers: {}, thread, board, boardName: boards?.at(-1)?.name ?? null, day };
      });
      return { ...NO_POSTS, hits };
    },
  };
}

class IdSampler {
  /** The highest id on any page so far. */
  highest = 0;
  /** What each id that was asked for turned out to be. */
  private readonly asked = new Map<number, Hit | null>();
  /** The other posts on the pages need no query of their own. */
  private readonly shown = new Map<number, Hit>();

  constructor(private readonly search: SearchForm) {}

  get fetched(): number {
    return this.shown.size;
  }

  async post(id: number): Promise<Hit | null> {
    if (!this.shown.has(id) && !this.asked.has(id)) {
      this.asked.set(id, await this.ask(id));
      if (this.asked.size % CHECK_EVERY === 0 && this.search.left > 1) await this.checkAccess();
    }
    return this.shown.get(id) ?? null;
  }

  async checkAccess(): Promise<void> {
    // Two posts, since one may have been deleted meanwhile.
    const known = [...this.asked].filter(([, hit]) => hit !== null).map(([id]) => id);
    for (const id of [known[0], known.at(-1)])
      if (id === undefined || this.search.left === 0 || (await this.ask(id))) return;
    throw new SamplerBlocked(
      'NETWORK',
      'the forum has stopped showing posts that it showed before: try a lower --rate',
    );
  }

  private async ask(id: number): Promise<Hit | null> {
    const { hits } = await this.search.ask({ terms: { id: String(id) } });
    for (const hit of hits.filter((one) => /^\d{1,15}$/.test(one.id))) {
      this.shown.set(Number(hit.id), hit);
      this.highest = Math.max(this.highest, Number(hit.id));
    }
    return hits.find((hit) => hit.id === String(id)) ?? null;
  }
}

/** `known` is an id that the forum has given out, as high as the caller knows one. */
export async function sampleIds(search: SearchForm, random: Random, known: number): Promise<Drawn> {
  const sampler = new IdSampler(search);
  const reserve = Math.ceil(search.left / 2);
  const top = (): number => Math.max(known, sampler.highest);
  let misses = 0;
  while (misses < MISSES && search.left > reserve) {
    const before = top();
    await sampler.post(between(random, before + 1, Math.ceil(before * 1.5) + MISSES));
    misses = top() > before ? 0 : misses + 1;
  }

  const last = Math.ceil(top() * MARGIN) + MISSES;
  const drawn = new Set<number>();
  const sample: Hit[] = [];
  // The number of draws is fixed beforehand: stopping at the budget would favour the ids that cost no query.
  const affordable = Math.floor((search.left - 2) / (1 + 2 / CHECK_EVERY));
  while (drawn.size < Math.min(last, affordable)) {
    const id = between(random, 1, last);
    if (drawn.has(id)) continue;
    drawn.add(id);
    const hit = await sampler.post(id);
    if (hit) sample.push(hit);
  }
  await sampler.checkAccess();

  const isBounded = misses === MISSES && sampler.highest < last - MISSES / 2;
  const density = sample.length / drawn.size;
  const { low, high } = drawn.size === last ? { low: density, high: density } : wilson(density, drawn.size);
  const posts = (share: number): number => Math.max(sample.length, Math.round(share * last));
  return {
    sample,
    weighted: sample.map((hit, cluster) => ({ hit, weight: last / drawn.size, cluster })),
    fetched: sampler.fetched,
    size: { value: posts(density), low: posts(low), high: isBounded ? posts(high) : null },
    notes: [`This covers the posts that a guest is shown, with ids up to ${last.toLocaleString('en')}.`],
    isFair: isBounded,
  };
}
