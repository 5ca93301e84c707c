import { z } from 'zod';
import type { Operation } from '../core/operation.js';
import { operations as queryOperations } from '../query/operations.js';
import { operations as samplerOperations } from '../coverage/operations.js';
import { operations as storeOperations } from '../archive/operations.js';
import type { ForumEvent } from '../archive/format/records.js';
import { operations as topicsOperations } from '../analysis/operations.js';
import type { Holder } from './archive-service.js';
import type { AnyOperation } from './rpc.js';
import type { Delivery } from '../sensor/sink.js';

/** Gives the new events, once they are on disk. The sender is this program under the archive's own user, and is trusted. */
export const deliver: Operation<Holder, Delivery, ForumEvent[]> = {
  name: 'pipeline.deliver',
  params: z.custom<Delivery>(),
  async *run(holder, delivery) {
    const events = holder.apply(delivery);
    await holder.archive.commit();
    yield events;
  },
};

/** In hex. With it, a replay counts the same readers as the daemon does. */
export const readReaderKey: Operation<Holder, null, string> = {
  name: 'pipeline.readerKey',
  params: z.null(),
  run: (holder) => [holder.archive.readerKey],
};

/** What commands and the dashboard may ask of an archive. */
export const ARCHIVE_OPERATIONS: readonly AnyOperation[] = [
  ...storeOperations,
  ...topicsOperations,
  ...queryOperations,
  ...samplerOperations,
];

/** What only a replay on the same machine may ask. */
export const REPLAY_OPERATIONS: readonly AnyOperation[] = [deliver, readReaderKey];
