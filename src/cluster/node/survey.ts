import { collect, type Shard, type ShardSet } from '../../core/operation.js';
import type { Broker } from '../broker.js';
import { callNode } from '../calls.js';
import type { Ownership } from '../owners.js';
import { namedPartitions, partitionName } from '../partitions.js';
import { Remote } from '../../service/rpc.js';
import { readServed, type Served } from './operations.js';

export interface PartitionState {
  readonly partition: number;
  readonly node: string | null;
  readonly state: 'served' | 'moving' | 'unreachable' | 'unowned';
  /** Null unless it is served and has an archive. */
  readonly shard: Shard | null;
}

/** A node as the asker can reach it. */
export interface PeerNode {
  /** Null if it does not answer. */
  served(): Promise<Served[] | null>;
  shard(name: string): Shard | undefined;
}

export function remoteNode(broker: Broker, name: string): Remote {
  return new Remote(`node ${name}`, callNode(broker, name));
}

export function remotePeer(broker: Broker, node: string): PeerNode {
  const remote = remoteNode(broker, node);
  return {
    served: () => collect(remote.ask(readServed, null)).catch(() => null),
    shard: (name) => remote.shard({ name, folder: name }),
  };
}

/** Asks every owner what it serves now. */
export function survey(owners: readonly Ownership[], peerOf: (node: string) => PeerNode): Promise<PartitionState[]> {
  const names = new Set(owners.flatMap(({ claim }) => claim?.node ?? []));
  const peers = new Map([...names].map((name) => [name, peerOf(name)]));
  const answers = new Map([...peers].map(([name, peer]) => [name, peer.served()]));
  return Promise.all(
    owners.map(async ({ claim }, partition): Promise<PartitionState> => {
      if (claim === null) return { partition, node: null, state: 'unowned', shard: null };
      const { node } = claim;
      const served = await answers.get(node)!;
      const entry = served?.find((one) => one.partition === partition);
      if (entry === undefined)
        return { partition, node, state: served === null ? 'unreachable' : 'moving', shard: null };
      return {
        partition,
        node,
        state: 'served',
        shard: (entry.stored && peers.get(node)!.shard(partitionName(partition))) || null,
      };
    }),
  );
}

function whyMissing({ state, node }: PartitionState): string {
  if (state === 'unowned') return 'which no node has claimed';
  return state === 'moving' ? `which node ${node} is opening or handing over` : `as node ${node} does not answer`;
}

export function shardSetOf(states: readonly PartitionState[]): ShardSet {
  const missing = new Map<string, number[]>();
  for (const state of states.filter((one) => one.state !== 'served')) {
    missing.set(whyMissing(state), [...(missing.get(whyMissing(state)) ?? []), state.partition]);
  }
  return {
    members: states.flatMap(({ shard }) => shard ?? []),
    missing: [...missing].map(([why, partitions]) => `${namedPartitions(partitions)}, ${why}`),
  };
}
