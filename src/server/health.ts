// What the process that serves knows of its own sensor. Types alone, so that a browser may import them.
import type { Verdict } from '../sensor/health/verdict.js';

export type * from '../sensor/health/verdict.js';

export interface InterfaceHealth {
  name: string;
  up: boolean;
  /** What libpcap warned of, such as that the interface cannot be promiscuous. */
  warning: string | null;
  packets: number;
  /** Packets that the kernel or the interface dropped before the sensor could read them. */
  dropped: number;
}

export interface UnreadableTraffic {
  /** The `reason` label of `threadtap_unreadable_total`, and its help text. */
  reason: string;
  help: string;
  count: number;
}

export interface SiteHealth {
  host: string;
  requests: number;
  threadPages: number;
  /** Thread pages on which the rules found no post: the sign of a changed theme. */
  pagesWithoutBlocks: number;
  writes: number;
}

/** Counts run from the start of the process. */
export interface CaptureHealth {
  interfaces: InterfaceHealth[];
  /** The share of TCP data that the peers exchanged and the sensor never saw, from 0 to 1. */
  estimatedLoss: number;
  viewsShed: number;
  /** Reasons with a count of zero may be left out. */
  unreadable: UnreadableTraffic[];
  sites: SiteHealth[];
}

export interface Health {
  /** Why `/healthz` answers 503, for a person; null while all is well. It is shown without the token. */
  problem: string | null;
  verdict: Verdict;
  /** When the process started, in ISO 8601. */
  started: string;
  /** Null when this process only serves. */
  capture: CaptureHealth | null;
}

export interface Probes {
  metrics(): Promise<string>;
  /** The Content-Type of `metrics`. */
  readonly metricsType: string;
  health(): Health;
}
