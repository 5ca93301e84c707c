import type { ErrorCode } from '../../core/errors.js';
import type { HandleOptions } from './handle.js';

export interface LiveOptions extends HandleOptions {
  readonly interfaces: readonly string[];
  /** Batches that may be out at once. Past that, frames wait in the kernel's ring, which drops and counts what it cannot hold. */
  readonly batches: number;
}

export interface LinkReport {
  readonly name: string;
  /** Why nothing can be captured now; null while the link is up. */
  readonly problem: string | null;
  /** What libpcap warned of when it opened the interface. */
  readonly warning: string | null;
  readonly packets: number;
  /** By the kernel, for want of room in its ring. */
  readonly dropped: number;
  /** By the network card or its driver, before the kernel could see them. */
  readonly interfaceDropped: number;
}

export type ToCapture = { kind: 'release'; buffer: SharedArrayBuffer } | { kind: 'stop' };

export type FromCapture =
  | { kind: 'failed'; code: ErrorCode; message: string }
  | { kind: 'links'; links: LinkReport[] }
  | { kind: 'batch'; buffer: SharedArrayBuffer; clock: number }
  | { kind: 'ended' };
