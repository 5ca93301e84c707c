import { InvalidArgumentError } from 'commander';
import type { Settings } from '../config/settings.js';
import { ThreadtapError } from '../core/errors.js';
import { parsePartitionList } from '../cluster/partitions.js';

/** It becomes part of a NATS subject. */
export function nodeName(text: string): string {
  if (!/^[\w-]{1,64}$/.test(text)) throw new InvalidArgumentError('A name has letters, digits, - and _.');
  return text;
}

export function partitionsFlag(text: string): number[] {
  const partitions = parsePartitionList(text);
  if (partitions === null) throw new InvalidArgumentError('Give numbers and ranges, such as 0-7,12.');
  return partitions;
}

export function requireBroker({ nats }: Settings): void {
  if (nats.servers.length === 0)
    throw new ThreadtapError('USAGE', 'name the broker: --nats URL, or "nats.servers" in the config file');
}
