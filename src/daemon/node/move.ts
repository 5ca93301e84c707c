// A partition's archive on its way from one node to another.
import { localPart } from '../../core/operation.js';
import type { Remote } from '../../pipeline/remote.js';
import { Archive } from '../../store/archive.js';
import { writeBackup } from '../../store/backup.js';
import { copy } from '../../store/operations.js';
import type { CopyRow } from '../../store/rows.js';
import { handOver, type Offer } from './operations.js';
import type { PartitionFolder } from './partition.js';

export async function* copyOut(folder: PartitionFolder, signal: AbortSignal): AsyncGenerator<CopyRow> {
  const archive = await Archive.open(folder.path);
  try {
    yield* localPart(folder.name, { archive }).ask(copy, {}, signal);
  } finally {
    await archive.close();
  }
}

/** Copies the partition beside its place, and gives the revision at which its owner offers it. */
export async function copyIn(
  owner: Remote,
  partition: number,
  folder: PartitionFolder,
  signal: AbortSignal,
): Promise<number> {
  const rows = owner.ask(handOver, partition, signal)[Symbol.asyncIterator]();
  try {
    const { revision, stored } = (await rows.next()).value as Offer;
    folder.removeIncoming();
    if (stored) await writeBackup(folder.incoming, { [Symbol.asyncIterator]: () => rows as AsyncIterator<CopyRow> });
    return revision;
  } finally {
    await rows.return?.();
  }
}
