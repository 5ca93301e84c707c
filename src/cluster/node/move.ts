// A partition's archive on its way from one node to another.
import { ThreadtapError } from '../../core/errors.js';
import { localShard } from '../../core/operation.js';
import type { Broker } from '../broker.js';
import type { Remote } from '../../service/rpc.js';
import { Archive } from '../../archive/archive.js';
import { type BackupRow, writeBackup } from '../../archive/maintenance/backup.js';
import { copy } from '../../archive/operations.js';
import type { PartitionManager } from './partition-manager.js';
import { handOver, type Offer } from './operations.js';
import type { PartitionFolder } from './partition.js';
import { remoteNode } from './survey.js';

/** How long a node stays away from a partition that it has sent in full, for the other to claim it. */
const OFFER_MS = 60_000;

/** The old node's side. It deletes nothing: that follows from the table, once the new node has claimed. */
export async function* moveOut(
  partitionManager: PartitionManager,
  partition: number,
  signal: AbortSignal,
): AsyncGenerator<Offer | BackupRow> {
  const folder = partitionManager.folderOf(partition);
  await partitionManager.inTurn(() => {
    if (!partitionManager.running.has(partition) || partitionManager.moving.get(partition) === Infinity)
      throw new ThreadtapError('NETWORK', `node ${partitionManager.name} cannot hand over ${folder.name} now`);
    partitionManager.moving.set(partition, Infinity);
  });
  let pause = 0;
  try {
    await partitionManager.inTurn(() => partitionManager.stop(partition));
    const { claim, revision } = await partitionManager.owners.of(partition);
    if (claim?.node !== partitionManager.name) throw changedHands(folder);
    yield { revision, stored: folder.exists };
    if (folder.exists) yield* copyOut(folder, signal);
    pause = OFFER_MS;
  } finally {
    partitionManager.moving.set(partition, performance.now() + pause);
  }
}

/** The new node's side. */
export async function moveIn(
  partitionManager: PartitionManager,
  broker: Broker,
  { partition, withoutData }: { partition: number; withoutData: boolean },
  signal: AbortSignal,
): Promise<void> {
  const folder = partitionManager.folderOf(partition);
  await partitionManager.inTurn(async () => {
    if (partitionManager.moving.get(partition) === Infinity)
      throw new ThreadtapError('NETWORK', `${folder.name} is being moved already`);
    await partitionManager.reconcile(); // deletes the archive that this node has just handed over
    partitionManager.moving.set(partition, Infinity);
  });
  try {
    const { claim, revision } = await partitionManager.owners.of(partition);
    if (claim?.node === partitionManager.name) return;
    const copiedFrom = claim === null || withoutData ? null : claim.node;
    if (copiedFrom !== null && folder.exists) {
      throw new ThreadtapError(
        'BAD_INPUT',
        `node ${partitionManager.name} has an archive of its own in ${folder.path}, which the copy would replace: move that folder away first`,
      );
    }
    if (copiedFrom === null) folder.removeIncoming();
    const offered =
      copiedFrom === null ? revision : await copyIn(remoteNode(broker, copiedFrom), partition, folder, signal);
    partitionManager.claimedAt.set(partition, offered);
    if ((await partitionManager.owners.write(partition, { node: partitionManager.name, copiedFrom }, offered)) === null)
      throw changedHands(folder);
  } finally {
    // This puts the copy in place or throws it away, as the table says.
    await partitionManager.inTurn(() => {
      partitionManager.moving.delete(partition);
      return partitionManager.reconcile();
    });
  }
}

function changedHands({ name }: PartitionFolder): ThreadtapError {
  return new ThreadtapError('NETWORK', `${name} changed hands during the move; try again`);
}

async function* copyOut(folder: PartitionFolder, signal: AbortSignal): AsyncGenerator<BackupRow> {
  const archive = await Archive.open(folder.path);
  try {
    yield* localShard(folder.name, { archive }).ask(copy, {}, signal);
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
    if (stored) await writeBackup(folder.incoming, { [Symbol.asyncIterator]: () => rows as AsyncIterator<BackupRow> });
    return revision;
  } finally {
    await rows.return?.();
  }
}
