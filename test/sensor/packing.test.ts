import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { markCached, withFirst } from '#src/forum/blocks/reuse.js';
import type { Block, Observation, View } from '#src/forum/observation.js';
import { Packer, Unpacker } from '#src/sensor/packing.js';

const EMPTY = { quotes: [], links: [], attachments: [], code: [], fields: {} };
const PARTS = [
  {},
  { links: [{ href: '/a', text: '' }], fields: { a: [] } },
  { media: [{ href: '/b' }], partial: true },
] as const;
const blocks = Array.from({ length: 12 }, (_, n): Block => {
  const block = {
    post: String(n),
    content: n === 5 ? null : { text: `text ${n} `.repeat(n * 10), md5: `md5 ${n}`, ...EMPTY, ...PARTS[n % 3] },
    author: n % 4 ? 'ada' : null,
    parent: n % 5 ? null : '1',
    posted: null,
    first: [true, false, null][n % 3]!,
    deleted: n > 9,
    ...(n % 4 === 1 && { authorId: '7', editor: 'bo', number: n }),
  };
  if (n % 2 === 0) markCached(block);
  return block;
});
const view = (shown: Block[]) => ({ kind: 'view', blocks: shown }) as never;

function channel(maxChars: number) {
  const [packer, unpacker] = [new Packer(maxChars), new Unpacker()];
  return (observations: Observation[]) => unpacker.unpack(JSON.parse(JSON.stringify(packer.pack(observations))));
}

test('what is unpacked equals what was packed, however little is remembered', () => {
  const packets = fc.array(fc.array(fc.array(fc.constantFrom(...blocks), { maxLength: 5 }), { maxLength: 4 }), {
    maxLength: 20,
  });
  fc.assert(
    fc.property(packets, fc.nat(8000), (all, maxChars) => {
      const send = channel(maxChars);
      for (const observations of all.map((views) => views.map(view)))
        assert.deepEqual(send(observations), observations);
    }),
    { seed: 1 },
  );
});

test('only a block that the worker reuses is kept, and arrives as the same object', () => {
  const send = channel(1e6);
  const shown = () => (send([view([blocks[2]!, withFirst(blocks[2]!, true), blocks[3]!])])[0] as View).blocks;
  const [before, after] = [shown(), shown()];
  assert.deepEqual(
    after.map((block, at) => block === before[at]),
    [true, true, false],
  );
});
