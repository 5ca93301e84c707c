import { z } from 'zod';
import type { Operation } from '../core/operation.js';
import { operations as queryOperations } from '../query/operations.js';
import { operations as coverageOperations } from '../coverage/operations.js';
import { operations as archiveOperations } from '../archive/operations.js';
import type { ForumEvent } from '../archive/format/records.js';
import { operations as analysisOperations } from '../analysis/operations.js';
import type { ArchiveService } from './archive-service.js';
import type { AnyOperation } from './rpc.js';
import type { Delivery } from '../sensor/sink.js';

/** Gives the new events, once they are on disk. The sender is this program under the archive's own user, and is trusted. */
export const deliver: Operation<ArchiveService, Delivery, ForumEvent[]> = {
  name: 'service.deliver',
  params: z.custom<Delivery>(),
  async *run(service, delivery) {
    const events = service.apply(delivery);
    await service.archive.commit();
    yield events;
  },
};

/** In hex. With it, a replay counts the same readers as the daemon does. */
export const readReaderKey: Operation<ArchiveService, null, string> = {
  name: 'service.readerKey',
  params: z.null(),
  run: (service) => [service.archive.readerKey],
};

/** What commands and the dashboard may ask of an archive. */
export const ARCHIVE_OPERATIONS: readonly AnyOperation[] = [
  ...archiveOperations,
  ...analysisOperations,
  ...queryOperations,
  ...coverageOperations,
];

/** What only a replay on the same machine may ask. */
export const REPLAY_OPERATIONS: readonly AnyOperation[] = [deliver, readReaderKey];
