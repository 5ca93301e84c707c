import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { collect } from '#src/core/operation.js';
import { Archive } from '#src/archive/archive.js';
import { readSites } from '#src/archive/operations.js';
import { busyForum } from '../support/busy-forum.js';
import { jsonLines, PROGRAM, scratch, threadtap } from '../support/cli.js';
import { background } from '../support/daemon.js';
import { exported, faultsOf, partOf } from '../support/observations.js';

const captures = Array.from({ length: 12 }, (_, at) =>
  busyForum(8, { seed: at + 1, firstId: 100 * (at + 1), time: Date.UTC(2026, 0, 5, at) }).save(
    join(scratch(), 'busy.pcap'),
  ),
);
// Many small batches, and a window that most views have left by the end.
const config = join(scratch(), 'threadtap.yaml');
writeFileSync(config, 'limits: { maxUnsavedObservations: 20, maxRememberedViews: 200 }\n');
const replay = (data: string) => [
  'replay',
  ...captures,
  '--config',
  config,
  '--site',
  'forum.example=phpbb',
  '--data',
  data,
  '--json',
];

async function stateOf(data: string) {
  const archive = await Archive.open(data);
  const state = {
    faults: await faultsOf(archive),
    posts: await exported(archive),
    sites: await collect(partOf(archive).ask(readSites, {})),
    views: (await collect(archive.reads.threads())).map(({ views }) => views),
  };
  await archive.close();
  assert.deepEqual(state.faults, []);
  return state;
}

const clean = join(scratch(), 'data');
const events = jsonLines(threadtap(...replay(clean)).stdout);
const expected = await stateOf(clean);

test('a replay run again after success changes nothing', async () => {
  assert.deepEqual([events.length, threadtap(...replay(clean)).stdout], [12 * 8 * 13, '']);
  assert.deepEqual(await stateOf(clean), expected);
});

test('a replay that is killed again and again ends like one clean run', async (t) => {
  const data = join(scratch(), 'data');
  const stored = [];
  for (let round = 0; round < 3; round += 1) {
    const run = background(t, [process.execPath, PROGRAM, ...replay(data)]);
    await Promise.race([once(run.child.stdout, 'data'), run.ended]);
    await run.stop('SIGKILL');
    stored.push((await stateOf(data)).posts.length);
  }
  assert.ok(stored[0] < expected.posts.length, 'the first kill came too late to test anything');
  threadtap(...replay(data));
  assert.deepEqual(await stateOf(data), expected);
});

test('a full disk stops a replay with one clear line, and the archive is intact', async () => {
  const data = join(scratch(), 'data');
  // A limit on the size of files fails a write halfway just as a full disk does, and needs no root.
  const full = spawnSync('sh', ['-c', 'ulimit -f 500 && exec "$@"', 'sh', process.execPath, PROGRAM, ...replay(data)], {
    encoding: 'utf8',
  });
  assert.equal(full.status, 1);
  assert.match(
    full.stderr.replace(/^threadtap: warning: A post .*\n/gm, ''),
    /^threadtap: cannot write to the archive in .*Free some space.*\n$/,
  );
  const told = jsonLines(full.stdout);
  const { sites } = await stateOf(data);
  assert.equal(
    told.length,
    Object.values(sites[0].events).reduce((sum, count) => sum + count),
  );
  assert.deepEqual([...told, ...jsonLines(threadtap(...replay(data)).stdout)], events);
  assert.deepEqual(await stateOf(data), expected);
});
