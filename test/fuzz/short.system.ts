import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runRound, TARGETS } from './targets.js';

for (const target of Object.keys(TARGETS)) {
  test(`a short fuzz run of ${target} finds nothing`, async () => {
    for (let seed = 1; seed <= 150; seed++) {
      await assert.doesNotReject(
        async () => runRound(target, seed),
        `npm run fuzz -- --only ${target} --seed ${seed} --rounds 1`,
      );
    }
  });
}
