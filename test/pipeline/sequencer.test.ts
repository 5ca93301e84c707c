import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Sequencer } from '#src/pipeline/sequencer.js';

const at = (...names: string[]) => names.map((id) => ({ id, time: parseInt(id) }) as never);

test('what comes late goes before what waited for it', () => {
  const sequencer = new Sequencer(10);
  assert.deepEqual(sequencer.advance(at('5b', '1', '5a', '3'), 3), at('1'));
  assert.deepEqual(sequencer.advance(at('4'), Infinity), at('3', '4', '5a', '5b'));
});

test('past its capacity the oldest go on', () => {
  assert.deepEqual(new Sequencer(2).advance(at('4', '3', '2', '1'), 0), at('1', '2'));
});
