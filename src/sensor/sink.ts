import type { Exclusion } from '../archive/exclusions.js';
import type { Observation } from '../forum/observation.js';

/** What one batch of frames gave. */
export interface Delivery {
  /** In the order of capture, which outranks their timestamps. */
  readonly observations: readonly Observation[];
  /** They waited for a later page, so they are older than ones that were delivered before. */
  readonly late?: boolean;
  /** Traffic was lost in this batch or since the last, and a write may have been in it. */
  readonly missed?: boolean;
  /** The sender's exclusions, which hold for these observations beside the archive's own. */
  readonly exclude?: readonly Exclusion[];
  /** About what the observations take as JSON, with a repeated post counted once. */
  readonly bytes?: number;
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
  /** A private folder in which the sensor may keep what it learns of its sites. */
  readonly folder?: string;
  /** Whether the archive holds the thread or the post. A sink that cannot tell at once leaves it out. */
  isStored?(site: string, thread: string | null, post: string | null): boolean;
  /** Slow to resolve while the sink is behind, which holds the sensor back. */
  accept(delivery: Delivery): Promise<void>;
  /** Resolves once all that was accepted is safe. */
  flush(): Promise<void>;
}
