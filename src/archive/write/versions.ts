import { NO_TEXT } from '../format/blanks.js';
import { checkOf } from '../format/codecs.js';
import { packBody } from '../format/content.js';
import { makeDelta } from '../format/delta.js';
import type { Post, Version } from '../format/records.js';
import { versionKey, VERSIONS } from '../format/schema.js';
import type { Database } from '../../kv/database.js';
import type { ArchiveLimits } from '../limits.js';
import { type Reads, WHOLE_EVERY } from '../read/reads.js';
import type { Indexes } from './indexes.js';

/** Changes a post's chain of deltas. Each method gives the post as it must then be saved. */
export class VersionWriter {
  constructor(
    private readonly database: Database<ArchiveLimits>,
    private readonly reads: Reads,
    private readonly indexes: Indexes,
  ) {}

  /** Takes away every version and rendering. */
  drop(post: Post): Post {
    let index = 0;
    for (const version of this.reads.eachVersion(post)) this.index(post, version, index++, -1);
    this.deleteStored(post, 0);
    return { ...post, ...NO_TEXT };
  }

  /** Puts `tail` in place of the versions from `from` on. Where exchanges overlapped, times give way to this order. */
  splice(post: Post, from: number, tail: readonly Version[]): Post {
    // The version before the tail is stored as a delta against it.
    const start = Math.max(0, from - 1);
    const old = this.reads.versions(post, start);
    let time = -Infinity;
    const kept = [...old.slice(0, from - start), ...tail].map((version) =>
      version.time < time ? { ...version, time } : ((time = version.time), version),
    );
    const stays = (list: Version[], version: Version, at: number): boolean =>
      list[at]?.time === version.time && list[at].content.md5 === version.content.md5;
    for (const [at, version] of old.entries()) if (!stays(kept, version, at)) this.index(post, version, start + at, -1);
    for (const [at, version] of kept.entries()) if (!stays(old, version, at)) this.index(post, version, start + at, 1);

    const count = start + kept.length;
    this.deleteStored(post, Math.max(0, count - 1));
    const packed = kept.length > 1 ? kept.map(packBody) : [];
    for (const [at, version] of kept.slice(0, -1).entries()) {
      const { time, requested, rendered, written, shown, readers } = version;
      const whole = (start + at + 1) % WHOLE_EVERY === 0;
      const delta = whole ? packed[at]! : makeDelta(packed[at + 1]!, packed[at]!, this.database.limits.maxDeltaBytes);
      const stored = {
        time,
        requested,
        rendered,
        written,
        shown,
        readers,
        check: checkOf(version.content.md5),
        delta,
        whole,
      };
      this.database.table(VERSIONS).put(versionKey(post.number, start + at), stored);
    }
    return { ...post, versions: count, latest: kept.at(-1) ?? null };
  }

  private deleteStored({ number, versions }: Post, from: number): void {
    for (let index = from; index < versions - 1; index += 1)
      this.database.table(VERSIONS).delete(versionKey(number, index));
  }

  private index(post: Post, { time, content }: Version, index: number, step: 1 | -1): void {
    this.indexes.countContent(post, content.md5, step);
    if (index > 0) this.indexes.listChange('edit', time, post, step > 0);
  }
}
