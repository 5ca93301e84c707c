import { z, type ZodType } from 'zod';
import type { Operation } from '../core/operation.js';
import { BEHAVIORS } from '../forum/observation.js';
import type { Archive } from './archive.js';
import { recentChanges } from './read/changes.js';
import { backupRows } from './maintenance/backup.js';
import { pacer } from '../core/pacer.js';
import { periodOf } from '../core/time.js';
import { exclusionRows } from './ingest/policy-filter.js';
import { AuthorSet } from './read/authors.js';
import { Reads, versionRow } from './read/reads.js';
import { boardRows, chosenThread, memberRows, momentRows, summaryRow, threadRow } from './read/threads.js';
import { CHANGE_KINDS, isoTime, type Post, type Thread } from './format/records.js';
import type {
  BoardRow,
  ChangeRow,
  MomentRow,
  EraseRow,
  ExportRow,
  FoundRow,
  HistoryRow,
  MemberRow,
  PeriodRow,
  SiteRow,
  ThreadRow,
  TotalsRow,
} from './read/rows.js';
import type { Snapshot } from '../kv/snapshot.js';
import { verifyArchive } from './maintenance/verify.js';

type Context = { readonly archive: Archive };

function operation<Params, Row>(
  name: string,
  params: ZodType<Params>,
  run: (archive: Archive, params: Params, signal: AbortSignal) => AsyncIterable<Row> | Iterable<Row>,
): Operation<Context, Params, Row> {
  return { name: `archive.${name}`, params, run: ({ archive }, given, signal) => run(archive, given, signal) };
}

const time = z.iso.datetime({ offset: true }).optional();
const count = z.number().int().min(0);
const pageSize = count.min(1).max(1000).optional();
const DEFAULT_PAGE = 50;

/** One post, by its id or, as it may have none, its number. Gives `limit` versions: from `from`, or else the last. */
export const readPost = operation(
  'post',
  z.object({
    host: z.string(),
    post: z.string().optional(),
    number: count.optional(),
    from: count.optional(),
    limit: pageSize,
  }),
  function* ({ reads }, { host, post: id, number = 0, limit = DEFAULT_PAGE, ...page }): Iterable<HistoryRow> {
    const post = id === undefined ? reads.post(number) : reads.postById(host, id);
    if (post?.site !== host) return;
    const from = page.from ?? Math.max(0, post.versions - limit);
    const versions = reads.versions(post, from, from + limit).map(versionRow);
    yield {
      ...summaryRow(reads, post),
      ...reads.pastRow(post),
      threadNumber: reads.threadOf(post)?.number ?? null,
      threadTitle: reads.threadOf(post)?.title ?? null,
      from,
      versions,
    };
  },
);

/** `number` picks an earlier thread that had the id. With `at`, the answer is as things stood at that moment. */
const threadAt = { host: z.string(), thread: z.string(), number: count.optional(), at: time };

/** Every moment at which a thread or one of its posts changed, oldest first. */
export const readThreadMoments = operation(
  'threadMoments',
  z.object(threadAt),
  async function* ({ reads }, choice): AsyncIterable<MomentRow> {
    const thread = chosenThread(reads, choice);
    if (thread) yield* await momentRows(reads, thread);
  },
);

/** The boards that pages have named or threads are on, without the excluded ones. */
export const readBoards = operation(
  'boards',
  z.object({ host: z.string().optional() }),
  async function* ({ reads }, { host }): AsyncIterable<BoardRow> {
    for (const { site } of await reads.sites()) if ((host ?? site) === site) yield* boardRows(reads, site);
  },
);

/** Each entry of these exclusions, or else of those in force. */
export const readExclusions = operation(
  'exclusions',
  z.object({
    exclude: z
      .array(
        z.object({ site: z.string(), boards: z.array(z.string()).readonly(), threads: z.array(z.string()).readonly() }),
      )
      .readonly()
      .optional(),
  }),
  (archive, { exclude }) => exclusionRows(archive, exclude ?? archive.policy.exclude),
);

