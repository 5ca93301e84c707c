import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SharedCounters } from '#src/core/counters.js';

const counts = { totals: { seen: 'Seen.' }, levels: { open: 'Open.' }, unreadable: { odd: 'Odd.' } };

test('a second tally over the same buffer reads what the first counted', () => {
  const writer = new SharedCounters([counts]);
  writer.add('seen');
  writer.add('seen', 2);
  writer.set('open', 7);
  const reader = new SharedCounters([counts], writer.buffer);
  assert.deepEqual([reader.get('seen'), reader.get('open'), reader.get('odd')], [3, 7, 0]);
});

test('two layers cannot share a name', () => {
  assert.throws(() => new SharedCounters([counts, counts]), /declared twice/);
});
