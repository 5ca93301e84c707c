import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Sequencer } from '#src/sensor/sequencer.js';

const at = (...names: string[]) => names.map((id) => ({ id, time: parseInt(id) }));

test('what comes late goes before what waited for it', () => {
  const sequencer = new Sequencer();
  sequencer.add(at('5b', '1', '5a', '3'));
  assert.deepEqual(sequencer.take(3, 10), at('1'));
  sequencer.add(at('4'));
  assert.deepEqual(sequencer.take(Infinity, 10), at('3', '4', '5a', '5b'));
});

test('past its capacity the oldest go on', () => {
  const sequencer = new Sequencer();
  sequencer.add(at('4', '3', '2', '1'));
  assert.deepEqual(sequencer.take(-Infinity, 2), at('1', '2'));
});
