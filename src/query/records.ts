import { codeOf } from '../core/errors.js';
import { parseTime } from '../core/time.js';
import { type Reads, versionRow } from '../archive/read/reads.js';
import { isoTime, type Post, type TimelineRow, type Version } from '../archive/format/records.js';
import { COLUMNS, type Collection } from './model.js';
import { writeTime } from './times.js';
import { Root, type Atom, type JsonObject, type JsonValue } from './values.js';
import { deletionRow } from '../archive/read/describe.js';

type Columns<C extends Collection> = Record<keyof (typeof COLUMNS)[C], Atom>;

/** The values of a record's regular fields, in the order of `COLUMNS`. */
export type TypedRow = readonly Atom[];

/** With `salvage`, a damaged history reads as its latest version alone. */
function versionsOf(reads: Reads, post: Post, salvage: boolean): Version[] {
  try {
    return reads.versions(post);
  } catch (error) {
    if (salvage && codeOf(error) === 'ARCHIVE_DAMAGED') return reads.versions(post, post.versions - 1);
    throw error;
  }
}

function changeGraph({
  kind,
  time,
  evidence,
  actor,
  wholeThread,
  reason,
  unproven,
  from,
  to,
}: TimelineRow): JsonObject {
  return { kind, time, evidence, actor, wholeThread, reason, unproven, from, to };
}

function postGraph(reads: Reads, post: Post, salvage: boolean): JsonObject {
  const thread = reads.threadOf(post);
  const head = reads.headRow(post, thread);
  const stored = versionsOf(reads, post, salvage);
  const { titles, renderings, timeline } = reads.pastRow(post, thread, stored);
  const versions = stored.map((version, at) => {
    const { time, text, md5, quotes, links, attachments, media, code, fields, source, evidence, editor, confirmed } =
      versionRow(version);
    return {
      number: at + 1,
      time,
      text,
      md5,
      quotes,
      links,
      attachments,
      media,
      code,
      fields,
      source,
      evidence,
      editor,
      confirmed,
    };
  });
  const latest = versions.at(-1);
  // Written out, since spreading objects would make this several times slower.
  const graph = {
    host: head.host,
    thread: head.thread,
    post: head.post,
    parent: head.parent,
    author: head.author,
    authorId: head.authorId,
    title: head.title,
    board: head.board,
    deleted: head.deleted,
    posted: head.posted === null ? null : writeTime(parseTime(head.posted)),
    time: versions[0]?.time ?? isoTime(post.seen),
    edited: versions.length > 1 ? latest!.time : null,
    edits: Math.max(0, versions.length - 1),
    first: head.first,
    number: head.number,
    url: head.url,
    superseded: head.superseded,
    text: latest?.text ?? null,
    md5: latest?.md5 ?? null,
    quotes: latest?.quotes ?? [],
    links: latest?.links ?? [],
    attachments: latest?.attachments ?? [],
    media: latest?.media ?? [],
    code: latest?.code ?? [],
    fields: latest?.fields ?? null,
    source: latest?.source ?? null,
    evidence: latest?.evidence ?? null,
    editor: latest?.editor ?? null,
    confirmed: latest?.confirmed ?? null,
    versions,
    deletion: head.deletion && changeGraph(head.deletion),
    timeline: timeline.map(changeGraph),
    titles: titles.map(({ time, title, evidence, actor }) => ({ time, title, evidence, actor })),
    renderings: renderings.map(({ time, text, audience }) => ({ time, text, audience })),
  };
  return graph satisfies Columns<'post'>;
}

/** A post or a thread as queries see it, straight from the store. */
export function graphOf(reads: Reads, collection: Collection, number: number, salvage = false): JsonObject | undefined {
  if (collection === 'post') {
    const post = reads.post(number);
    return post && postGraph(reads, post, salvage);
  }
  const found = reads.threadByNumber(number);
  if (!found) return undefined;
  const { site: host, thread, title, board, deleted, views, replies, posts, seen, url } = found;
  const deletion = deletionRow(found);
  const columns = {
    host,
    thread,
    title,
    board,
    deleted,
    views,
    replies,
    posts,
    time: isoTime(seen),
    url,
  } satisfies Columns<'thread'>;
  return {
    ...columns,
    deletion: deletion && changeGraph(deletion),
    titles: found.titles.map(({ time, title }) => ({ time: isoTime(time), title })),
  };
}

export function lastNumber(reads: Reads, collection: Collection): number {
  return collection === 'post' ? reads.lastPostNumber() : reads.lastThreadNumber();
}

const placesOf = (columns: object): Map<string, number> => new Map(Object.keys(columns).map((label, i) => [label, i]));
const PLACES = { post: placesOf(COLUMNS.post), thread: placesOf(COLUMNS.thread) };

/** The classifier: takes the regular fields out of a record. */
export function typedRowOf(collection: Collection, graph: JsonObject): TypedRow {
  // `Columns` makes sure that each is an atom.
  return Array.from(PLACES[collection].keys(), (label) => graph[label] as Atom);
}

/** A record known by its typed row. Its graph is read only if a query goes past the regular fields. */
export class RowRoot extends Root {
  constructor(
    private readonly collection: Collection,
    private readonly number: number,
    private readonly row: TypedRow,
    private readonly load: (number: number) => JsonObject,
  ) {
    super();
  }

  child(label: string): JsonValue | undefined {
    const place = PLACES[this.collection].get(label);
    if (place !== undefined) return this.row[place];
    const graph = this.whole();
    return Object.hasOwn(graph, label) ? graph[label] : undefined;
  }

  whole(): JsonObject {
    return this.load(this.number);
  }
}
