import { createHash } from 'node:crypto';
import { localShard, type Shard } from '#src/core/operation.js';
import type { Block, Content, Observation } from '#src/forum/observation.js';
import { QueryIndex } from '#src/query/query-index.js';
import type { CoverageReport } from '#src/coverage/report.js';
import type { Health } from '#src/server/health.js';
import { type ServerOptions, startServer } from '#src/server/server.js';
import { Archive } from '#src/archive/archive.js';
import { Analysis } from '#src/analysis/analysis.js';
import { scratch } from './cli.js';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const START = Date.parse('2026-03-02T00:00:00Z');
/** The time so many hours after the start, in ISO 8601. */
export const hour = (hours: number) => new Date(START + hours * HOUR).toISOString();

export const MARKUP = '<script>window.pwned = 1</script><img src=x onerror="window.pwned = 1">';
export const TOKEN = 'correct-horse-battery-staple';

export function content(text: string, more: Partial<Content> = {}): Content {
  const md5 = createHash('md5').update(text).digest('hex');
  return { text, md5, quotes: [], links: [], attachments: [], code: [], fields: {}, ...more };
}

/** Writes down what a sensor would observe on one site. Times are hours after the start. */
export class Script {
  private readonly observations: Observation[] = [];
  private readonly titles = new Map<string, string>();
  private serial = 0;

  constructor(readonly site: string) {}

  add(observation: Observation) {
    this.observations.push(observation);
  }

  observed(hours: number) {
    const time = START + Math.round(hours * HOUR);
    const [threadUrl, postUrl] = [`//${this.site}/t/{id}`, `//${this.site}/p/{id}`];
    return {
      id: `${this.site} ${this.serial++}`,
      site: this.site,
      time,
      requested: time - 50,
      rendered: null,
      threadUrl,
      postUrl,
    };
  }

  private write(
    behavior: 'PNTB' | 'RTB' | 'ETB',
    hours: number,
    thread: string,
    post: string,
    author: string,
    text: string,
    parent: string | null = null,
    more?: Partial<Content>,
  ) {
    const written = content(text, more);
    const first = behavior === 'ETB' ? null : behavior === 'PNTB';
    const shown: Block = { post, content: written, author, parent, posted: null, first, deleted: false };
    const title = first ? this.titles.get(thread)! : null;
    this.observations.push({
      ...this.observed(hours),
      kind: 'write',
      behavior,
      thread,
      post,
      board: '2',
      title,
      parent,
      content: written,
      shown,
    });
  }

  start(
    hours: number,
    thread: string,
    post: string,
    author: string,
    title: string,
    text: string,
    more?: Partial<Content>,
  ) {
    this.titles.set(thread, title);
    this.write('PNTB', hours, thread, post, author, text, null, more);
  }

  reply(hours: number, thread: string, post: string, author: string, text: string, parent?: string) {
    this.write('RTB', hours, thread, post, author, text, parent);
  }

  edit(hours: number, thread: string, post: string, author: string, text: string) {
    this.write('ETB', hours, thread, post, author, text);
  }

  delete(hours: number, thread: string, post: string | null) {
    this.observations.push({ ...this.observed(hours), kind: 'delete', thread, post });
  }

  /** Each by another reader, evenly from one time to the other. */
  views(
    count: number,
    from: number,
    to: number,
    thread: string,
    referrer: string | null = null,
    zone: string | null = null,
    board = '2',
  ) {
    for (let view = 0; view < count; view++) {
      const observed = this.observed(from + ((to - from) * view) / count);
      const hash = createHash('md5').update(observed.id).digest().readUIntBE(0, 6);
      const reader = { hash, crawler: false, zone, referrer };
      const title = this.titles.get(thread) ?? null;
      this.observations.push({
        ...observed,
        kind: 'view',
        reader,
        thread,
        title,
        board,
        deleted: false,
        blocks: [],
      });
    }
  }

  /** What was written down since the last call, in order of time. */
  take() {
    return this.observations.splice(0).sort((a, b) => a.time - b.time);
  }
}

