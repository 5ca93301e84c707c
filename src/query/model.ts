import { PathTree } from './path-tree.js';

export const COLLECTIONS = ['post', 'thread'] as const;
export type Collection = (typeof COLLECTIONS)[number];

export type FieldType = 'text' | 'number' | 'boolean' | 'time' | 'branch';

/**
 * The classifier's rule. A regular field is one short value of a known type on every engine, and is a column of the
 * typed rows. All else (lists, long text, whatever a rule file labels) is read from the labelled graph.
 */
export const COLUMNS = {
  post: {
    host: 'text',
    thread: 'text',
    post: 'text',
    parent: 'text',
    author: 'text',
    authorId: 'text',
    title: 'text',
    board: 'text',
    deleted: 'boolean',
    posted: 'time',
    time: 'time',
    edited: 'time',
    edits: 'number',
    first: 'boolean',
    number: 'number',
  },
  thread: {
    host: 'text',
    thread: 'text',
    title: 'text',
    board: 'text',
    deleted: 'boolean',
    views: 'number',
    replies: 'number',
    posts: 'number',
    time: 'time',
    url: 'text',
  },
} as const satisfies Record<Collection, Record<string, FieldType>>;

/** What each version has. The post itself has those of its latest. */
const CONTENT: Record<string, FieldType> = {
  text: 'text',
  md5: 'text',
  quotes: 'branch',
  'quotes.post': 'text',
  'quotes.author': 'text',
  'quotes.text': 'text',
  links: 'branch',
  'links.href': 'text',
  'links.text': 'text',
  attachments: 'branch',
  'attachments.name': 'text',
  'attachments.href': 'text',
  media: 'branch',
  'media.href': 'text',
  source: 'text',
  evidence: 'text',
  editor: 'text',
  confirmed: 'boolean',
  code: 'branch',
  'code.text': 'text',
  fields: 'branch',
};

/** The fields of each item of a list, or of one branch. */
function under(label: string, fields: Record<string, FieldType>): Record<string, FieldType> {
  return {
    [label]: 'branch',
    ...Object.fromEntries(Object.entries(fields).map(([name, type]) => [`${label}.${name}`, type])),
  };
}

const CHANGE: Record<string, FieldType> = {
  kind: 'text',
  time: 'time',
  evidence: 'text',
  actor: 'text',
  wholeThread: 'boolean',
  reason: 'text',
  unproven: 'boolean',
  from: 'text',
  to: 'text',
};

/** The fields that every archive has, by their merged paths. */
export const DECLARED: Record<Collection, ReadonlyMap<string, FieldType>> = {
  post: new Map(
    Object.entries({
      ...COLUMNS.post,
      ...CONTENT,
      url: 'text',
      superseded: 'boolean',
      ...under('versions', { number: 'number', time: 'time' }),
      ...under('deletion', CHANGE),
      ...under('timeline', CHANGE),
      ...under('renderings', { time: 'time', text: 'text', audience: 'text' }),
      ...under('titles', { time: 'time', title: 'text', evidence: 'text', actor: 'text' }),
    }),
  ),
  thread: new Map(
    Object.entries({
      ...COLUMNS.thread,
      ...under('deletion', CHANGE),
      ...under('titles', { time: 'time', title: 'text' }),
    }),
  ),
};

export const isColumn = (collection: Collection, label: string): boolean => Object.hasOwn(COLUMNS[collection], label);

const isContent = (label: string | undefined): boolean => label !== undefined && Object.hasOwn(CONTENT, label);

/** Merge by common end: `versions.links.href` and `links.href` are one field. */
export function mergePath(labels: readonly string[]): readonly string[] {
  return labels[0] === 'versions' && isContent(labels[1]) ? labels.slice(1) : labels;
}

/** The paths that `mergePath` folds into this one. */
export function unmergePath(labels: readonly string[]): (readonly string[])[] {
  return isContent(labels[0]) ? [labels, ['versions', ...labels]] : [labels];
}

/** Every path of a collection: the declared ones, and the merged paths `found` in an archive. */
export function pathTreeOf(collection: Collection, found: Iterable<readonly string[]> = []): PathTree {
  const declared = [...DECLARED[collection].keys()].map((path) => path.split('.'));
  return new PathTree([...declared, ...found].flatMap(unmergePath));
}
