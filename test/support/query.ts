import { hash } from 'node:crypto';
import { join } from 'node:path';
import { collect, localShard, type Shard, type ShardSet } from '#src/core/operation.js';
import type { Block, Content, Observation } from '#src/forum/observation.js';
import { runQuery, type QueryOptions } from '#src/query/ask.js';
import type { QueryLimits } from '#src/query/limits.js';
import { QueryIndex } from '#src/query/query-index.js';
import { Archive, type ArchiveSettings } from '#src/archive/archive.js';
import { scratch } from './cli.js';

export type Said = Partial<Omit<Content, 'md5'>> & Partial<Omit<Block, 'content' | 'post'>>;

/** Makes observations a minute apart. */
export class Script {
  readonly observations: Observation[] = [];
  time = Date.UTC(2026, 0, 5, 9);
  site = 'forum.example';
  private serial = 0;

  private observed() {
    const time = (this.time += 60_000);
    return {
      id: `o${this.serial++}`,
      site: this.site,
      time,
      requested: time - 1,
      rendered: null,
      threadUrl: null,
      postUrl: null,
    };
  }

  private content({ text = '', quotes = [], links = [], attachments = [], code = [], fields = {} }: Said): Content {
    return { text, md5: hash('md5', text), quotes, links, attachments, code, fields };
  }

  block(post: string, said: Said): Block {
    const { author = null, parent = null, posted = null, first = null, deleted = false } = said;
    return { post, content: this.content(said), author, parent, posted, first, deleted };
  }

  /** With a null `post`, the response reveals no id. */
  write(
    behavior: 'PNTB' | 'RTB' | 'ETB',
    thread: string,
    post: string | null,
    said: Said,
    title: string | null = null,
  ) {
    const shown = post === null ? null : this.block(post, said);
    const parent = said.parent ?? null;
    this.observations.push({
      ...this.observed(),
      kind: 'write',
      behavior,
      thread,
      post,
      board: null,
      title,
      parent,
      content: this.content(said),
      shown,
    });
  }

  view(thread: string, blocks: Block[] = [], { title = null as string | null, board = null as string | null } = {}) {
    const reader = { hash: 1, crawler: false, zone: null, referrer: null };
    this.observations.push({ ...this.observed(), kind: 'view', reader, thread, title, board, deleted: false, blocks });
  }

  remove(thread: string, post: string | null, kind: 'delete' | 'restore' = 'delete') {
    this.observations.push({ ...this.observed(), kind, thread, post });
  }

  take() {
    return this.observations.splice(0);
  }
}

/** As a socket or a broker would carry it: parameters and rows go through JSON. */
function carried(part: Shard): Shard {
  const copy = <T>(value: T): T => JSON.parse(JSON.stringify(value));
  return {
    name: part.name,
    async *ask(operation, params, signal) {
      for await (const row of part.ask(operation, copy(params), signal)) yield copy(row);
    },
  };
}

export async function rowsOf(shards: ShardSet, text: string, options?: QueryOptions) {
  return collect((await runQuery(shards, text, options)).rows);
}

export type IndexedOptions = { dir?: string; limits?: Partial<QueryLimits>; policy?: ArchiveSettings['policy'] };

export async function openIndexed({ dir = join(scratch(), 'data'), limits, policy }: IndexedOptions = {}) {
  const archive = await Archive.open(dir, { create: true, policy });
  const index = QueryIndex.attach(archive, { limits });
  const part = carried(localShard(dir, { archive, index }));
  const shards: ShardSet = { members: [part], missing: [] };
  return {
    dir,
    archive,
    index,
    part,
    shards,
    apply: (observations: Observation[]) => archive.apply(observations, { id: 'test' }),
    rows: (text: string, options?: QueryOptions) => rowsOf(shards, text, options),
    /** The first column. */
    values: async (text: string, options?: QueryOptions) =>
      (await rowsOf(shards, text, options)).map(([value]) => value),
  };
}

/** The forum of the examples in docs/query.md. */
export function smallForum() {
  const script = new Script();
  const first = 'Where does the spare wheel go?';
  script.write('PNTB', '12', '55', { author: 'mira', text: first }, 'Spare wheel');
  const links = [{ href: 'https://www.example.org/manual', text: 'the manual' }];
  script.write('RTB', '12', '56', {
    author: 'tobias',
    text: 'Under the floor, see the manual',
    links,
    fields: { likes: 4 },
  });
  const quotes = [{ post: '56', author: 'tobias', text: 'Under the floor' }];
  script.write('RTB', '12', '57', {
    author: 'yuki',
    parent: '56',
    text: 'Under the floor\nWrong, idiot',
    quotes,
    fields: { likes: 0 },
  });
  script.write('ETB', '12', '57', {
    author: 'yuki',
    parent: '56',
    text: 'Under the floor\nNot in mine',
    quotes,
    fields: { likes: 0 },
  });
  script.write('RTB', '12', '58', {
    author: 'deals4u',
    text: 'Cheap Spare Wheels',
    links: [{ href: 'http://shop.example.org/w', text: 'Cheap' }],
  });
  script.remove('12', '58');
  script.time += 86_400_000;
  const attachments = [{ name: 'boot.jpg', href: '/file/3' }];
  script.write('PNTB', '13', '100', { author: 'lin', text: '请问备用轮胎放在哪里', attachments }, '备用轮胎');
  script.write('RTB', '13', '101', { author: 'mira', text: 'torque = 120', code: [{ text: 'torque = 120' }] });
  for (const thread of ['12', '12', '12', '13']) script.view(thread, [], { board: thread === '12' ? '2' : '5' });
  return script;
}
