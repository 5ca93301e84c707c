import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Post, VersionHead } from './records.js';
import { type Codec, jsonCodec } from '../../kv/table.js';

/** A version before the latest. */
export interface StoredVersion extends VersionHead {
  /** The start of its text's MD5, in hex. LevelDB does not check what it reads. */
  readonly check: string;
  /** Makes this version from the next one or, if `whole`, from nothing. */
  readonly delta: Buffer;
  readonly whole: boolean;
}

const [TIME, CHECK, FLAGS, OFFSETS] = [0, 8, 12, 13];
const [WRITTEN, WHOLE] = [1, 2];

/**
 * Binary, since a small edit's delta is shorter than the same head in JSON. The other four times follow as a line of
 * offsets in base 36, empty for null: capture times in microseconds, and server dates in milliseconds.
 */
export const versionCodec: Codec<StoredVersion> = {
  encode({ time, requested, rendered, shown, written, whole, check, delta }) {
    const head = Buffer.alloc(OFFSETS);
    head.writeDoubleBE(time, TIME);
    head.write(check, CHECK, 'hex');
    head.writeUInt8((written ? WRITTEN : 0) | (whole ? WHOLE : 0), FLAGS);
    const second = Math.floor(time / 1000) * 1000;
    const offsets = [
      (time - requested) * 1000,
      ((shown?.time ?? NaN) - time) * 1000,
      (rendered ?? NaN) - second,
      (shown?.rendered ?? NaN) - second,
    ].map((offset) => (Number.isNaN(offset) ? '' : Math.round(offset).toString(36)));
    return Buffer.concat([head, Buffer.from(`${offsets.join()}\n`), delta]);
  },
  decode(bytes) {
    const time = bytes.readDoubleBE(TIME);
    const end = bytes.indexOf('\n', OFFSETS);
    const [took, waited, rendered, shownRendered] = bytes.toString('latin1', OFFSETS, end).split(',');
    const date = (offset?: string): number | null =>
      offset ? Math.floor(time / 1000) * 1000 + parseInt(offset, 36) : null;
    return {
      time,
      requested: time - parseInt(took!, 36) / 1000,
      rendered: date(rendered),
      shown: waited ? { time: time + parseInt(waited, 36) / 1000, rendered: date(shownRendered) } : null,
      written: (bytes.readUInt8(FLAGS) & WRITTEN) !== 0,
      whole: (bytes.readUInt8(FLAGS) & WHOLE) !== 0,
      check: bytes.toString('hex', CHECK, FLAGS),
      delta: bytes.subarray(end + 1),
    };
  },
};

export function checkOf(md5: string): string {
  return md5.slice(0, (FLAGS - CHECK) * 2);
}

/** From this size, deflate saves enough over LevelDB's own compression to be worth its time. */
const DEFLATE_BYTES = 4096;
const DEFLATED = Buffer.from('z');
const json = jsonCodec<Post>();

export const postCodec: Codec<Post> = {
  encode(post) {
    const bytes = json.encode(post);
    return bytes.length < DEFLATE_BYTES ? bytes : Buffer.concat([DEFLATED, deflateRawSync(bytes, { level: 1 })]);
  },
  decode: (bytes) => json.decode(bytes[0] === DEFLATED[0] ? inflateRawSync(bytes.subarray(1)) : bytes),
};
