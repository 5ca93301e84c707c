import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { messageOf, ThreadtapError } from '../../core/errors.js';
import { refuseHeldFolder } from '../../service/held-folder.js';
import { type NodeRecord, readNodeRecord, storedPartitions } from '../folder.js';
import type { Ownership } from '../owners.js';
import { allPartitions, namedPartitions } from '../partitions.js';
import type { ClusterSettings } from '../settings.js';

export interface NodeFlags {
  readonly node?: string;
  readonly partitions?: readonly number[];
  readonly untilIdle?: boolean;
}

export interface Identity {
  readonly record: NodeRecord;
  /** What it claims if nobody else has. */
  readonly wanted: readonly number[];
}

function namesIn(dir: string): string[] {
  try {
    return existsSync(dir) ? readdirSync(dir) : [];
  } catch (error) {
    throw new ThreadtapError('NO_FILE', `cannot use ${dir} as a node's folder: ${messageOf(error)}`);
  }
}

/** With a mistyped folder or an unmounted disk, a node would start its partitions afresh, and answer as if they were whole. */
export function refuseStandIn(dir: string, name: string, table: readonly Ownership[]): void {
  const claimed = [...table.keys()].filter((partition) => table[partition]!.claim?.node === name);
  if (claimed.length === 0 || readNodeRecord(dir) !== null || storedPartitions(dir).length > 0) return;
  throw new ThreadtapError(
    'USAGE',
    `node ${name} has ${namedPartitions(claimed)}, but ${dir} is not its folder. If that is lost, give this node another name, and move them to it with --without-data`,
  );
}

/** Who the node in `dir` is, or is to be. A folder stays with its name and its cluster. */
export async function identify(dir: string, cluster: ClusterSettings, flags: NodeFlags): Promise<Identity> {
  const refuse = (cause: string): never => {
    throw new ThreadtapError('USAGE', cause);
  };
  await refuseHeldFolder(dir);
  const known = readNodeRecord(dir);
  const foreign =
    known === null && namesIn(dir).find((name) => !/^(\.|lost\+found$|partition-\d+$|node\.json)/.test(name));
  if (foreign) refuse(`${dir} is not a node's folder, and holds other files (${foreign}): name a new or empty folder`);
  if (known !== null && (known.cluster !== cluster.name || known.partitions !== cluster.partitions)) {
    refuse(`${dir} belongs to the cluster ${known.cluster}, which has ${known.partitions} partitions`);
  }
  if (known !== null && (flags.node ?? known.name) !== known.name) refuse(`the node in ${dir} is called ${known.name}`);
  if (flags.partitions?.some((partition) => partition >= cluster.partitions))
    refuse(`the partitions are 0 to ${cluster.partitions - 1}`);

  const name = known?.name ?? flags.node ?? `${hostname().replace(/[^\w-].*/, '')}-${randomBytes(2).toString('hex')}`;
  const borrows =
    flags.untilIdle === true && flags.node === undefined && flags.partitions === undefined && known?.borrows !== false;
  const record = { name, cluster: cluster.name, partitions: cluster.partitions, owned: known?.owned ?? [], borrows };
  // A node that has run before wants only its own: after the broker has lost its data, it must not grab the others'.
  const isNew = known === null || known.borrows;
  return { record, wanted: flags.partitions ?? (isNew ? allPartitions(cluster.partitions) : known.owned) };
}
