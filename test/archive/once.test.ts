import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Observation } from '#src/forum/observation.js';
import { Archive } from '#src/archive/archive.js';
import { block, exported, newArchive, Script, SITE, SOURCE } from '../support/observations.js';

/** A window of a few minutes, for captures of an hour. */
const limits = { maxRememberedViews: 100 };

function hour(script: Script): Observation[] {
  return Array.from({ length: 360 }, (_, at) => {
    script.wait(9000);
    return at % 60 === 5 ? script.reply('1', null, `Reply ${script.time}`) : script.view('1', [block('10', 'Opening')]);
  });
}

/** Each step is one run of the program. Gives how many events each one told. */
async function runs(...steps: [source: string, observations: Observation[]][]) {
  const first = await newArchive();
  await first.close();
  const told = [];
  for (const [id, observations] of steps) {
    const archive = await Archive.open(first.dir, { limits });
    told.push(archive.apply(observations, { id }).length);
    await archive.close();
  }
  return told;
}

test('the same file again adds nothing, long after its views have left the window', async () => {
  const script = new Script();
  const [older, newer] = [hour(script), hour(script)];
  assert.deepEqual(
    await runs(['a', older], ['a', older], ['b', newer], ['a', older], ['b', newer]),
    [360, 0, 360, 0, 0],
  );
});

test('an older file, the same file for another site, and a file that has grown add what is new', async () => {
  const script = new Script();
  const [older, newer] = [hour(script), hour(script)];
  const elsewhere = older.map((seen) => ({ ...seen, site: 'other.example' }));
  assert.deepEqual(await runs(['b', newer], ['a', older], ['a', elsewhere], ['a', older]), [360, 360, 360, 0]);
  assert.deepEqual(await runs(['a', older.slice(0, 99)], ['b', newer], ['a', older], ['a', older]), [99, 360, 261, 0]);
});

test('overlapping files and a second tap with another clock count each view once', async () => {
  const all = hour(new Script());
  const skewed = all.slice(348).map((seen) => ({ ...seen, time: seen.time + 25_000 }));
  assert.deepEqual(await runs(['a', all.slice(0, 200)], ['b', all.slice(185)], ['c', skewed]), [200, 160, 0]);
});

test('a replay that was cut short still adds a view that comes late', async () => {
  const all = hour(new Script());
  const late = all.toSpliced(210, 0, all[195]).toSpliced(195, 1);
  assert.deepEqual(await runs(['a', late.slice(0, 200)], ['a', late], ['a', late]), [200, 160, 0]);
});

test('a page that was cut short the first time brings its other posts the second time, but no second view', async () => {
  const page = new Script().view('1', [block('10', 'Opening'), block('11', 'Answer')]);
  const archive = await newArchive();
  archive.apply([{ ...page, blocks: page.blocks.slice(0, 1) }, page], SOURCE);
  assert.deepEqual([(await exported(archive)).length, archive.reads.thread(SITE, '1')?.views], [2, 1]);
  await archive.close();
});

test('tens of thousands of views in one minute are all told apart, across a restart', async () => {
  const page = new Script().view('1', []);
  const views = Array.from({ length: 30_000 }, (_, at) => ({ ...page, id: at.toString(16) }));
  const archive = await newArchive();
  assert.equal(archive.apply(views.slice(0, 20_001), SOURCE).length, 20_001);
  await archive.close();
  const again = await Archive.open(archive.dir);
  assert.equal(again.apply(views, { id: 'other' }).length, 9999);
  await again.close();
});
