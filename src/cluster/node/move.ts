// A partition's archive on its way from one node to another.
import { ThreadtapError } from '../../core/errors.js';
import { localPart } from '../../core/operation.js';
import type { Broker } from '../broker.js';
import type { Remote } from '../../service/rpc.js';
import { Archive } from '../../archive/archive.js';
import { writeBackup } from '../../archive/maintenance/backup.js';
import { copy } from '../../archive/operations.js';
import type { CopyRow } from '../../archive/read/rows.js';
import type { Custody } from './partition-manager.js';
import { handOver, type Offer } from './operations.js';
import type { PartitionFolder } from './partition.js';
import { remoteNode } from './survey.js';

/** How long a node stays away from a partition that it has sent in full, for the other to claim it. */
const OFFER_MS = 60_000;

/** The old node's side. It deletes nothing: that follows from the table, once the new node has claimed. */
export async function* moveOut(
  custody: Custody,
  partition: number,
  signal: AbortSignal,
): AsyncGenerator<Offer | CopyRow> {
  const folder = custody.folderOf(partition);
  await custody.inTurn(() => {
    if (!custody.running.has(partition) || custody.moving.get(partition) === Infinity)
      throw new ThreadtapError('NETWORK', `node ${custody.name} cannot hand over ${folder.name} now`);
    custody.moving.set(partition, Infinity);
  });
  let pause = 0;
  try {
    await custody.inTurn(() => custody.stop(partition));
    const { claim, revision } = await custody.owners.of(partition);
    if (claim?.node !== custody.name) throw changedHands(folder);
    yield { revision, stored: folder.exists };
    if (folder.exists) yield* copyOut(folder, signal);
    pause = OFFER_MS;
  } finally {
    custody.moving.set(partition, performance.now() + pause);
  }
}

/** The new node's side. */
export async function moveIn(
  custody: Custody,
  broker: Broker,
  { partition, withoutData }: { partition: number; withoutData: boolean },
  signal: AbortSignal,
): Promise<void> {
  const folder = custody.folderOf(partition);
  await custody.inTurn(async () => {
    if (custody.moving.get(partition) === Infinity)
      throw new ThreadtapError('NETWORK', `${folder.name} is being moved already`);
    await custody.reconcile(); // deletes the archive that this node has just handed over
    custody.moving.set(partition, Infinity);
  });
  try {
    const { claim, revision } = await custody.owners.of(partition);
    if (claim?.node === custody.name) return;
    const copiedFrom = claim === null || withoutData ? null : claim.node;
    if (copiedFrom !== null && folder.exists) {
      throw new ThreadtapError(
        'BAD_INPUT',
        `node ${custody.name} has an archive of its own in ${folder.path}, which the copy would replace: move that folder away first`,
      );
    }
    if (copiedFrom === null) folder.removeIncoming();
    const offered =
      copiedFrom === null ? revision : await copyIn(remoteNode(broker, copiedFrom), partition, folder, signal);
    custody.claimedAt.set(partition, offered);
    if ((await custody.owners.write(partition, { node: custody.name, copiedFrom }, offered)) === null)
      throw changedHands(folder);
  } finally {
    // This puts the copy in place or throws it away, as the table says.
    await custody.inTurn(() => {
      custody.moving.delete(partition);
      return custody.reconcile();
    });
  }
}

function changedHands({ name }: PartitionFolder): ThreadtapError {
  return new ThreadtapError('NETWORK', `${name} changed hands during the move; try again`);
}

async function* copyOut(folder: PartitionFolder, signal: AbortSignal): AsyncGenerator<CopyRow> {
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
