// What can be asked of an archive node itself, by another node or by `threadtap partitions`.
import { z } from 'zod';
import type { Operation } from '../../core/operation.js';
import type { AnyOperation } from '../../service/rpc.js';
import type { BackupRow } from '../../archive/maintenance/backup.js';

export interface Served {
  readonly partition: number;
  /** Whether it has an archive yet. */
  readonly stored: boolean;
}

/** The first row of a hand-over. The claim can be taken at this revision for as long as the giver stays away from it. */
export interface Offer {
  readonly revision: number;
  readonly stored: boolean;
}

export interface NodeContext {
  served(): Served[];
  handOver(partition: number, signal: AbortSignal): AsyncIterable<Offer | BackupRow>;
  take(partition: number, withoutData: boolean, signal: AbortSignal): Promise<void>;
}

const partition = z.int().min(0);

export const readServed: Operation<NodeContext, null, Served> = {
  name: 'node.served',
  params: z.null(),
  run: (node) => node.served(),
};

export const handOver: Operation<NodeContext, number, Offer | BackupRow> = {
  name: 'node.handOver',
  params: partition,
  run: (node, which, signal) => node.handOver(which, signal),
};

export const take: Operation<NodeContext, { partition: number; withoutData: boolean }, never> = {
  name: 'node.take',
  params: z.object({ partition, withoutData: z.boolean() }),
  async *run(node, params, signal) {
    await node.take(params.partition, params.withoutData, signal);
    yield* [];
  },
};

export const NODE_OPERATIONS: readonly AnyOperation[] = [readServed, handOver, take];
