import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '#src/coverage/numbers.js';
import { sampleStrata } from '#src/coverage/strata.js';
import { simulate } from '../support/search-simulation.js';

test('95% intervals hold the truth in at least 90 of 100 runs, and are narrow enough to use', async () => {
  const result = await simulate(100, 120, { posts: 6000 }, (search, seed) => sampleStrata(search, seeded(seed)));
  for (const rate of [result.overall, result.boards, result.periods, result.sizes]) assert.ok(rate >= 90, `${rate}`);
  assert.ok(result.width < 0.18, `width ${result.width}`);
});
