import type { SiteAddress } from '../core/site.js';
import { type CountName, SharedTally } from '../core/counters.js';
import { siteCounts } from '../forum/counts.js';
import type { Behavior } from '../forum/observation.js';
import { type Count, LAYER_COUNTS, type ThreadTally, threadTally } from '../config/layers.js';

export type SiteCount = CountName<typeof siteCounts>;

export interface Unreadable {
  readonly reason: string;
  readonly help: string;
  readonly count: number;
}

/** A site as it was configured. A wildcard stays one label, however many hosts it matches. */
export function siteLabel(site: SiteAddress): string {
  return site.name ?? site.hosts[0]!;
}

const sum = <Name extends string>(tallies: readonly { get(name: Name): number }[], name: Name): number =>
  tallies.reduce((total, tally) => total + tally.get(name), 0);

/** The counts of every thread in this process, added up as they are read. */
export class Ledger {
  /** What the owner's thread counts in. */
  readonly own = threadTally();
  readonly events: Record<Behavior, number> = { PNTB: 0, RTB: 0, ETB: 0, DTB: 0, GTB: 0 };
  private readonly workers: ThreadTally[] = [];
  private bySite = new Map<string, SharedTally<typeof siteCounts>[]>();

  get sites(): string[] {
    return [...this.bySite.keys()];
  }

  get(name: Count): number {
    return this.own.get(name) + sum(this.workers, name);
  }

  ofSite(label: string, name: SiteCount): number {
    return sum(this.bySite.get(label) ?? [], name);
  }

  /** Every reason, those never met included. */
  unreadable(): Unreadable[] {
    return LAYER_COUNTS.flatMap((layer) => Object.entries<string>(layer.unreadable)).map(([reason, help]) => ({
      reason,
      help,
      count: this.get(reason as Count),
    }));
  }

  /** Sites that stay keep their counts. */
  setSites(sites: readonly SiteAddress[]): void {
    this.bySite = new Map(sites.map(siteLabel).map((label) => [label, this.bySite.get(label) ?? []]));
  }

  workerBuffer(share: number): SharedArrayBuffer {
    return (this.workers[share] ??= threadTally()).buffer;
  }

  siteBuffer(site: SiteAddress, share: number): SharedArrayBuffer {
    return (this.bySite.get(siteLabel(site))![share] ??= new SharedTally([siteCounts])).buffer;
  }
}