export const readThread = operation('thread', z.object(threadAt), function* ({ reads }, choice): Iterable<ThreadRow> {
  const thread = chosenThread(reads, choice);
  if (thread) yield threadRow(reads, thread, choice);
});

/** A page of a thread's posts, in order of id. */
export const readThreadPosts = operation(
  'threadPosts',
  z.object({ ...threadAt, after: z.string().optional(), limit: pageSize }),
  async function* ({ reads }, { after, limit = DEFAULT_PAGE, ...choice }): AsyncIterable<MemberRow> {
    const thread = chosenThread(reads, choice);
    for await (const row of thread ? memberRows(reads, thread, choice, after) : []) {
      yield row;
      if (--limit === 0) return;
    }
  },
);

/** A page of edits, deletions, restorations, moves and changes of title, newest first. */
export const readChanges = operation(
  'changes',
  z.object({
    host: z.string().optional(),
    board: z.string().optional(),
    thread: z.string().optional(),
    kinds: z.array(z.enum(CHANGE_KINDS)).optional(),
    before: z.string().optional(),
    from: time,
    to: time,
    limit: pageSize,
  }),
  async function* ({ reads }, { kinds, from, to, limit = DEFAULT_PAGE, ...filter }): AsyncIterable<ChangeRow> {
    const { start, end } = periodOf({ from, to });
    yield* await recentChanges(reads, { ...filter, from: start, to: end, kinds: kinds ?? CHANGE_KINDS, limit });
  },
);

export const readSites = operation('sites', z.object({}), async function* ({ reads }): AsyncIterable<SiteRow> {
  for (const { site: host, threads, posts, versions, events, threadUrl, postUrl, from, to } of await reads.sites())
    yield {
      host,
      threads,
      posts,
      versions,
      events: { ...events },
      threadUrl,
      postUrl,
      from: isoTime(from),
      to: isoTime(to),
    };
});

/** One row. */
export const readTotals = operation('totals', z.object({}), async function* (archive): AsyncIterable<TotalsRow> {
  const sites = await archive.reads.sites();
  const totals = { threads: 0, posts: 0, versions: 0, events: { PNTB: 0, RTB: 0, ETB: 0, DTB: 0, GTB: 0 } };
  let [from, to] = [Infinity, -Infinity];
  for (const site of sites) {
    for (const name of ['threads', 'posts', 'versions'] as const) totals[name] += site[name];
    for (const behavior of BEHAVIORS) totals.events[behavior] += site.events[behavior];
    [from, to] = [Math.min(from, site.from), Math.max(to, site.to)];
  }
  const span = sites.length === 0 ? { from: null, to: null } : { from: isoTime(from), to: isoTime(to) };
  yield { sites: sites.length, ...totals, ...span, bytes: await archive.size() };
});

/** When a sensor was watching, oldest first. What lies between is downtime. */
export const readPeriods = operation(
  'periods',
  z.object({ from: time, to: time }),
  async function* ({ reads }, { from, to }): AsyncIterable<PeriodRow> {
    const periods = await reads.periods(
      from === undefined ? 0 : Date.parse(from),
      to === undefined ? Infinity : Date.parse(to),
    );
    for (const period of periods) yield { from: isoTime(period.from), to: isoTime(period.to) };
  },
);

/** What has this id, canonical address or content MD5. */
export const find = operation(
  'find',
  z.object({
    host: z.string().optional(),
    thread: z.string().optional(),
    post: z.string().optional(),
    url: z.string().optional(),
    md5: z.hex().length(32).optional(),
  }),
  async function* ({ reads }, { host, thread, post, url, md5 }): AsyncIterable<FoundRow> {
    const found: (Post | Thread | undefined)[] = [];
    const sites = host === undefined ? (await reads.sites()).map(({ site }) => site) : [host];
    for (const site of sites) {
      if (thread !== undefined) found.push(reads.thread(site, thread));
      if (post !== undefined) found.push(reads.postById(site, post));
    }
    const indexed = [url === undefined ? [] : reads.byUrl(url), md5 === undefined ? [] : reads.postsByContent(md5)];
    for (const owners of [found, ...indexed]) {
      for await (const owner of owners) {
        if (!owner || (host ?? owner.site) !== owner.site) continue;
        const ids = 'opener' in owner ? { post: null, number: null } : { post: owner.post, number: owner.number };
        yield { host: owner.site, thread: owner.thread, ...ids };
      }
    }
  },
);

