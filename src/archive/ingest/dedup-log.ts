import { DAY, MINUTE } from '../../core/time.js';
import type { Observed } from '../../forum/observation.js';
import type { Database } from '../../kv/database.js';
import { NumberSet } from './number-set.js';
import type { ObservationSource } from '../format/records.js';
import { md5Of } from '../format/content.js';
import { md5Key, siteKey } from '../format/schema.js';
import { type Codec, defineTable, numberKey, type Table } from '../../kv/table.js';
import type { ArchiveLimits } from '../limits.js';

interface MinuteRecord {
  views: number;
  /** How far each source had come when it first added to this minute. What it sent before that is not listed here. */
  readonly since: Record<string, number>;
}

interface Window {
  /** The minutes in `QUEUE` are numbered from `oldest` up to `next`, in the order in which they were begun. */
  oldest: number;
  next: number;
  weight: number;
  /** The end of the latest minute ever dropped. No view after it has been forgotten. */
  forgotten: number;
}

const hashesCodec: Codec<number[]> = {
  encode(hashes) {
    const bytes = Buffer.allocUnsafe(hashes.length * 8);
    hashes.forEach((hash, at) => bytes.writeDoubleLE(hash, at * 8));
    return bytes;
  },
  decode: (bytes) => Array.from({ length: bytes.length / 8 }, (_, at) => bytes.readDoubleLE(at * 8)),
};

/** From a hash of the site and id of a write or a removal to its day. */
export const APPLIED = defineTable<number>('sw');
/** From a source and a site, or the empty name for all its sites, to the time of the latest view applied. */
export const PROGRESS = defineTable<number>('sg');
const WINDOW = defineTable<Window>('sW');
const QUEUE = defineTable<number>('sQ');
const MINUTES = defineTable<MinuteRecord>('sM');
/** By minute and chunk. */
const VIEWS = defineTable('sV', hashesCodec);

const CHUNK_VIEWS = 512;
/** A minute's own records take the room of about this many views. */
const MINUTE_WEIGHT = 16;
const LOADED_MINUTES = 6;

interface Minute {
  readonly key: string;
  readonly record: MinuteRecord;
  readonly hashes: NumberSet;
  chunkKey: string;
  chunk: number[];
}

/**
 * Knows what has been applied. Writes and removals are remembered one by one for as long as their posts. Views are
 * remembered one by one, by minute of capture time, in a bounded window, and beyond it by their source's progress.
 */
export class DedupLog {
  private readonly loaded = new Map<number, Minute>();
  private readonly window: Window;
  private readonly progress: Table<number>;
  private readonly minutes: Table<MinuteRecord>;
  private readonly views: Table<number[]>;
  /**
   * The source in hand, with its progress by site. It is put in the table when the source changes or a commit
   * comes.
   */
  private source = '';
  private changed = false;
  private future = Date.now() + DAY;
  private readonly marks = new Map<string, number>();

  constructor(private readonly database: Database<ArchiveLimits>) {
    this.window = database.table(WINDOW).get('') ?? { oldest: 0, next: 0, weight: 0, forgotten: 0 };
    this.progress = database.table(PROGRESS);
    this.minutes = database.table(MINUTES);
    this.views = database.table(VIEWS);
  }

  hasAction({ site, id }: Observed): boolean {
    return this.database.table(APPLIED).get(md5Key(md5Of(siteKey(site, id)))) !== undefined;
  }

  addAction({ site, id, time }: Observed): void {
    this.database.table(APPLIED).put(md5Key(md5Of(siteKey(site, id))), Math.floor(time / DAY));
  }

