/** A forum's readers, with crowds and waves of scrapers planted among them. Each request is judged by its headers. */
import { DAY, HOUR, MINUTE, periodOf } from '#src/core/time.js';
import type { Observation } from '#src/forum/observation.js';
import { Readers } from '#src/forum/readers.js';
import type { RequestHead } from '#src/http/exchange.js';
import { type Agent, anyBrowser, chrome, script, WINDOWS } from '../captures/generator/agents.js';
import { Random } from '../captures/generator/random.js';
import { analysed, HOST, MONDAY, view } from '../test/support/analysis.js';

export interface ScraperPlan {
  seed: number;
  /** Half of them are crowds, and half scrapers. Each has a forum to itself. */
  waves: number;
  disguisedCrawlers: boolean;
}

export interface Outcome {
  kind: string;
  isScraper: boolean;
  /** It is not aimed at one thread. */
  isSpread: boolean;
  views: number;
  /** The alerts that it raised, and how many of its views were counted as crawlers'. */
  burst: boolean;
  crawl: boolean;
  crawlerViews: number;
}

/** What a browser adds on HTTPS. */
function secure(agent: Agent): Agent {
  const version = /Chrome\/(\d+)/.exec(agent['User-Agent']!)?.[1];
  const hints = version && { 'Sec-CH-UA': `"Chromium";v="${version}", "Not_A Brand";v="24"` };
  return { ...agent, 'Sec-Fetch-Mode': 'navigate', ...hints };
}

const nameOf = (random: Random): string => anyBrowser(random)['User-Agent']!;
const always = (agent: Agent) => (): Agent => agent;
const ENGLISH = { 'Accept-Language': 'en-US,en;q=0.9' };

/** Each gives one wave's maker of headers. */
const SCRAPERS: Record<string, (random: Random) => () => Agent> = {
  "an HTTP library in one browser's name": (random) => always(script(nameOf(random))),
  'an HTTP library that rotates names': (random) => () => script(nameOf(random)),
  'copied headers, rotating names': (random) => () => ({
    ...chrome(WINDOWS, 131),
    ...ENGLISH,
    'User-Agent': nameOf(random),
  }),
  'a real browser that rotates names': (random) => () => ({
    ...secure(chrome(WINDOWS, 131)),
    ...ENGLISH,
    'User-Agent': nameOf(random),
  }),
  "one browser's exact headers": (random) => always(secure(anyBrowser(random))),
  'the same, with a forged search referrer': (random) =>
    always({ ...secure(anyBrowser(random)), Referer: 'https://www.google.com/' }),
};

/** By their headers these are a crowd. One that is aimed at a single thread is made exactly as a chat app's crowd is. */
const PERFECT_SCRAPERS: typeof SCRAPERS = {
  'exact headers of many browsers': (random) => () => secure(anyBrowser(random)),
};

const NEWSLETTER = 'a newsletter with 3 to 8 links, with no referrer or cookie';
const AMID_CRAWL = 'a link in a chat app, during a crawl by many browsers';

const CROWDS: typeof SCRAPERS = {
  'a link on another site': (random) => () => ({ ...secure(anyBrowser(random)), Referer: 'https://news.example/' }),
  'a link in a chat app, with no referrer or cookie': (random) => () => secure(anyBrowser(random)),
  'a search engine': (random) => () => ({ ...secure(anyBrowser(random)), Referer: 'https://www.google.com/' }),
  [NEWSLETTER]: (random) => () => secure(anyBrowser(random)),
  [AMID_CRAWL]: (random) => () => secure(anyBrowser(random)),
};

export const isPerfect = ({ kind }: Outcome): boolean => kind in PERFECT_SCRAPERS;

/** As nginx passes a request on from behind its TLS. */
function requestOf(headers: Agent, address: string): RequestHead {
  const byName = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const line = { time: 0, method: 'GET', target: '/', path: '/', host: HOST, hostname: HOST };
  return { ...line, header: (name) => byName.get(name), scheme: () => 'https', clientAddress: () => address };
}

const [THREADS, LEARNING] = [30, 3 * HOUR];

export async function simulateScrapers(plan: ScraperPlan, dir: string): Promise<Outcome[]> {
  const random = new Random(plan.seed);
  const readers = new Readers(Buffer.alloc(16), {});
  const forum = await analysed(dir, { settings: { disguisedCrawlers: plan.disguisedCrawlers } });
  const outcomes: Outcome[] = [];
  for (let wave = 0; wave < plan.waves; wave += 1) {
    const [site, begin] = [`forum${wave}.example`, MONDAY + wave * DAY];
    const isScraper = wave % 2 === 0;
    const kinds = Object.entries(isScraper ? { ...SCRAPERS, ...PERFECT_SCRAPERS } : CROWDS);
    const [kind, make] = kinds[(wave >> 1) % kinds.length]!;
    const seen: Observation[] = [];
    const visit = (time: number, thread: number, headers: Agent): void => {
      const reader = readers.of(requestOf(headers, random.hex(8)), site, (host) => host === site);
      seen.push({ ...view(time, String(thread), 0, { site }), reader });
    };
    const anyThread = (): number => Math.floor(random.next() ** 2 * THREADS);
    const between = (least: number, most: number): number => least * (most / least) ** random.next();

    // From 20 to 400 views an hour, of which six in ten are by people who have been before.
    const [perHour, start, length] = [between(20, 400), begin + LEARNING, between(0.2, 30) * MINUTE];
    for (let time = begin; time < start + length; time += random.exponential(HOUR / perHour)) {
      const returning = random.chance(0.6) && { Cookie: 'sid=1', Referer: `https://${site}/` };
      visit(time, anyThread(), { ...secure(anyBrowser(random)), ...returning });
    }
    const [views, headers] = [Math.round(between(30, 600)), make(random)];
    const target = isScraper && random.chance(0.5) ? null : anyThread();
    const links = kind === NEWSLETTER ? Array.from({ length: random.int(3, 8) }, anyThread) : null;
    for (let made = 0; made < views; made += 1)
      visit(start + random.next() * length, links ? random.pick(links) : (target ?? anyThread()), headers());
    if (kind === AMID_CRAWL)
      for (let left = between(30, 600); left > 0; left -= 1)
        visit(start + random.next() * length, anyThread(), headers());

    const before = forum.counters.get('crawler_views');
    await forum.apply(seen);
    const alerts = await forum.analysis.alerts.list(periodOf({ from: start }), { host: site }, Infinity);
    const bursts = alerts.filter((alert) => alert.kind === 'burst');
    outcomes.push({
      kind,
      isScraper,
      isSpread: target === null || links !== null,
      views,
      burst: bursts.some(({ thread }) => kind !== AMID_CRAWL || thread === String(target)),
      crawl: alerts.some((alert) => alert.kind === 'crawl'),
      crawlerViews: forum.counters.get('crawler_views') - before,
    });
  }
  await forum.close();
  return outcomes;
}
