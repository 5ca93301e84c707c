import { join } from 'node:path';
import { limitHeapGrowth } from '../core/heap.js';
import type { Log } from '../core/log.js';
import { counted } from '../core/numbers.js';
import { localShard, type Shard } from '../core/operation.js';
import { QueryIndex } from '../query/query-index.js';
import { Archive } from '../archive/archive.js';
import type { ForumEvent, Policy } from '../archive/format/records.js';
import type { AnalysisSettings } from '../analysis/settings.js';
import { Analysis } from '../analysis/analysis.js';
import type { AnalysisCounters } from '../analysis/counts.js';
import type { AnalysisLimits } from '../analysis/limits.js';
import type { ArchiveCounters } from '../archive/counts.js';
import type { ArchiveLimits } from '../archive/limits.js';
import type { QueryCounters } from '../query/counts.js';
import type { QueryLimits } from '../query/limits.js';
import type { sensorLimits } from '../sensor/limits.js';
import type { Delivery } from '../sensor/sink.js';

type Limits = Readonly<ArchiveLimits & AnalysisLimits & QueryLimits & typeof sensorLimits>;
export type ServiceCounters = ArchiveCounters & AnalysisCounters & QueryCounters;

/** What a reload may change. */
export interface ServiceSettings {
  readonly policy: Policy;
  readonly analysis: AnalysisSettings;
  readonly limits: Limits;
}

export interface ServiceOptions {
  /** Makes the archive if there is none. */
  readonly create: boolean;
  /** Opens the archive in this folder under `dir`, as one partition of a cluster. */
  readonly folder?: string;
  /** Nothing that must last will be stored. */
  readonly readOnly?: boolean;
  readonly counters: ServiceCounters;
  readonly log: Log;
}

/** The one owner of an archive, with the layers that keep tables in it. It is the context in which operations run. */
export class ArchiveService {
  readonly shard: Shard;

  private constructor(
    readonly archive: Archive,
    readonly analysis: Analysis,
    readonly index: QueryIndex,
    public limits: Limits,
    folder: string | undefined,
    private readonly log: Log,
  ) {
    this.shard = { ...localShard(folder ?? archive.dir, this), folder };
  }

  static async open(
    dir: string,
    settings: ServiceSettings,
    { create, folder, readOnly, counters, log }: ServiceOptions,
  ): Promise<ArchiveService> {
    const { policy, analysis, limits } = settings;
    const options = { create, readOnly, log, policy, limits, counters };
    const archive = await Archive.open(folder === undefined ? dir : join(dir, folder), options);
    try {
      const attached = await Analysis.attach(archive, { settings: analysis, limits, counters, log });
      return new ArchiveService(
        archive,
        attached,
        QueryIndex.attach(archive, { limits, counters, log }),
        limits,
        folder,
        log,
      );
    } catch (error) {
      await archive.close();
      throw error;
    }
  }

  async configure({ policy, analysis, limits }: ServiceSettings): Promise<void> {
    this.limits = limits;
    this.archive.configure({ policy, limits });
    this.index.configure(limits);
    await this.analysis.configure({ settings: analysis, limits });
  }

  /** Gives the events that are new. They are on disk after the archive's next commit. */
  apply({ observations, source, watched, clock, missed, late, exclude }: Delivery): ForumEvent[] {
    if (observations.length > 0) limitHeapGrowth();
    if (watched !== null) this.archive.watched(...watched);
    const events = this.archive.apply(observations, { id: source, missed, exclude, inOrder: !late });
    if (clock !== null) this.analysis.advance(clock);
    return events;
  }

  /** Applies retention and exclusions to what is stored, and logs what they removed. */
  async expire(): Promise<void> {
    const { posts, threads, texts } = await this.archive.expire(Date.now());
    if (posts + threads + texts === 0) return;
    const removed = `${counted(posts, 'post')}, ${counted(threads, 'thread')} and the text of ${counted(texts, 'deleted post')}`;
    // A warning, so that a replay shows it too.
    this.log.warn({}, `retention and exclusions removed ${removed} from ${this.archive.dir}`);
  }

  close(): Promise<void> {
    return this.analysis.close().finally(() => this.archive.close());
  }
}
