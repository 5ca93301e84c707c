import { hash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { localShard, type ShardSet } from '#src/core/operation.js';
import { SharedCounters } from '#src/core/counters.js';
import type { Block, Content, Observation, Observed, Reader, View, Write } from '#src/forum/observation.js';
import { Archive, type ArchiveSettings } from '#src/archive/archive.js';
import { analysisCounts } from '#src/analysis/counts.js';
import { type Configuration, Analysis } from '#src/analysis/analysis.js';

export const HOST = 'forum.example';
export const MONDAY = Date.UTC(2026, 0, 5);

let made = 0;

function observed(time: number, site = HOST): Observed {
  made += 1;
  return { id: `seen-${made}`, site, time, requested: time - 1, rendered: null, threadUrl: null, postUrl: null };
}

export function contentOf(text: string, more: Partial<Content> = {}): Content {
  return { text, md5: hash('md5', text), quotes: [], links: [], attachments: [], code: [], fields: {}, ...more };
}

export function block(post: string, text: string, more: Partial<Block> = {}): Block {
  return {
    post,
    content: contentOf(text),
    author: `author${post}`,
    parent: null,
    posted: null,
    first: false,
    deleted: false,
    ...more,
  };
}

/** A view by the reader with this number. */
export function view(
  time: number,
  thread: string,
  who: number,
  more: Partial<Reader> & Partial<Pick<View, 'site' | 'blocks' | 'board' | 'boards' | 'audience'>> = {},
): View {
  const { site, blocks = [], boards, board = boards?.at(-1)?.id ?? null, audience, ...known } = more;
  const reader = { hash: (who * 2_654_435_761) % 2 ** 48, crawler: false, zone: null, referrer: null, ...known };
  const page = {
    thread,
    title: null,
    board,
    ...(boards && { boards }),
    ...(audience && { audience }),
    deleted: false,
    blocks,
  };
  return { kind: 'view', reader, ...page, ...observed(time, site) };
}

interface Said {
  site?: string;
  title?: string;
  board?: string;
  parent?: string;
  author?: string;
  content?: Partial<Content>;
}

export function write(
  behavior: Write['behavior'],
  time: number,
  thread: string,
  post: string,
  text: string,
  more: Said = {},
): Write {
  const { site, title = null, board = null, parent = null, author = `author${post}` } = more;
  const content = contentOf(text, more.content);
  const shown = block(post, text, { content, author, parent, first: behavior === 'ETB' ? null : behavior === 'PNTB' });
  return {
    kind: 'write',
    behavior,
    thread,
    post,
    board,
    title,
    parent,
    content,
    shown,
    ...observed(time, site),
  };
}

export function removal(time: number, thread: string, post: string | null, site?: string): Observation {
  return { kind: 'delete', thread, post, ...observed(time, site) };
}

export interface Analysed {
  archive: Archive;
  analysis: Analysis;
  shards: ShardSet;
  counters: SharedCounters<typeof analysisCounts>;
  logged: Record<string, unknown>[];
  apply: (observations: Observation[]) => Promise<void>;
  close: () => Promise<void>;
}

/** An archive with the analysis attached, as the daemon holds it. */
export async function analysed(
  dir: string,
  configuration: Configuration = {},
  store: ArchiveSettings = {},
): Promise<Analysed> {
  const archive = await Archive.open(dir, { create: true, ...store });
  const counters = new SharedCounters([analysisCounts]);
  const logged: Analysed['logged'] = [];
  const line = (fields: object, message: string): void => void logged.push({ ...fields, message });
  const analysis = await Analysis.attach(archive, {
    ...configuration,
    counters,
    newSalt: () => [1, 2],
    log: { info: line, warn: line, error: line },
  });
  return {
    archive,
    analysis,
    counters,
    logged,
    shards: { members: [localShard('local', { archive, analysis })], missing: [] },
    apply(observations) {
      archive.apply(
        observations.toSorted((a, b) => a.time - b.time),
        { id: 'generated' },
      );
      return archive.commit();
    },
    async close() {
      await analysis.close();
      await archive.close();
    },
  };
}

export interface Received {
  path: string;
  token: string | undefined;
  body: ReturnType<typeof JSON.parse>;
  status: number;
}

/**
 * A webhook on loopback. It answers with each of `statuses` in turn, where 0 cuts the connection, and then with 200, or
 * with 500 to a request that lacks its `token`.
 */
export async function receiver(t: TestContext, statuses: number[] = []) {
  const arrivals = new EventEmitter();
  const hook = {
    url: '',
    token: undefined as string | undefined,
    requests: [] as Received[],
    /** The first request that passes, once it has come. */
    received: async (passes: (request: Received) => boolean): Promise<Received> => {
      while (!hook.requests.some(passes)) await once(arrivals, 'request');
      return hook.requests.find(passes)!;
    },
  };
  const server = createServer((request, response) => {
    const token = request.headers.authorization;
    const answer = (body: unknown) => {
      const status = statuses.shift() ?? (token === (hook.token ?? token) ? 200 : 500);
      hook.requests.push({ path: request.url!, token, body, status });
      if (status) response.writeHead(status, { location: '/elsewhere', 'retry-after': '0.01' }).end();
      else response.destroy();
      arrivals.emit('request');
    };
    json(request).then(answer, () => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  hook.url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return hook;
}
