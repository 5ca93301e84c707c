import { hash } from 'node:crypto';

/** Every sensor must agree on this, now and in every later release. */
export function partitionOf(site: string, partitions: number): number {
  return parseInt(hash('md5', site).slice(0, 8), 16) % partitions;
}

/** The name of a partition's folder, of its consumer and of its shard. */
export function partitionName(partition: number): string {
  return `partition-${partition}`;
}

export function allPartitions(partitions: number): number[] {
  return Array.from({ length: partitions }, (_, partition) => partition);
}

/** Such as `0-3,8`. */
export function partitionList(partitions: readonly number[]): string {
  const has = new Set(partitions);
  const sorted = [...has].sort((a, b) => a - b);
  const lasts = sorted.filter((partition) => !has.has(partition + 1));
  return sorted
    .filter((partition) => !has.has(partition - 1))
    .map((first, run) => (first === lasts[run] ? first : `${first}-${lasts[run]}`))
    .join(',');
}

/** For a sentence: `partition 3`, or `partitions 0-3,8`. */
export function namedPartitions(partitions: readonly number[]): string {
  return `partition${partitions.length === 1 ? '' : 's'} ${partitionList(partitions)}`;
}

/** Reads what `partitionList` writes, or `none`. Null for anything else. */
export function parsePartitionList(text: string): number[] | null {
  if (text === 'none') return [];
  const runs = text.split(',').map((run) => /^ *(\d{1,3})(?:-(\d{1,3}))? *$/.exec(run));
  const partitions: number[] = [];
  for (const run of runs) {
    const [first, last] = [Number(run?.[1]), Number(run?.[2] ?? run?.[1])];
    if (!(first <= last)) return null;
    for (let partition = first; partition <= last; partition++) partitions.push(partition);
  }
  return [...new Set(partitions)];
}
