// What passes between the owner and its workers. Each job gets one answer, in order.
import type { SiteAddress } from '../core/site.js';
import type { Rules } from '../rules/format.js';
import type { WorkerLimits } from './layers.js';
import type { Packet } from './packing.js';

export interface Site extends SiteAddress {
  readonly rules: Rules;
}

/** What a reload may change. */
export interface SensorSettings {
  readonly sites: readonly Site[];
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

export type Job = { kind: 'batch'; buffer: SharedArrayBuffer; clock: number | null } | { kind: 'finish' };

/** Sent as JSON text, which is quicker than a structured clone. */
export interface FromWorker {
  readonly packet: Packet;
  /** The capture time of the oldest bytes that still wait for earlier ones; null if none do. */
  readonly heldSince: number | null;
  readonly fault?: string;
  /** Hosts that are not listed, with their requests. Only in the answer to `finish`. */
  readonly otherHosts?: readonly (readonly [string, number])[];
}
