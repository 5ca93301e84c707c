import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { union } from '#src/query/index/lists.js';

const rising = (numbers: number[]) => [...new Set(numbers)].sort((a, b) => a - b);

test('a union is rising and without repeats, whether its lists are dense, sparse or in order already', () => {
  const lists = fc.constantFrom(20, 2 ** 32 - 1).chain((max) => fc.array(fc.array(fc.integer({ min: 0, max }))));
  fc.assert(
    fc.property(lists, (given) => {
      const expected = rising(given.flat());
      assert.deepEqual([...union(given)], expected);
      assert.deepEqual([...union([expected.slice(0, 3), [], expected.slice(3)])], expected);
      assert.deepEqual([...union([expected.slice(0, 3), expected.slice(2)])], expected);
    }),
    { seed: 1 },
  );
});
