import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Sequencer } from '#src/sensor/sequencer.js';

function sequencerOf(...names: string[]) {
  const sequencer = new Sequencer<{ name: string; rank: number; bytes: number }>();
  const add = (name: string) => sequencer.add({ name, rank: parseInt(name), bytes: 10 });
  names.forEach(add);
  return { add, take: (...limits: [number, number, number?]) => sequencer.take(...limits).map(({ name }) => name) };
}

test('what comes late goes before what waited for it, and equal ranks keep their order', () => {
  const { add, take } = sequencerOf('5b', '1', '5a', '3');
  assert.deepEqual(take(3, 100), ['1']);
  add('4');
  assert.deepEqual(take(Infinity, 100), ['3', '4', '5b', '5a']);
});

test('past its capacity in bytes or in items, the oldest go on', () => {
  assert.deepEqual(sequencerOf('4', '3', '2', '1').take(-Infinity, 20), ['1', '2']);
  assert.deepEqual(sequencerOf('4', '3', '2', '1').take(-Infinity, 100, 3), ['1']);
});
