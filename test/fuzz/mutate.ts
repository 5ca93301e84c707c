import type { Random } from '../../captures/generator/random.js';

const EDGES = [0, 1, 0x0a, 0x0d, 0x20, 0x7f, 0x80, 0xff];
const MAX_BYTES = 200_000;

/** A few random changes. `words` are pieces of the format, which reach further into a parser than noise does. */
export function mutate(random: Random, seed: Buffer, words: readonly string[] = []) {
  let bytes = Buffer.from(seed);
  const splice = (at: number, length: number, added: Buffer) => {
    bytes = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + length)]).subarray(0, MAX_BYTES);
  };
  for (let changes = Math.min(20, Math.floor(random.pareto(1))); changes > 0; changes--) {
    const at = random.int(0, bytes.length);
    const length = Math.floor(random.pareto(0.7));
    const from = random.int(0, bytes.length);
    const piece =
      words.length > 0 && random.chance(0.7)
        ? Buffer.from(random.pick(words), 'latin1')
        : bytes.subarray(from, from + length);
    random.pick([
      () => splice(at, 1, Buffer.from([random.pick(EDGES)])),
      () => splice(at, 1, Buffer.from([(bytes[at] ?? 0) ^ (1 << random.int(0, 7))])),
      () => splice(at, 4, random.bytes(4)),
      () => splice(at, length, Buffer.alloc(0)),
      () => splice(at, 0, piece),
      () => splice(at, piece.length, piece),
      () =>
        splice(
          at,
          0,
          Buffer.alloc(Math.min(MAX_BYTES, piece.length * Math.floor(random.pareto(0.4))), piece.length ? piece : 0),
        ),
    ])();
  }
  return bytes;
}
