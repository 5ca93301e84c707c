/** `format-1/` holds an archive that release 0.1.0 wrote, and what that release answered. Neither is ever made again. */
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Analysis } from '#src/analysis/analysis.js';
import * as ask from '#src/analysis/ask.js';
import { Archive } from '#src/archive/archive.js';
import { HOUR, MINUTE } from '#src/core/time.js';
import { analysed, HOST, MONDAY, view } from '../support/analysis.js';
import { ROOT, scratch } from '../support/cli.js';

const FIXTURE = join(ROOT, 'test/analysis/format-1');
const released = JSON.parse(readFileSync(join(FIXTURE, 'answers.json'), 'utf8'));
const HOURS = { from: '2026-01-05T09:00', to: '2026-01-05T13:00', stepSeconds: 3600 } as const;

function copy() {
  const dir = join(scratch(), 'data');
  cpSync(join(FIXTURE, 'archive'), dir, { recursive: true });
  return dir;
}

async function answers({ shards }) {
  const activity = async (filter: object) => {
    const { series, totals } = await ask.askActivity(shards, { ...HOURS, host: HOST, ...filter });
    return { series, totals };
  };
  assert.deepEqual(await activity({ board: '3' }), released.thread);
  const alerts = await ask.askAlerts(shards, {});
  return {
    host: await activity({}),
    thread: await activity({ thread: '12' }),
    referrers: (await ask.askSpread(shards, HOURS)).referrers,
    hot: (await ask.askHot(shards, {})).map(({ thread, totals }) => ({ thread, totals })),
    alerts: JSON.parse(JSON.stringify(alerts, ['id', 'kind', 'time', 'thread', 'count', 'post'])),
    watch: (await ask.askWatches(shards, HOURS))[0].series,
    events: (await ask.askEvents(shards, {})).map(({ time, behavior, thread }) => `${time} ${behavior} ${thread}`),
  };
}

test('counts, alerts and the feed of format 1 are all there, by board too, and the detector carries on', async () => {
  const forum = await analysed(copy());
  assert.deepEqual(await answers(forum), released);
  const { totals } = await ask.askActivity(forum.shards, { from: '2026-01-05T10:07', to: '2026-01-05T10:52' });
  assert.ok(totals.readers >= 7 && totals.readers <= totals.views);
  assert.equal((await ask.askWatchPreview(forum.shards, { keywords: ['spokes'] })).matches, 1);
  await forum.apply(
    Array.from({ length: 600 }, (_, who) => view(MONDAY + 15 * HOUR + (who * MINUTE) / 100, '11', who)),
  );
  const bursts = await ask.askAlerts(forum.shards, { from: '2026-01-05T15:00' });
  assert.deepEqual(new Set(bursts.map(({ thread }) => thread)), new Set(['11', null]));
  await forum.archive.erase([{ host: HOST, authors: ['yuki'] }]);
  assert.deepEqual(await ask.askAlerts(forum.shards, { kind: 'watch' }), []);
  await forum.close();
});

test('a migration that was cut off part of the way gives the same', async (t) => {
  const dir = copy();
  await (await Archive.open(dir)).close();
  const archive = await Archive.open(dir);
  const commit = archive.commit.bind(archive);
  const copies: string[] = [];
  // Every step commits, and the files of an open archive are what a killed process leaves.
  Object.defineProperty(archive, 'uncommitted', { value: Infinity });
  t.mock.method(archive, 'commit', async () => {
    cpSync(dir, copies[copies.push(join(scratch(), 'data')) - 1], { recursive: true });
    await commit();
  });
  await (await Analysis.attach(archive)).close();
  const cuts = [copies[3], copies.at(-7)!, copies.at(-6)!, copies.at(-2)!];
  await archive.close();
  for (const cut of cuts) {
    const forum = await analysed(cut);
    assert.deepEqual(await answers(forum), released);
    await forum.close();
  }
});
