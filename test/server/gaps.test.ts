import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { gapMask, gapsIn } from '#src/server/gaps.js';
import { hour } from '../support/dashboard.js';

const span = (from: number, to: number) => ({ from: hour(from), to: hour(to) });

test('an hour lies in a gap exactly when no period covers it', () => {
  const period = fc.tuple(fc.nat(30), fc.nat(8)).map(([from, length]) => span(from, from + length));
  const property = fc.property(period, fc.array(period, { maxLength: 6 }), (within, watched) => {
    const gaps = gapsIn(within, watched);
    for (let time = 0.5; time < 40; time++) {
      const covers = ({ from, to }) => from < hour(time) && hour(time) < to;
      assert.equal(gaps.filter(covers).length, Number(covers(within) && !watched.some(covers)));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('only a step that was mostly unwatched and counted nothing becomes null', () => {
  const views = [0, 0, 0, 4, 0, 0];
  const edits = [0, 0, 0, 0, 0, 1];
  const mask = gapMask(
    { start: hour(0), stepSeconds: 3600 },
    [views, edits],
    [span(0.9, 3.8), span(4, 4.3), span(4.4, 9)],
  );
  assert.deepEqual(mask(views), [0, null, null, 4, null, 0]);
  assert.deepEqual(mask(edits), [0, null, null, 0, null, 1]);
});
