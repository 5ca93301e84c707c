// What passes between the main thread and its workers. Each job gets one answer, in order.
import type { SiteAddress } from '../core/site.js';
import type { FactList } from '../forum/site-facts.js';
import type { AUTO, Rules } from '../rules/format.js';
import type { TrialReport } from '../ruletools/auto/report.js';
import type { WorkerLimits } from './layers.js';
import type { PackedObservations } from './packing.js';

export interface SensorSite extends SiteAddress {
  readonly rules: Rules | typeof AUTO;
}

/** What a reload may change. */
export interface SensorSettings {
  readonly sites: readonly SensorSite[];
  readonly limits: WorkerLimits;
  readonly trustedProxies: readonly string[];
  readonly clientAddressHeader: string | null;
  readonly zones: Readonly<Record<string, readonly string[]>>;
}

export interface WorkerSettings extends SensorSettings {
  readonly kind: 'settings';
  readonly share: number;
  readonly shares: number;
  readonly readerKey: Uint8Array;
  readonly counters: SharedArrayBuffer;
  /** One for each of `sites`. */
  readonly siteCounters: readonly SharedArrayBuffer[];
  /** One byte, set while views are to be shed. */
  readonly shedding: SharedArrayBuffer;
}

/** What all workers had learnt by the end of a job. It gets no answer. */
export interface FactsMessage {
  readonly kind: 'facts';
  readonly facts: FactList;
  /** Exchanges that were put off up to this job are now read. */
  readonly job: number;
}

export type Job =
  | {
      readonly kind: 'batch';
      readonly number: number;
      readonly buffer: SharedArrayBuffer;
      readonly clock: number | null;
    }
  | { readonly kind: 'finish'; readonly number: number };

/** Sent as JSON text, which is quicker than a structured clone. */
export interface FromWorker {
  readonly packet: PackedObservations;
  /** For each observation, the number of the frame that ended its exchange. */
  readonly orders: readonly number[];
  readonly trials: readonly TrialReport[];
  /** Bundled engines that read the pages of sites whose named rules read none, by the site's label. */
  readonly fits?: readonly (readonly [label: string, engine: string])[];
  /** The earliest capture time and frame of any exchange that is still to come from these batches; null if none is. */
  readonly heldSince: { readonly time: number; readonly order: number } | null;
  readonly facts: FactList;
  /** An exchange waits for the other workers' facts. */
  readonly needsFacts: boolean;
  /** Traffic was lost in which a write may have been. */
  readonly missed: boolean;
  readonly fault?: string;
  /** Every request so far for each host that is not listed. Sent only when that has changed. */
  readonly otherHosts?: readonly (readonly [string, number])[];
}
