import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { test } from 'node:test';
import type { Observation } from '#src/forum/observation.js';
import type { Table } from '#src/kv/table.js';
import * as ask from '#src/analysis/ask.js';
import { DAY, HOUR, iso, MINUTE } from '#src/core/time.js';
import { analysed, HOST, MONDAY, view, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const OTHER = 'other.example';
const settings = { watches: [{ name: 'safety', keywords: ['crack'], sites: [] }] };
const PERIOD = { from: iso(MONDAY), to: iso(MONDAY + 12 * HOUR) };

/** Ten quiet hours on two hosts, and then a thread that takes off. */
function traffic(): Observation[] {
  const seen: Observation[] = [];
  for (const [offset, site] of [HOST, OTHER].entries()) {
    for (let at = 0; at < 600; at++) {
      const time = MONDAY + at * MINUTE + offset;
      seen.push(view(time, String(at % 3), at % 170, { site, referrer: `blog${at % 4}.example`, zone: 'europe' }));
      if (at % 5 === 0) seen.push(write('RTB', time + 9, '1', String(100 + at), 'Plain chatter', { site }));
    }
  }
  const start = MONDAY + 9.5 * HOUR + 20;
  seen.push(write('PNTB', start, 'secret', '900', 'Zanzibar crack', { title: 'Zanzibar forks' }));
  for (let at = 1; at < 9; at++)
    seen.push(write('RTB', start + at * 1000, 'secret', String(900 + at), 'Zanzibar indeed'));
  for (let at = 1; at < 200; at++) seen.push(view(start + at * 2001, 'secret', at));
  return seen.sort((a, b) => a.time - b.time);
}

async function answers({ shards }) {
  return {
    period: await ask.askPeriod(shards),
    activity: await ask.askActivity(shards, PERIOD),
    spread: await ask.askSpread(shards, PERIOD),
    hot: await ask.askHot(shards, {}),
    words: (await ask.askWords(shards, { host: HOST })).map(({ word, posts }) => [word, posts]),
    alerts: (await ask.askAlerts(shards, {})).map((alert) => ({ ...alert, id: 0, number: 0 })),
    events: (await ask.askEvents(shards, {})).map(({ number: _number, ...event }) => event),
    watches: (await ask.askWatches(shards, PERIOD)).map(({ series }) => series),
  };
}

async function analyse(seen: Observation[], store = {}) {
  const forum = await analysed(scratch(), { settings }, store);
  await forum.apply(seen);
  return forum;
}

async function stored({ analysis }) {
  const entries = [];
  for (const [name, table] of Object.entries<Table<unknown>>(analysis.tables))
    for await (const [key, value] of table.range())
      entries.push([name, key, value instanceof Map ? [...value] : value]);
  return entries;
}

test('crashes, restarts and a repeated replay give what one run does', async () => {
  const seen = traffic();
  const whole = await analyse(seen);
  const expected = await answers(whole);
  assert.deepEqual([expected.alerts.length, expected.words[0]], [3, ['zanzibar', 9]]);
  let dir = scratch();
  for (const end of [100, 777, seen.length - 220, seen.length - 150, seen.length]) {
    const forum = await analysed(dir, { settings });
    await forum.apply(seen.slice(0, end));
    forum.archive.apply(seen.slice(end, end + 40), { id: 'generated' });
    // The files of an open archive are what a killed process leaves.
    cpSync(dir, (dir = scratch()), { recursive: true });
    await forum.close();
  }
  const revived = await analysed(dir, { settings });
  await revived.apply(seen);
  assert.deepEqual(await answers(revived), expected);
  assert.deepEqual(revived.logged, []);
  await Promise.all([whole.close(), revived.close()]);
});

test('two parts answer as one archive does', async () => {
  const seen = traffic();
  const forums = await Promise.all(
    [seen, ...[HOST, OTHER].map((host) => seen.filter(({ site }) => site === host))].map((part) => analyse(part)),
  );
  const shards = { members: forums.slice(1).flatMap((forum) => forum.shards.members), missing: [] };
  assert.deepEqual(await answers({ shards }), await answers(forums[0]));
  await Promise.all(forums.map((forum) => forum.close()));
});

test('no text is stored, and an erased thread leaves no trace', async () => {
  const forum = await analyse(traffic());
  assert.doesNotMatch(JSON.stringify(await stored(forum)), /zanzibar|chatter|author/i);
  assert.match(JSON.stringify(await stored(forum)), /secret/);
  await forum.archive.erase([{ host: HOST, threads: ['secret'] }]);
  assert.doesNotMatch(JSON.stringify([await stored(forum), await answers(forum)]), /zanzibar|secret/i);
  const without = await analyse(traffic().filter(({ thread }) => thread !== 'secret'));
  const words = async (from) => (await stored(from)).filter(([name]) => name === 'hourWords');
  assert.deepEqual(await words(forum), await words(without));
  await Promise.all([forum.close(), without.close()]);
});

test('a thread that is excluded later goes too', async () => {
  const forum = await analyse(traffic());
  forum.archive.configure({ policy: { exclude: [{ site: HOST, boards: [], threads: ['secret'] }] } });
  await forum.archive.expire(MONDAY + DAY);
  assert.doesNotMatch(JSON.stringify([await stored(forum), await answers(forum)]), /zanzibar|secret/i);
  await forum.close();
});

test('retention leaves only what the detector has learnt of hosts', async () => {
  const forum = await analyse(traffic(), { policy: { retentionDays: 7 } });
  await forum.archive.expire(MONDAY + 5 * DAY);
  assert.equal((await ask.askActivity(forum.shards, PERIOD)).totals.views, 1399);
  await forum.archive.expire(MONDAY + 9 * DAY);
  const left = (await stored(forum)).filter(([, , value]) => value.length !== 0).map(([name]) => name);
  assert.deepEqual([...new Set(left)], ['meta', 'hosts', 'watches']);
  await forum.close();
});

test('switched off, it stores nothing, until a reload switches it on', async () => {
  const forum = await analysed(scratch(), { settings: { ...settings, enabled: false } });
  await forum.apply(traffic());
  assert.deepEqual(await stored(forum), []);
  await forum.analysis.configure({ settings });
  await forum.apply([write('RTB', MONDAY + DAY, '1', '2000', 'A crack')]);
  assert.equal(forum.counters.get('watch_alerts'), 1);
  await forum.close();
});
