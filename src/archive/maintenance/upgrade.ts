// Converts the archive's tables from format 1. Versions, erasure marks and the memory of applied
// traffic have not changed, so they are copied as they are. Posts and threads keep their numbers.
import type { Content } from '../../forum/observation.js';
import { jsonCodec, numberAt, numberKey, type ReadTable, type Tables } from '../../kv/table.js';
import type { Upgrade, UpgradeTarget } from '../../kv/upgrade.js';
import { blankPost, blankThread } from '../format/blanks.js';
import { inflated } from '../format/codecs.js';
import { addHash, CONTENT_HASHES } from '../format/content-index.js';
import { POST_IDS } from '../format/id-index.js';
import { getPost, POSTS, setPost } from '../format/post-table.js';
import {
  type Post,
  READERS,
  type Stamp,
  type StateChange,
  type Stored,
  type Thread,
  type VersionHead,
} from '../format/records.js';
import * as schema from '../format/schema.js';
import { PENDING_WRITES, type PendingWrite } from '../ingest/pending-writes.js';
import { Reads } from '../read/reads.js';
import { Indexes } from '../write/indexes.js';

interface OldState {
  readonly placed: Stamp | null;
  readonly stated: Stamp | null;
}

type Common = 'number' | 'site' | 'thread' | 'deleted' | 'seen' | 'url';
type OldPost = OldState &
  Pick<Post, Common | 'post' | 'parent' | 'author' | 'posted' | 'created' | 'versions' | 'sent' | 'opening'> & {
    readonly reverts: number;
    readonly retouched: boolean;
    readonly latest: (Omit<VersionHead, 'readers'> & { content: Content }) | null;
  };
type OldThread = OldState &
  Pick<Thread, Common | 'title' | 'board' | 'opener' | 'views' | 'posts' | 'replies' | 'active'> & {
    readonly titled: Stamp | null;
  };
type OldJoins = Stamp & { readonly waiting: PendingWrite[]; readonly highest: number | null };

const STATE_KINDS = ['delete', 'restore', 'move'] as const;
const COMMIT_CHANGES = 5000;

function oldTable<Value>(old: Tables, { prefix }: { prefix: string }): ReadTable<Value> {
  return old.table({
    prefix,
    codec: { ...jsonCodec<Value>(), decode: (bytes) => JSON.parse(inflated(bytes)) as Value },
  });
}

export const upgrade: Upgrade = {
  // `sd` listed threads that the policy had yet to reach. The whole archive is held against the policy instead.
  replaces: [
    POSTS,
    POST_IDS,
    CONTENT_HASHES,
    schema.THREADS,
    schema.MEMBERS,
    schema.URL_HASHES,
    schema.AGES,
    schema.CHANGES,
    PENDING_WRITES,
    { prefix: 'sd' },
  ].map(({ prefix }) => prefix),

  async convert(old, next) {
    const meta = next.table(schema.META).get('');
    if (!meta) return;
    next.table(schema.META).put('', { ...meta, enforced: '' });
    for (const step of [
      convertThreads,
      convertPosts,
      convertHashes,
      convertPendingWrites,
      convertChanges,
      closeTimelines,
    ])
      for await (const _ of step(old, next, new Indexes(next))) if (next.changes > COMMIT_CHANGES) await next.commit();
  },
};

/** Each step yields after a record, so that its caller can commit. */
type Steps = AsyncGenerator<void>;

async function* convertThreads(old: Tables, next: UpgradeTarget, indexes: Indexes): Steps {
  for await (const [key, stored] of oldTable<OldThread>(old, schema.THREADS).range()) {
    const { placed, stated, titled, ...same } = stored;
    const { number, site, seen, title } = same;
    const titles =
      title === null
        ? []
        : [{ time: Math.max(seen, titled?.time ?? 0), title, sent: null, actor: null, readers: READERS.UNKNOWN }];
    const thread = {
      ...blankThread(number, site, seen, same.thread),
      ...same,
      titles,
      placeSetAt: placed,
      deletedSetAt: stated,
      titleSetAt: titled,
    };
    next.table(schema.THREADS).put(key, thread);
    yield indexes.replaceThread(null, thread);
  }
}

