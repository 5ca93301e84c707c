// A batch of observations as it lies in the stream or the spool: one byte of format version, then gzipped JSON.
import { gunzipSync, gzipSync } from 'node:zlib';
import { ThreadtapError } from '../core/errors.js';
import type { Observation } from '../forum/observation.js';
import { Packer, Unpacker } from '../sensor/packing.js';
import type { Delivery } from '../sensor/sink.js';
import { messageSchema } from './message-schema.js';

export const MESSAGE_FORMAT = 1;
/** Of the JSON. A batch is split until it is under this too. */
const MAX_INFLATED_BYTES = 64 * 2 ** 20;

export type Batch = Omit<Delivery, 'clock'>;

function halves<Item>(items: readonly Item[]): Item[][] {
  return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
}

/** A page too large for one message goes as several sights of its posts, of which the first is the view. */
function split(observations: readonly Observation[]): Observation[][] | null {
  const only = observations[0]!;
  if (observations.length > 1) return halves(observations);
  if (only.kind !== 'view' || only.blocks.length === 0) return null;
  const [first, second] = halves(only.blocks);
  const rest = { ...only, id: `${only.id}+${first!.length}`, reader: null, blocks: second! };
  return only.reader === null && first!.length === 0 ? null : [[{ ...only, blocks: first! }], [rest]];
}

/** As few messages as the limit allows. Each stands alone. */
export function encodeBatch(batch: Batch, maxBytes: number, tooLarge: () => void): Buffer[] {
  const { source, watched } = batch;
  const json = Buffer.from(
    JSON.stringify({ source, watched, observations: new Packer(Infinity).pack(batch.observations).observations }),
  );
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
export function decodeBatch(message: Uint8Array): Batch | null {
  const isGzip = message[1] === 0x1f && message[2] === 0x8b;
  if (isGzip && message[0]! > MESSAGE_FORMAT) {
    throw new ThreadtapError(
      'ARCHIVE_FORMAT',
      `a batch has format ${message[0]}, and this threadtap reads up to ${MESSAGE_FORMAT}: upgrade it`,
    );
  }
  try {
    const json = gunzipSync(message.subarray(1), { maxOutputLength: MAX_INFLATED_BYTES }).toString();
    const { source, watched, observations } = messageSchema.parse(JSON.parse(json));
    return { source, watched, observations: new Unpacker().unpack({ fresh: true, observations }) };
  } catch {
    return null;
  }
}
