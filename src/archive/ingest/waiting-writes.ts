import type { Observation, Removal, Rename, View, Write } from '../../forum/observation.js';
import type { Exclusion } from '../exclusions.js';
import { siteKey } from '../format/schema.js';
import type { ArchiveLimits } from '../limits.js';

export interface WaitingWrite {
  readonly seen: Write | Removal | Rename;
  /** The exclusions that came with its delivery. */
  readonly exclude: readonly Exclusion[];
  /** Its place in the order of arrival. */
  readonly order: number;
}

interface Entry extends WaitingWrite {
  readonly keys: readonly string[];
  readonly bytes: number;
}

/** Writes that may not be stored yet. They are in memory only, so that nothing excluded or forged reaches the disk. */
export class WaitingWrites {
  /** By site and observation id, oldest first. */
  private readonly all = new Map<string, Entry>();
  private readonly byKey = new Map<string, Set<Entry>>();
  private bytes = 0;

  constructor(
    private readonly owner: { readonly limits: ArchiveLimits },
    private readonly givenUp: () => void,
  ) {}

  get size(): number {
    return this.all.size;
  }

  has({ site, id }: Pick<Observation, 'site' | 'id'>): boolean {
    return this.all.has(siteKey(site, id));
  }

  /** `thread` is the write's own, or that of its post. */
  add(write: WaitingWrite, thread: string | null): void {
    const { seen } = write;
    const keys = keysOf(seen.site, thread, seen.post === null ? [] : [seen.post]);
    if (keys.length === 0) keys.push(siteKey(seen.site, ''));
    // V8 may hold two bytes for each character.
    const entry = { ...write, keys, bytes: JSON.stringify(seen).length * 2 };
    this.all.set(siteKey(seen.site, seen.id), entry);
    this.bytes += entry.bytes;
    for (const key of keys) this.byKey.set(key, (this.byKey.get(key) ?? new Set()).add(entry));
    const { maxWithheldWrites, maxWithheldBytes } = this.owner.limits;
    this.giveUpWhile(() => this.all.size > maxWithheldWrites || this.bytes > maxWithheldBytes);
  }

  /** The writes that name this thread or one of these posts, and those to the posts that they name in turn. */
  about(site: string, thread: string | null, posts: readonly string[]): WaitingWrite[] {
    const found = new Set(keysOf(site, thread, posts).flatMap((key) => [...(this.byKey.get(key) ?? [])]));
    for (const { seen } of found)
      for (const other of seen.post === null ? [] : (this.byKey.get(siteKey(site, `p${seen.post}`)) ?? []))
        found.add(other);
    return [...found];
  }

  /** The same for a page, with the writes that name neither a thread nor a post. */
  aboutPage({ site, thread, blocks }: View): WaitingWrite[] {
    const unnamed = this.byKey.get(siteKey(site, '')) ?? [];
    return [
      ...this.about(
        site,
        thread,
        blocks.map(({ post }) => post),
      ),
      ...unnamed,
    ];
  }

  remove({ seen }: WaitingWrite): void {
    const entry = this.all.get(siteKey(seen.site, seen.id));
    if (!entry) return;
    this.all.delete(siteKey(seen.site, seen.id));
    this.bytes -= entry.bytes;
    for (const key of entry.keys)
      if (this.byKey.get(key)!.delete(entry) && this.byKey.get(key)!.size === 0) this.byKey.delete(key);
  }

  /** Drops the oldest writes for as long as `isDue` holds. */
  giveUpWhile(isDue: (write: WaitingWrite) => boolean): void {
    for (const entry of this.all.values()) {
      if (!isDue(entry)) return;
      this.giveUp(entry);
    }
  }

  giveUp(write: WaitingWrite): void {
    if (this.has(write.seen)) this.givenUp();
    this.remove(write);
  }
}

function keysOf(site: string, thread: string | null, posts: readonly string[]): string[] {
  return [...(thread === null ? [] : [`t${thread}`]), ...posts.map((post) => `p${post}`)].map((key) =>
    siteKey(site, key),
  );
}
