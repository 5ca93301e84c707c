import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SharedTally } from '#src/core/counters.js';

const counts = { totals: { seen: 'Seen.' }, levels: { open: 'Open.' }, unreadable: { odd: 'Odd.' } };

test('a second tally over the same buffer reads what the first counted', () => {
  const writer = new SharedTally([counts]);
  writer.add('seen');
  writer.add('seen', 2);
  writer.set('open', 7);
  const reader = new SharedTally([counts], writer.buffer);
  assert.deepEqual([reader.get('seen'), reader.get('open'), reader.get('odd')], [3, 7, 0]);
});

test('two layers cannot share a name', () => {
  assert.throws(() => new SharedTally([counts, counts]), /declared twice/);
});