async function* frozen<Row>(archive: Archive, read: (snapshot: Snapshot) => AsyncIterable<Row>): AsyncIterable<Row> {
  const snapshot = await archive.snapshot();
  try {
    yield* read(snapshot);
  } finally {
    await snapshot.close();
  }
}

const MAX_WHOLE_VERSIONS = 8;

/**
 * Every post with all its versions, as of one moment, in the order in which they were first stored. `inPieces` gives a
 * long history a version at a time, since whole it may not fit in a message, or even in a string.
 */
export const exportPosts = operation(
  'export',
  z.object({
    host: z.string().optional(),
    thread: z.string().optional(),
    number: count.optional(),
    board: z.string().optional(),
    /** A name in any letter case. It finds the member's posts under their other names too. */
    author: z.string().optional(),
    inPieces: z.boolean().optional(),
  }),
  (archive, { host, thread, board, author, number, inPieces }, signal) =>
    frozen(archive, async function* (snapshot): AsyncIterable<ExportRow> {
      const reads = new Reads(snapshot);
      const pace = pacer();
      const authors = new Map<string, AuthorSet>();
      for (const { site } of author === undefined ? [] : await reads.sites())
        if ((host ?? site) === site) authors.set(site, await AuthorSet.find(reads, site, [author!], pace));
      const all = thread === undefined ? reads.posts() : postsOfAny(reads, thread);
      for await (const post of number === undefined ? all : [reads.post(number) ?? []].flat()) {
        signal.throwIfAborted();
        if ((host ?? post.site) !== post.site || authors.get(post.site)?.wrote(post) === false) continue;
        if (board !== undefined && !reads.isOnBoard(reads.threadOf(post), board)) continue;
        for (const row of inPieces && post.versions > MAX_WHOLE_VERSIONS ? piecesOf(reads, post) : [reads.row(post)]) {
          yield row;
          await pace();
        }
      }
    }),
);

function* piecesOf(reads: Reads, post: Post): Iterable<ExportRow> {
  const head = { ...reads.headRow(post), ...reads.pastRow(post) };
  let index = 0;
  for (const version of reads.eachVersion(post))
    yield { ...head, versions: [versionRow(version)], piece: { index: index++, of: post.versions } };
}

async function* postsOfAny(reads: Reads, id: string): AsyncIterable<Post> {
  for (const { site } of await reads.sites()) {
    for (let thread = reads.thread(site, id); thread; thread = reads.threadByNumber(thread.replaces ?? 0))
      yield* reads.postsOf(thread);
  }
}

export const verify = operation('verify', z.object({}), (archive, _, signal) =>
  frozen(archive, (snapshot) => verifyArchive(snapshot, signal)),
);

/** All entries as of one moment. The asker writes the copy, since a daemon may write nowhere but in its own folder. */
export const copy = operation('copy', z.object({ salvage: z.boolean().optional() }), (archive, { salvage }, signal) =>
  frozen(archive, (snapshot) => backupRows(snapshot, salvage ?? false, signal)),
);

const names = z.array(z.string().min(1)).optional();

/** One row for each site. With no sites it only rewrites the files. */
export const erase = operation(
  'erase',
  z.object({
    sites: z.array(
      z.object({ host: z.string(), posts: names, numbers: z.array(count).optional(), threads: names, authors: names }),
    ),
    dryRun: z.boolean().optional(),
  }),
  async function* (archive, { sites, dryRun }): AsyncIterable<EraseRow> {
    yield* await archive.erase(sites, { dryRun });
  },
);

export const operations = [
  readPost,
  readThread,
  readThreadPosts,
  readThreadMoments,
  readBoards,
  readExclusions,
  readChanges,
  readSites,
  readTotals,
  readPeriods,
  find,
  exportPosts,
  verify,
  copy,
  erase,
];