async function* convertPosts(old: Tables, next: UpgradeTarget, indexes: Indexes): Steps {
  const threads = next.table(schema.THREADS);
  for await (const [, stored] of oldTable<OldPost>(old, POSTS).range()) {
    const { placed, stated, latest, reverts: _, retouched: __, ...same } = stored;
    const { number, site, seen, thread: id } = same;
    const thread = id === null ? undefined : threads.get(schema.siteKey(site, id));
    const post = {
      ...blankPost(number, site, seen),
      ...same,
      threadNumber: thread?.number ?? null,
      placeSetAt: placed,
      deletedSetAt: stated,
      latest: latest && { ...latest, readers: 0, source: null, editor: null },
    };
    setPost(next.table(POSTS), number, post);
    if (thread) threads.put(schema.threadKey(thread), { ...thread, lastPost: number });
    yield indexes.replacePost(null, post);
  }
}

/** A key was 12 characters of the hash in base 64 and a post's number, and its value a count of versions. */
async function* convertHashes(old: Tables, next: UpgradeTarget): Steps {
  for await (const [key, count] of oldTable<number>(old, CONTENT_HASHES).range()) {
    const md5 = Buffer.from(key.slice(0, 12), 'base64url').toString('hex');
    for (let added = 0; added < count; added += 1) yield addHash(next.table(CONTENT_HASHES), md5, numberAt(key, 12));
  }
}

async function* convertPendingWrites(old: Tables, next: UpgradeTarget): Steps {
  for await (const [key, { waiting, highest: id, time, rendered }] of oldTable<OldJoins>(old, PENDING_WRITES).range()) {
    if (waiting.length > 0) next.table(PENDING_WRITES).put(key, waiting);
    if (id === null) continue;
    const highest = { id, time, rendered };
    const thread = next.table(schema.THREADS).get(key);
    const site = key.endsWith('\0') ? next.table(schema.SITES).get(key.slice(0, -1)) : undefined;
    if (thread) next.table(schema.THREADS).put(key, { ...thread, highest });
    yield site && next.table(schema.SITES).put(site.site, { ...site, highest });
  }
}

function stateChange(kind: StateChange['kind'], time: number, { deletedSetAt }: Stored, found: boolean): StateChange {
  // A request's stamp is the time of its change, and a page's is earlier.
  const evidence = kind !== 'move' && !found && Math.floor(deletedSetAt?.time ?? -1) === time ? 'write' : 'page';
  return { kind, time, evidence, actor: null, reason: null, unproven: false, from: null, to: null, found };
}

function saveTimeline(next: UpgradeTarget, owner: Post | Thread, timeline: StateChange[]): void {
  if ('opener' in owner) next.table(schema.THREADS).put(schema.threadKey(owner), { ...owner, timeline });
  else setPost(next.table(POSTS), owner.number, { ...owner, timeline });
}

/**
 * Format 1 had deletions, restorations and moves only in the list of changes, which kept those of removed posts
 * too.
 */
async function* convertChanges(old: Tables, next: UpgradeTarget): Steps {
  for await (const [key, whole] of oldTable<{ site: string; thread: string } | 0>(old, schema.CHANGES).range()) {
    const list = numberAt(key);
    const at = numberKey(list).length;
    const time = numberAt(key, at + 1);
    const owner = whole
      ? next.table(schema.THREADS).get(schema.siteKey(whole.site, whole.thread))
      : getPost(next.table(POSTS), numberAt(key, at + 1 + numberKey(time).length));
    if (!owner || !key.endsWith(schema.changeSuffix(time, owner))) continue;
    next.table(schema.CHANGES).put(key, true);
    const kind = STATE_KINDS.find((name) => name.startsWith(key.charAt(at)));
    // List 0 repeats the sites' own lists.
    if (kind && list > 0)
      saveTimeline(
        next,
        owner,
        [...owner.timeline, stateChange(kind, time, owner, false)].sort((a, b) => a.time - b.time),
      );
    yield;
  }
}

/** What was deleted when it was first seen, or longer ago than retention kept the list, gets an entry that says so. */
async function* closeTimelines(_: Tables, next: UpgradeTarget): Steps {
  await next.commit();
  const reads = new Reads(next, true);
  for (const owners of [reads.posts(), reads.threads()]) {
    for await (const owner of owners) {
      const { timeline, deleted, deletedSetAt, seen } = owner;
      if ((timeline.findLast(({ kind }) => kind !== 'move')?.kind === 'delete') === deleted) continue;
      const time = Math.max(deletedSetAt?.time ?? seen, timeline.at(-1)?.time ?? 0);
      yield saveTimeline(next, owner, [...timeline, stateChange(deleted ? 'delete' : 'restore', time, owner, true)]);
    }
  }
}
