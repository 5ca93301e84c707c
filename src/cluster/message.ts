// A batch of observations as it lies in the stream or the spool: one byte of format version, then gzipped JSON.
import { gunzipSync, gzipSync } from 'node:zlib';
import { ThreadtapError } from '../core/errors.js';
import type { Block } from '../forum/observation.js';
import type { Delivery } from '../sensor/sink.js';
import { messageSchema, type Packed, type Sequenced } from './message-schema.js';

const MESSAGE_FORMAT = 2;
/** Of the JSON. A batch is split until it is under this too. */
const MAX_INFLATED_BYTES = 64 * 2 ** 20;

export interface ObservationBatch extends Pick<Delivery, 'source' | 'watched' | 'missed' | 'exclude'> {
  readonly observations: readonly Sequenced[];
}

/** Each block in full takes the next number, and is named by that number after. */
function pack(observations: readonly Sequenced[]): Packed[] {
  const numbers = new Map<Block, number>();
  const once = (block: Block): Block | number => numbers.get(block) ?? (numbers.set(block, numbers.size) && block);
  return observations.map((one) => (one.kind === 'view' ? { ...one, blocks: one.blocks.map(once) } : one));
}

function unpack(observations: readonly Packed[]): Sequenced[] {
  const blocks: Block[] = [];
  const whole = (block: Block | number): Block => {
    const found = blocks[typeof block === 'number' ? block : blocks.push(block) - 1];
    if (found === undefined) throw new RangeError('a message names a block that it does not hold');
    return found;
  };
  return observations.map((one) => (one.kind === 'view' ? { ...one, blocks: one.blocks.map(whole) } : one));
}

function halves<Item>(items: readonly Item[]): Item[][] {
  return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
}

/** A page too large for one message goes in several parts, of which only the first counts as a view. */
function split(observations: readonly Sequenced[]): Sequenced[][] | null {
  const only = observations[0]!;
  if (observations.length > 1) return halves(observations);
  if (only.kind !== 'view' || only.blocks.length === 0) return null;
  const [first, second] = halves(only.blocks);
  const rest = { ...only, id: `${only.id}+${first!.length}`, reader: null, blocks: second! };
  return only.reader === null && first!.length === 0 ? null : [[{ ...only, blocks: first! }], [rest]];
}

/** As few messages as the limit allows. Each stands alone. */
export function encodeBatch(batch: ObservationBatch, maxBytes: number, tooLarge: () => void): Buffer[] {
  const json = Buffer.from(JSON.stringify({ ...batch, observations: pack(batch.observations) }));
  if (json.length <= MAX_INFLATED_BYTES) {
    const message = Buffer.concat([Buffer.of(MESSAGE_FORMAT), gzipSync(json, { level: 3 })]);
    if (message.length <= maxBytes) return [message];
  }
  const parts = split(batch.observations);
  if (parts === null) tooLarge();
  return (parts ?? []).flatMap((observations) => encodeBatch({ ...batch, observations }, maxBytes, tooLarge));
}

/** The size of a batch's JSON, as gzip's trailer tells it. Only for a message that has been decoded. */
export function inflatedBytes({ buffer, byteOffset, length }: Uint8Array): number {
  return new DataView(buffer).getUint32(byteOffset + length - 4, true);
}

/** Null if it is no batch. A batch from a later release is an error, since dropping it would lose posts. */
export function decodeBatch(message: Uint8Array): ObservationBatch | null {
  const isGzip = message[1] === 0x1f && message[2] === 0x8b;
  if (isGzip && message[0]! > MESSAGE_FORMAT) {
    throw new ThreadtapError(
      'ARCHIVE_FORMAT',
      `a batch has format ${message[0]}, and this threadtap reads up to ${MESSAGE_FORMAT}: upgrade it`,
    );
  }
  try {
    const json = gunzipSync(message.subarray(1), { maxOutputLength: MAX_INFLATED_BYTES }).toString();
    const batch = messageSchema.parse(JSON.parse(json));
    return { ...batch, observations: unpack(batch.observations) };
  } catch {
    return null;
  }
}
