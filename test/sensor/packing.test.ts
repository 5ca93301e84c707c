import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Packer, Unpacker } from '#src/sensor/packing.js';

const blocks = Array.from({ length: 12 }, (_, n) => ({
  post: String(n),
  content: { text: `text ${n} `.repeat(n * 10) },
}));
const view = (picks: number[]) => ({ kind: 'view', blocks: picks.map((pick) => blocks[pick]) }) as never;

test('what is unpacked equals what was packed, however little is remembered', () => {
  const packets = fc.array(fc.array(fc.array(fc.nat(11), { maxLength: 5 }), { maxLength: 4 }), { maxLength: 20 });
  fc.assert(
    fc.property(packets, fc.nat(8000), (all, maxChars) => {
      const [packer, unpacker] = [new Packer(maxChars), new Unpacker()];
      for (const observations of all.map((views) => views.map(view))) {
        assert.deepEqual(unpacker.unpack(JSON.parse(JSON.stringify(packer.pack(observations)))), observations);
      }
    }),
    { seed: 1 },
  );
});

test('a block seen before travels as a number', () => {
  const packer = new Packer(1e6);
  packer.pack([view([3, 4])]);
  assert.deepEqual(packer.pack([view([4, 3])]).observations, [{ kind: 'view', blocks: [1, 0] }]);
});
