import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';

const TESTS = new URL('../', import.meta.url);

async function load(half: number) {
  const files = readdirSync(TESTS, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.test.ts'));
  for (const [at, file] of files.sort().entries()) if (at % 2 === half) await import(new URL(file, TESTS).href);
}

/** Runs every second `*.test.ts` file in this process. A process for each file would spend half of the time on loading. */
export function runHalf(half: 0 | 1) {
  const loading = load(half);
  // The others wait behind this one, so no file's set-up runs beside a test, and no `after` hook runs early.
  test('the test files load', () => assert.doesNotReject(loading));
}
