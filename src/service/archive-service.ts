import { join } from 'node:path';
import type { Log } from '../core/log.js';
import { localPart, type Part } from '../core/operation.js';
import { QueryIndex } from '../query/query-index.js';
import { Archive } from '../archive/archive.js';
import type { ForumEvent, Policy } from '../archive/format/records.js';
import type { AnalysisSettings } from '../analysis/settings.js';
import { Topics } from '../analysis/analysis.js';
import type { TopicsTally } from '../analysis/counts.js';
import type { TopicsLimits } from '../analysis/limits.js';
import type { StoreTally } from '../archive/counts.js';
import type { StoreLimits } from '../archive/limits.js';
import type { QueryTally } from '../query/counts.js';
import type { QueryLimits } from '../query/limits.js';
import type { pipelineLimits } from '../sensor/limits.js';
import type { Delivery } from '../sensor/sink.js';

type Limits = Readonly<StoreLimits & TopicsLimits & QueryLimits & typeof pipelineLimits>;
export type ServiceCounters = StoreTally & TopicsTally & QueryTally;

/** What a reload may change. */
export interface HolderSettings {
  readonly policy: Policy;
  readonly analysis: AnalysisSettings;
  readonly limits: Limits;
}

export interface HolderOptions {
  /** Makes the archive if there is none. */
  readonly create: boolean;
  /** Opens the archive in this folder under `dir`, as one partition of a cluster. */
  readonly folder?: string;
  readonly tally: ServiceCounters;
  readonly log: Log;
}

/** The one owner of an archive, with the layers that keep tables in it. It is the context in which operations run. */
export class Holder {
  readonly part: Part;

  private constructor(
    readonly archive: Archive,
    readonly topics: Topics,
    readonly index: QueryIndex,
    public limits: Limits,
    folder: string | undefined,
  ) {
    this.part = { ...localPart(folder ?? archive.dir, this), folder };
  }

  static async open(
    dir: string,
    settings: HolderSettings,
    { create, folder, tally, log }: HolderOptions,
  ): Promise<Holder> {
    const { policy, analysis, limits } = settings;
    const archive = await Archive.open(folder === undefined ? dir : join(dir, folder), {
      create,
      policy,
      limits,
      tally,
    });
    try {
      const topics = await Topics.attach(archive, { settings: analysis, limits, tally, log });
      return new Holder(archive, topics, QueryIndex.attach(archive, { limits, tally, log }), limits, folder);
    } catch (error) {
      await archive.close();
      throw error;
    }
  }

  async configure({ policy, analysis, limits }: HolderSettings): Promise<void> {
    this.limits = limits;
    this.archive.configure({ policy, limits });
    this.index.configure(limits);
    await this.topics.configure({ settings: analysis, limits });
  }

  /** Gives the events that are new. They are on disk after the archive's next commit. */
  apply({ observations, source, watched, clock }: Delivery): ForumEvent[] {
    if (watched !== null) this.archive.watched(...watched);
    const events = this.archive.apply(observations, { id: source });
    if (clock !== null) this.topics.advance(clock);
    return events;
  }

  close(): Promise<void> {
    return this.topics.close().finally(() => this.archive.close());
  }
}
