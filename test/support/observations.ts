import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Level } from 'level';
import { collect, localShard } from '#src/core/operation.js';
import type {
  Block,
  Concealment,
  Content,
  Observation,
  Purge,
  Removal,
  Rename,
  View,
  Write,
} from '#src/forum/observation.js';
import { Archive, type OpenOptions } from '#src/archive/archive.js';
import { exportPosts, verify } from '#src/archive/operations.js';
import { inflated } from '#src/archive/format/codecs.js';
import type { ObservationSource } from '#src/archive/format/records.js';
import { POSTS } from '#src/archive/format/post-table.js';
import { scratch } from './cli.js';

export const SITE = 'forum.example';
export const START = Date.UTC(2026, 0, 5, 9);
export const SOURCE = { id: 'test' };

const CHECKSUM_BYTES = 4;

export const md5 = (text: string) => createHash('md5').update(text).digest('hex');

export function content(text: string, more: Partial<Content> = {}): Content {
  return { text, md5: md5(text), quotes: [], links: [], attachments: [], code: [], fields: {}, ...more };
}

export function block(post: string, text: string | Content | null, more: Partial<Block> = {}): Block {
  const shown = typeof text === 'string' ? content(text) : text;
  return { post, content: shown, author: 'mira', parent: null, posted: null, first: false, deleted: false, ...more };
}

/** Makes observations, each a second after the last unless told otherwise. The server's clock is an hour ahead. */
export class Script {
  time = START;
  private count = 0;

  wait(milliseconds: number) {
    this.time += milliseconds;
  }

  view(thread: string, blocks: Block[], more: Partial<View> = {}): View {
    const reader = { hash: 1, crawler: false, zone: null, referrer: null };
    return {
      ...this.next(),
      kind: 'view',
      audience: 'member',
      reader,
      thread,
      title: null,
      board: null,
      deleted: false,
      blocks,
      ...more,
    };
  }

  start(thread: string | null, post: string | null, text: string | Content, more: Partial<Write> = {}) {
    return this.write('PNTB', thread, post, text, more);
  }

  reply(thread: string | null, post: string | null, text: string | Content, more: Partial<Write> = {}) {
    return this.write('RTB', thread, post, text, more);
  }

  edit(thread: string | null, post: string | null, text: string | Content, more: Partial<Write> = {}) {
    return this.write('ETB', thread, post, text, more);
  }

  delete(thread: string | null, post: string | null, more: Partial<Removal> = {}): Removal {
    return { ...this.next(), kind: 'delete', thread, post, ...more };
  }

  rename(thread: string, title: string, more: Partial<Rename> = {}): Rename {
    return { ...this.next(), kind: 'rename', thread, post: null, title, ...more };
  }

  purge(authorId: string, more: Partial<Purge> = {}): Purge {
    return { ...this.next(), kind: 'purge', authorId, ...more };
  }

  conceal(thread: string): Concealment {
    return { ...this.next(), kind: 'conceal', thread };
  }

  /** The same page, delivered now to a guest from a cache. */
  cached(view: View): View {
    return { ...view, ...this.next(), audience: 'guest', rendered: view.rendered };
  }

  private write(
    behavior: Write['behavior'],
    thread: string | null,
    post: string | null,
    text: string | Content,
    more: Partial<Write>,
  ): Write {
    const sent = typeof text === 'string' ? content(text) : text;
    return {
      ...this.next(),
      kind: 'write',
      behavior,
      thread,
      post,
      board: null,
      title: null,
      parent: null,
      content: sent,
      shown: null,
      ...more,
    };
  }

  private next() {
    this.time += 1000;
    return {
      id: `exchange ${++this.count}`,
      site: SITE,
      time: this.time,
      requested: this.time - 100,
      rendered: Math.floor(this.time / 1000) * 1000 + 3_600_000,
      threadUrl: `//${SITE}/viewtopic.php?t={id}`,
      postUrl: `//${SITE}/viewtopic.php?p={id}#p{id}`,
    };
  }
}

export const newArchive = (options: OpenOptions = {}) =>
  Archive.open(join(scratch(), 'data'), { create: true, ...options });

export const partOf = (archive: Archive) => localShard('test', { archive });

export const exported = (archive: Archive) => collect(partOf(archive).ask(exportPosts, {}));

export async function faultsOf(archive: Archive) {
  return (await collect(partOf(archive).ask(verify, {}))).flatMap((row) => ('fault' in row ? [row.fault] : []));
}

/** Applies the observations to a new archive, which must then be sound and unmoved by the same again. */
export async function outcome(
  observations: Observation[],
  options: OpenOptions = {},
  source: ObservationSource = SOURCE,
) {
  const archive = await newArchive(options);
  try {
    const events = archive.apply(observations, source);
    await archive.commit();
    const posts = await exported(archive);
    assert.deepEqual(await faultsOf(archive), []);
    assert.deepEqual(archive.apply(structuredClone(observations), { id: 'another tap' }), []);
    await archive.commit();
    assert.deepEqual(await exported(archive), posts);
    return {
      posts,
      /** Each post as its id and its texts. */
      texts: posts.map(({ post, versions }) => [post, ...versions.map(({ text }) => text)]),
      /** All but the views. */
      writes: events
        .filter(({ behavior }) => behavior !== 'GTB')
        .map(({ behavior, thread, post }) => [behavior, thread, post]),
      events,
    };
  } finally {
    await archive.close();
  }
}

/** Every key and value of a closed archive as LevelDB decodes it, and every file as it is. */
export async function everythingIn(dir: string): Promise<string> {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const parts = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
  for (const name of readdirSync(dir).filter((name) => name.startsWith('level-'))) {
    const db = new Level<string, Buffer>(join(dir, name), { valueEncoding: 'buffer' });
    for (const [key, stored] of await db.iterator().all()) {
      const value = stored.subarray(0, -CHECKSUM_BYTES);
      parts.push(key, key.startsWith(POSTS.prefix) ? inflated(value) : value.toString());
    }
    await db.close();
  }
  return parts.join('\n');
}

/** Closes the archive, which must be sound, and looks for `gone` and `kept` in every key, value and file. */
export async function assertGone(archive: Archive, gone: RegExp, kept: RegExp) {
  assert.deepEqual(await faultsOf(archive), []);
  await archive.close();
  const everything = await everythingIn(archive.dir);
  assert.equal(gone.exec(everything)?.[0], undefined);
  assert.match(everything, kept);
}
