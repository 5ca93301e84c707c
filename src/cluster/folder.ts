// A node's data folder: `node.json`, and one ordinary archive for each partition that has had something to store.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, ThreadtapError } from '../core/errors.js';
import { allPartitions, namedPartitions } from './partitions.js';

const NODE_FILE = 'node.json';
const NODE_FORMAT = 1;

export interface NodeRecord {
  readonly name: string;
  readonly cluster: string;
  readonly partitions: number;
  /** As of its last contact with the broker. */
  readonly owned: readonly number[];
  /** It only drains the stream now and then, and gives its partitions back each time. */
  readonly borrows: boolean;
}

export function readNodeRecord(dir: string): NodeRecord | null {
  const path = join(dir, NODE_FILE);
  if (!existsSync(path)) return null;
  try {
    const { format, ...record } = JSON.parse(readFileSync(path, 'utf8')) as NodeRecord & { format: number };
    if (format === NODE_FORMAT) return record;
  } catch (error) {
    throw new ThreadtapError('ARCHIVE_DAMAGED', `cannot read ${path}`, { cause: error });
  }
  throw new ThreadtapError('ARCHIVE_FORMAT', `${path} was written by a newer threadtap: upgrade this one`);
}

/** For the commands that store into one ordinary archive. */
export function refuseNodeFolder(dir: string): void {
  if (offlineNode(dir) === null) return;
  throw new ThreadtapError(
    'USAGE',
    `${dir} belongs to a cluster's node: publish to the cluster with --nats, in place of --data`,
  );
}

export function writeNodeRecord(dir: string, record: NodeRecord): void {
  const draft = join(dir, `${NODE_FILE}.new`);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${JSON.stringify({ format: NODE_FORMAT, ...record })}\n`, { mode: 0o600, flush: true });
    renameSync(draft, join(dir, NODE_FILE));
  } catch (error) {
    throw new ThreadtapError('ARCHIVE_WRITE', `cannot write to ${dir}: ${messageOf(error)}`, { cause: error });
  }
}

/** The partitions that have an archive in `dir`. */
export function storedPartitions(dir: string): number[] {
  let names: string[];
  try {
    names = readdirSync(dir);
  } catch {
    return []; // opening it as an archive tells what is wrong
  }
  return names
    .flatMap((name) => /^partition-(\d+)$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

/** What a stopped node's folder, or a cluster's backup, can answer for by itself. Null for an ordinary archive. */
export function offlineNode(dir: string): { stored: number[]; missing: string[] } | null {
  const record = readNodeRecord(dir);
  const stored = storedPartitions(dir);
  if (record === null) return stored.length === 0 ? null : { stored, missing: [] };
  const others = allPartitions(record.partitions).filter((partition) => !record.owned.includes(partition));
  return {
    stored: stored.filter((partition) => record.owned.includes(partition)),
    missing:
      others.length === 0
        ? []
        : [`${namedPartitions(others)}, as node ${record.name} is not running to ask the others`],
  };
}
