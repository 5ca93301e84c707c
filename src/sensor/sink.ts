import type { Observation } from '../forum/observation.js';

/** What one batch of frames gave. */
export interface Delivery {
  /** In capture-time order. */
  readonly observations: readonly Observation[];
  /** The capture file's fingerprint, or the name of a live run. */
  readonly source: string;
  /** The capture times that the batch covers, so that downtime can be told from silence. Null while no link is up. */
  readonly watched: readonly [from: number, to: number] | null;
  /** On a live link, the time up to which everything has been delivered. Null for a file. */
  readonly clock: number | null;
}

/** Where a sensor's observations go: an archive in this process, the daemon that holds one, or a cluster. */
export type Destination = 'archive' | 'daemon' | 'cluster';

export interface Sink {
  /** The secret under which client addresses are hashed. */
  readonly readerKey: Uint8Array;
  /** Slow to resolve while the sink is behind, which holds the sensor back. */
  accept(delivery: Delivery): Promise<void>;
  /** Resolves once all that was accepted is safe. */
  flush(): Promise<void>;
}
