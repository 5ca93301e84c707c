import { type CountName, SharedCounters } from '../core/counters.js';
import { type SiteAddress, siteLabel } from '../core/site.js';
import { siteCounts } from '../forum/counts.js';
import { type WorkerCount, workerCounters, type WorkerCounts } from './layers.js';

export type SiteCount = CountName<typeof siteCounts>;

const sum = <Name extends string>(all: readonly { get(name: Name): number }[], name: Name): number =>
  all.reduce((total, counters) => total + counters.get(name), 0);

/** The workers' counters, which lie in shared memory and are added up as they are read. */
export class WorkerMetrics {
  private readonly workers: SharedCounters<WorkerCounts>[] = [];
  private bySite = new Map<string, SharedCounters<typeof siteCounts>[]>();

  get sites(): string[] {
    return [...this.bySite.keys()];
  }

  ofWorkers(name: WorkerCount): number {
    return sum(this.workers, name);
  }

  ofSite(label: string, name: SiteCount): number {
    return sum(this.bySite.get(label) ?? [], name);
  }

  /** Sites that stay keep their counts. */
  setSites(sites: readonly SiteAddress[]): void {
    this.bySite = new Map(sites.map(siteLabel).map((label) => [label, this.bySite.get(label) ?? []]));
  }

  workerBuffer(share: number): SharedArrayBuffer {
    return (this.workers[share] ??= workerCounters()).buffer;
  }

  siteBuffer(site: SiteAddress, share: number): SharedArrayBuffer {
    return (this.bySite.get(siteLabel(site))![share] ??= new SharedCounters([siteCounts])).buffer;
  }
}
