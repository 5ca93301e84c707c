/** What the query functions give. Types only, so that the dashboard can use them too. */
import type { JsonValue } from './values.js';

export type { Atom, JsonValue } from './values.js';

export interface QueryResult {
  /** The selected paths as they were written, or the names given with `as`. */
  readonly columns: readonly string[];
  /** One value for each column. Leaving the loop ends the query. */
  readonly rows: AsyncIterable<readonly JsonValue[]>;
}

export interface SchemaField {
  readonly collection: 'post' | 'thread';
  readonly path: string;
  /** The other paths that were merged into it. */
  readonly also: readonly string[];
  /** `text`, `number`, `boolean`, `time` or `branch`. A rule file's own field may have several. */
  readonly types: readonly string[];
  /** Where the classifier puts it: in the typed rows, or in the labelled graph. */
  readonly storage: 'row' | 'graph';
  /** How many posts or threads have it, in any version. */
  readonly records: number;
  /** `value`, `range` or `words`, followed by ` (earned)` or ` (building)` where it is not a standing one. */
  readonly indexes: readonly string[];
}

/** A maximal frequent path of the log of queried paths. */
export interface FrequentPath {
  readonly collection: 'post' | 'thread';
  readonly path: string;
  readonly index: string;
  readonly uses: number;
  /** Of the logged paths that contain `given`, the share that contain the whole path. */
  readonly rules: readonly { readonly given: string; readonly confidence: number }[];
}

export interface Schema {
  readonly fields: readonly SchemaField[];
  readonly frequent: readonly FrequentPath[];
}

export interface Excerpt {
  readonly text: string;
  /** Where the words that were looked for stand in `text`, as [start, end) in UTF-16 units. */
  readonly marks: readonly (readonly [number, number])[];
}

export interface SearchHit {
  readonly host: string;
  readonly thread: string | null;
  readonly post: string | null;
  /** The archive's own number for the post. */
  readonly number: number;
  /** The thread's. */
  readonly title: string | null;
  readonly author: string | null;
  /** When its first version was seen. Hits are sorted by it, and a period is held against it. */
  readonly time: string;
  readonly deleted: boolean;
  /** Where the words stand: `earlier` is a version before the latest, which the excerpt then comes from. */
  readonly found: 'text' | 'earlier' | 'title' | 'author';
  /** Set when, in that version, they stand only outside the author's own text. The excerpt then comes from there. */
  readonly within: 'quote' | 'link' | 'source' | 'rendering' | null;
  /** The index of that version, from 0. Null for a post with no text. */
  readonly version: number | null;
  readonly board: string | null;
  readonly excerpt: Excerpt;
}

export interface SearchPage {
  readonly hits: readonly SearchHit[];
  /** How many posts match in all. Unless `exact`, it is an upper bound. */
  readonly total: number;
  readonly exact: boolean;
  /** Posts that are not indexed yet and that there was no time to read. While there are any, hits may be missing. */
  readonly unsearched: number;
  /** Gives the next page; null on the last. */
  readonly cursor: string | null;
}

export interface ExampleQuery {
  readonly question: string;
  readonly text: string;
}
