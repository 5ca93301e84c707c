import { codeOf } from '../core/errors.js';
import type { Reads } from '../archive/read/reads.js';
import { isoTime, type Post, type Version } from '../archive/format/records.js';
import { COLUMNS, type Collection } from './model.js';
import { parseTime, writeTime } from './times.js';
import { Root, type Atom, type Branch, type Json } from './values.js';

type Columns<C extends Collection> = Record<keyof (typeof COLUMNS)[C], Atom>;

/** The values of a record's regular fields, in the order of `COLUMNS`. */
export type TypedRow = readonly Atom[];

const NO_CONTENT = { text: null, md5: null, quotes: [], links: [], attachments: [], code: [], fields: null };

/** With `salvage`, a damaged history reads as its latest version alone. */
function versionsOf(reads: Reads, post: Post, salvage: boolean): Version[] {
  try {
    return reads.versions(post);
  } catch (error) {
    if (salvage && codeOf(error) === 'ARCHIVE_DAMAGED') return reads.versions(post, post.versions - 1);
    throw error;
  }
}

function postGraph(reads: Reads, post: Post, salvage: boolean): Branch {
  const {
    host,
    thread,
    post: id,
    parent,
    author,
    title,
    board,
    deleted,
    posted,
    first,
    number,
    url,
  } = reads.headRow(post);
  const versions = versionsOf(reads, post, salvage).map(({ time, content }, i) => ({
    number: i + 1,
    time: isoTime(time),
    ...content,
  }));
  const { text, md5, quotes, links, attachments, code, fields } = post.latest?.content ?? NO_CONTENT;
  // Written out, since spreading objects would make this several times slower.
  const graph = {
    host,
    thread,
    post: id,
    parent,
    author,
    title,
    board,
    deleted,
    posted: posted === null ? null : writeTime(parseTime(posted)),
    time: versions[0]?.time ?? isoTime(post.seen),
    edited: versions.length > 1 ? versions.at(-1)!.time : null,
    edits: Math.max(0, versions.length - 1),
    first,
    number,
    url,
    text,
    md5,
    quotes,
    links,
    attachments,
    code,
    fields,
    versions,
  };
  return graph satisfies Columns<'post'>;
}

/** A post or a thread as queries see it, straight from the store. */
export function graphOf(reads: Reads, collection: Collection, number: number, salvage = false): Branch | undefined {
  if (collection === 'post') {
    const post = reads.post(number);
    return post && postGraph(reads, post, salvage);
  }
  const found = reads.threadByNumber(number);
  if (!found) return undefined;
  const { site: host, thread, title, board, deleted, views, replies, posts, seen, url } = found;
  return {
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
}

export function lastNumber(reads: Reads, collection: Collection): number {
  return collection === 'post' ? reads.lastPostNumber() : reads.lastThreadNumber();
}

const placesOf = (columns: object): Map<string, number> => new Map(Object.keys(columns).map((label, i) => [label, i]));
const PLACES = { post: placesOf(COLUMNS.post), thread: placesOf(COLUMNS.thread) };

/** The classifier: takes the regular fields out of a record. */
export function typedRowOf(collection: Collection, graph: Branch): TypedRow {
  // `Columns` makes sure that each is an atom.
  return Array.from(PLACES[collection].keys(), (label) => graph[label] as Atom);
}

/** A record known by its typed row. Its graph is read only if a query goes past the regular fields. */
export class RowRoot extends Root {
  constructor(
    private readonly collection: Collection,
    private readonly number: number,
    private readonly row: TypedRow,
    private readonly load: (number: number) => Branch,
  ) {
    super();
  }

  child(label: string): Json | undefined {
    const place = PLACES[this.collection].get(label);
    if (place !== undefined) return this.row[place];
    const graph = this.whole();
    return Object.hasOwn(graph, label) ? graph[label] : undefined;
  }

  whole(): Branch {
    return this.load(this.number);
  }
}