/** Two days, with the sensor down from hour 20 to 26, an edit war, a deletion, a burst and a post full of markup. */
export function cyclingForum() {
  const forum = new Script('cycling.example');
  forum.start(0, '1', '10', 'mira', 'Which tyres for winter?', 'Studded tyres are slow but safe on ice.');
  forum.reply(1, '1', '11', 'tobias', 'I ride on slicks all year.');
  forum.reply(2, '1', '12', 'yuki', 'Slicks on ice are madness.', '11');
  for (let version = 2; version <= 14; version++)
    forum.edit(2 + version / 4, '1', '12', 'yuki', `Slicks on ice are ${version % 2 === 0 ? 'brave' : 'madness'}.`);
  forum.reply(7, '1', '13', 'spammer', 'Cheap watches for sale.');
  forum.delete(8, '1', '13');
  forum.views(200, 0, 20, '1', forum.site);
  forum.views(220, 26, 48, '1', forum.site);

  const links = ['javascript:window.pwned=1', 'data:text/html,x', 'https://elsewhere.example/a', '../faq'];
  forum.start(27, '2', '20', `<b>eve</b>`, `Title ${MARKUP}`, `Hello ${MARKUP}`, {
    links: links.map((href) => ({ href, text: MARKUP })),
    attachments: [{ name: `${MARKUP}.png`, href: 'https://elsewhere.example/a.png' }],
  });
  forum.reply(27.5, '2', '21', '<b>eve</b>', 'Harmless at first.');
  forum.edit(28, '2', '21', '<b>eve</b>', `Harmless ${MARKUP} at first.`);
  forum.views(30, 28, 48, '2');

  forum.start(
    30,
    '3',
    '30',
    'ines',
    'Velora carbon fork recall',
    'Velora recalls its carbon fork after the steerer cracked.',
  );
  forum.start(
    31,
    '4',
    '40',
    'omar',
    'Velora fork recall: carbon steerer cracked',
    'My Velora carbon fork has a cracked steerer. Is there a recall?',
  );
  for (let post = 0; post < 60; post++)
    forum.reply(
      46 + post / 31,
      '3',
      String(300 + post),
      `rider${post % 9}`,
      `Refund number ${post} for a Velora fork.`,
    );
  forum.views(30, 30, 47, '3', forum.site);
  forum.views(40, 31, 48, '4', forum.site);
  forum.views(400, 47.5, 48, '3', 'news.example', 'campus');
  return forum;
}

export function teaForum() {
  const forum = new Script('tea.example');
  forum.start(0.5, '1', '1', '小林', '今年的龙井怎么样', '今年的龙井味道很好，价格也不贵。');
  forum.edit(29, '1', '1', '小林', '今年的龙井味道一般，价格也不贵。');
  forum.views(40, 1, 19, '1');
  forum.views(40, 27, 47, '1');
  return forum;
}

const share = (value: number) => ({
  size: { value: 5000, low: 4900, high: 5100 },
  share: { value, low: value - 0.04, high: value + 0.04 },
  sampled: 500,
  held: value * 500,
});

export const COVERAGE: CoverageReport = {
  version: 1,
  host: 'cycling.example',
  time: hour(48),
  method: 'strata',
  queries: 240,
  overall: share(0.62),
  boards: [
    { board: '2', name: `Workshop ${MARKUP}`, ...share(0.8) },
    { board: '3', name: null, ...share(0.3) },
  ],
  periods: [
    { period: '2025', ...share(0.4) },
    { period: '2026', ...share(0.9) },
  ],
  notes: ['The search form leaves out members-only boards.'],
};

/** A real archive with its analysis and indexes, holding what the scripts say. */
export async function openPart(name: string, ...scripts: Script[]) {
  const archive = await Archive.open(scratch(), { create: true });
  const watches = [{ name: 'safety', keywords: ['recall'], sites: [] }];
  const topics = await Analysis.attach(archive, { settings: { watches } });
  const index = QueryIndex.attach(archive);
  async function apply(...more: Script[]) {
    archive.apply(
      more.flatMap((script) => script.take()).sort((a, b) => a.time - b.time),
      { id: 'script' },
    );
    await archive.commit();
  }
  if (scripts.length > 0) {
    archive.watched(START, START + 20 * HOUR);
    archive.watched(START + 26 * HOUR, START + 48 * HOUR);
  }
  await apply(...scripts);
  async function close() {
    await topics.close();
    await archive.close();
  }
  return { ...localShard(name, { archive, analysis: topics, index }), apply, close };
}

export const CAPTURING: Health = {
  problem: null,
  verdict: {
    state: 'ok',
    problems: [],
    sites: [{ site: 'cycling.example', state: 'ok', reason: null, rules: 'phpbb' }],
  },
  started: hour(26),
  capture: {
    interfaces: [{ name: 'eth1', up: true, warning: null, packets: 812_345, dropped: 12 }],
    estimatedLoss: 0.0002,
    viewsShed: 0,
    unreadable: [{ reason: 'tls', help: 'The connection is encrypted.', count: 31 }],
    sites: [{ host: 'cycling.example', requests: 4000, threadPages: 900, pagesWithoutBlocks: 2, writes: 31 }],
  },
};

/** A server on a free port. Changing `state` changes what it reaches and reports. */
export async function serve(parts: Shard[], options: Partial<ServerOptions> = {}) {
  const state = { members: parts, missing: [] as string[], health: CAPTURING, logged: [] as string[] };
  const write = (fields: object, message: string) => void state.logged.push(`${message} ${JSON.stringify(fields)}`);
  const server = await startServer({
    listen: { host: '127.0.0.1', port: 0 },
    token: TOKEN,
    shards: async () => ({ members: state.members, missing: state.missing }),
    probes: {
      metrics: async () => 'threadtap_up 1\n',
      metricsType: 'text/plain; version=0.0.4',
      health: () => state.health,
    },
    log: { info: write, warn: write, error: write },
    ...options,
  });
  const api = (path: string, init?: RequestInit) =>
    fetch(`${server.url}api/v1${path}`, { ...init, headers: { Authorization: `Bearer ${TOKEN}` } });
  const json = async (path: string, init?: RequestInit) => (await api(path, init)).json();
  return { url: server.url, close: () => server.close(), state, api, json };
}
