import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { collect } from '#src/core/operation.js';
import { Archive } from '#src/archive/archive.js';
import { find, readChanges } from '#src/archive/operations.js';
import { jsonLines, ROOT, scratch } from '../support/cli.js';
import { block, content, exported, faultsOf, md5, partOf, Script, SITE, SOURCE } from '../support/observations.js';

// The released program applied these observations to a new archive, and then erased the author zebedee.
const FIXTURE = join(ROOT, 'test/fixtures/moderated-format-1');
const observations = jsonLines(readFileSync(join(FIXTURE, 'observations.jsonl'), 'utf8'));

async function upgraded(t) {
  const dir = join(scratch(), 'data');
  cpSync(join(FIXTURE, 'archive'), dir, { recursive: true });
  const archive = await Archive.open(dir);
  t.after(async () => {
    assert.deepEqual(await faultsOf(archive), []);
    await archive.close();
  });
  const s = new Script();
  s.wait(86_400_000);
  return {
    archive,
    s,
    apply: (...seen) =>
      archive.apply(
        seen.map((one) => ({ ...one, id: `later ${one.id}` })),
        SOURCE,
      ),
  };
}

const summary = ({ post, thread, deleted, versions, timeline }) =>
  [post, thread, deleted, versions.map(({ text }) => text).join('|'), timeline.map(({ kind }) => kind).join()].join(
    ' ',
  );

test('format 1 keeps its posts, versions, changes and look-ups, and its traffic adds nothing a second time', async (t) => {
  const { archive } = await upgraded(t);
  const posts = await exported(archive);
  assert.deepEqual(posts.map(summary), [
    '10 1 false Opening ',
    '11 1 false Nine|Ten edit,delete,restore',
    '12 2 true Moved move,delete',
    '13 1 true Gone before delete',
    ' 1 false Waiting for its page ',
  ]);
  const ask = (operation, params) => collect(partOf(archive).ask(operation, params));
  assert.deepEqual(
    (await ask(readChanges, {})).map(({ kind }) => kind),
    ['delete', 'move', 'restore', 'delete', 'edit'],
  );
  const found = await ask(find, { md5: md5('Nine'), url: `//${SITE}/viewtopic.php?t=2` });
  assert.deepEqual(
    found.map(({ thread, post }) => [thread, post]),
    [
      ['2', null],
      ['1', '11'],
    ],
  );
  assert.deepEqual([archive.apply(observations, SOURCE), await exported(archive)], [[], posts]);
});

test('after the upgrade, erasures hold, a waiting write finds its page, and a picture is no edit', async (t) => {
  const { archive, s, apply } = await upgraded(t);
  const pictured = content('Ten', { media: [{ href: '//img.example/a.png' }] });
  apply(
    s.view('1', [
      block('11', pictured),
      block('14', 'Secret'),
      block('15', 'Waiting for its page'),
      block('16', 'Secret', { author: 'Zebedee' }),
    ]),
  );
  const posts = await exported(archive);
  assert.deepEqual(
    posts.map(({ post }) => post),
    ['10', '11', '12', '13', '15'],
  );
  assert.deepEqual(
    posts[1].versions.map(({ media }) => media.length),
    [0, 1],
  );
});
