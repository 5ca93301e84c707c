import { JetStreamApiCodes, JetStreamApiError } from '@nats-io/jetstream';
import { type KV, Kvm } from '@nats-io/kv';
import { z } from 'zod';
import type { Broker } from './broker.js';
import { allPartitions, partitionName } from './partitions.js';

/** Since NATS 2.11, a replicated stream answers 10164 while another write to the key is on its way. */
const CONFLICT_CODES: readonly number[] = [JetStreamApiCodes.StreamWrongLastSequence, 10_164];

const claimSchema = z.object({
  node: z.string(),
  /** The node whose archive this one copied, and which may therefore delete its own. */
  copiedFrom: z.string().nullable(),
});
export type Claim = z.output<typeof claimSchema>;

export interface Ownership {
  readonly claim: Claim | null;
  /** 0 while nobody has claimed the partition. */
  readonly revision: number;
}

function openBucket({ jetStream, settings, replicas }: Broker): Promise<KV> {
  // A direct read may come from a replica that is behind.
  return new Kvm(jetStream).create(`${settings.name}-owners`, { replicas, history: 1, allow_direct: false });
}

/** Which node stores which partition. It lies in JetStream's key-value store, whose compare-and-set settles every race. */
export class Owners {
  private constructor(
    private readonly broker: Broker,
    private bucket: KV,
  ) {}

  static async open(broker: Broker): Promise<Owners> {
    return new Owners(broker, await openBucket(broker));
  }

  /** Makes the table again if it is gone. */
  async reopen(): Promise<void> {
    this.bucket = await openBucket(this.broker);
  }

  async of(partition: number): Promise<Ownership> {
    const entry = await this.bucket.get(partitionName(partition));
    return {
      claim: entry?.operation === 'PUT' ? claimSchema.parse(entry.json()) : null,
      revision: entry?.revision ?? 0,
    };
  }

  /** By partition. */
  all(): Promise<Ownership[]> {
    return Promise.all(allPartitions(this.broker.settings.partitions).map((partition) => this.of(partition)));
  }

  /** Fails if someone else has written since `revision`. */
  async giveUp(partition: number, revision: number): Promise<void> {
    await this.bucket.delete(partitionName(partition), { previousSeq: revision });
  }

  /** Gives the new revision, or null if someone else has written since `revision`. */
  async write(partition: number, claim: Claim, revision: number): Promise<number | null> {
    try {
      return await this.bucket.put(partitionName(partition), JSON.stringify(claim), { previousSeq: revision });
    } catch (error) {
      if (error instanceof JetStreamApiError && CONFLICT_CODES.includes(error.code)) return null;
      throw error;
    }
  }
}