  /** Records a view. False if it was there already. */
  addView({ site, id, time }: Observed, source: ObservationSource): boolean {
    if (source.id !== this.source) {
      this.save();
      this.source = source.id;
    }
    this.changed = true;
    const [siteMark, sourceMark] = [this.mark(site), this.mark('')];
    // One stamp from the far future would put every later view behind its source's progress.
    if (time < this.future) {
      this.marks.set(site, Math.max(siteMark, time));
      this.marks.set('', Math.max(sourceMark, time));
    }

    const number = Math.floor(time / MINUTE);
    const hash = hashOf(site, id);
    // Another tap's clock may put the same exchange in the next minute or the last.
    if (this.minute(time % MINUTE < MINUTE / 2 ? number - 1 : number + 1).hashes.has(hash)) return false;
    const minute = this.minute(number);
    if (minute.hashes.has(hash)) return false;
    const { record } = minute;
    const name = `#${source.id}`;
    if (time <= this.window.forgotten && time <= siteMark && time <= (record.since[name] ?? sourceMark)) return false;

    record.since[name] ??= sourceMark;
    if (record.views === 0) {
      this.database.table(QUEUE).put(numberKey(this.window.next++), number);
      this.window.weight += MINUTE_WEIGHT;
    }
    if (record.views % CHUNK_VIEWS === 0) [minute.chunkKey, minute.chunk] = [chunkKey(minute.key, record.views), []];
    minute.hashes.add(hash);
    minute.chunk.push(hash);
    record.views += 1;
    this.window.weight += 1;
    this.views.put(minute.chunkKey, minute.chunk);
    this.minutes.put(minute.key, record);
    if (this.window.weight > this.database.limits.maxRememberedViews)
      this.forgetWhile((oldest) => oldest !== number && this.window.weight > this.database.limits.maxRememberedViews);
    return true;
  }

  /** Call before each commit. */
  save(): void {
    this.future = Date.now() + DAY;
    if (!this.changed) return;
    this.changed = false;
    for (const [site, mark] of this.marks) this.progress.put(siteKey(this.source, site), mark);
    this.marks.clear();
    this.database.table(WINDOW).put('', this.window);
  }

  expire(cutoff: number): void {
    this.forgetWhile((oldest) => (oldest + 1) * MINUTE < cutoff);
    this.database.table(WINDOW).put('', this.window);
  }

  private mark(site: string): number {
    return this.marks.get(site) ?? this.progress.get(siteKey(this.source, site)) ?? -1;
  }

  private minute(number: number): Minute {
    let minute = this.loaded.get(number);
    if (minute) return minute;
    const key = numberKey(number + 1);
    minute = {
      key,
      record: this.minutes.get(key) ?? { views: 0, since: {} },
      hashes: new NumberSet(),
      chunkKey: '',
      chunk: [],
    };
    for (let view = 0; view < minute.record.views; view += CHUNK_VIEWS) {
      minute.chunkKey = chunkKey(key, view);
      minute.chunk = this.views.get(minute.chunkKey) ?? [];
      for (const hash of minute.chunk) minute.hashes.add(hash);
    }
    if (this.loaded.size >= LOADED_MINUTES) this.loaded.delete(this.loaded.keys().next().value!);
    this.loaded.set(number, minute);
    return minute;
  }

  private forgetWhile(due: (minute: number) => boolean): void {
    const { window } = this;
    const queue = this.database.table(QUEUE);
    for (; window.oldest < window.next; window.oldest += 1) {
      const number = queue.get(numberKey(window.oldest))!;
      if (!due(number)) return;
      const key = numberKey(number + 1);
      const views = this.minutes.get(key)?.views ?? 0;
      for (let view = 0; view < views; view += CHUNK_VIEWS) this.views.delete(chunkKey(key, view));
      this.minutes.delete(key);
      queue.delete(numberKey(window.oldest));
      this.loaded.delete(number);
      window.weight -= views + MINUTE_WEIGHT;
      if (number * MINUTE < this.future) window.forgotten = Math.max(window.forgotten, (number + 1) * MINUTE);
    }
  }
}

function chunkKey(minuteKey: string, view: number): string {
  return minuteKey + numberKey(view / CHUNK_VIEWS);
}

/** 52 bits from two multiplicative hashes, never 0. It is stored, so it must never change. */
function hashOf(site: string, id: string): number {
  let [low, high] = [0x9e3779b9, site.length];
  for (const text of [site, id]) {
    for (let at = 0; at < text.length; at += 1) {
      low = Math.imul(low ^ text.charCodeAt(at), 0x85ebca6b);
      low ^= low >>> 15;
      high = Math.imul(high + low, 0xc2b2ae35);
      high ^= high >>> 13;
    }
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}
