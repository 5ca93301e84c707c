import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { Forum } from '../../captures/generator/forum.js';
import { attempt, jsonLines, scratch, threadtap } from '../support/cli.js';
import { startDaemon } from '../support/daemon.js';
import { everythingIn, md5 } from '../support/observations.js';

const SITE = ['--site', 'forum.example=phpbb'];
const forum = new Forum();
const thread = forum.start('mira', 'Ferry times', 'When does the ferry leave?');
const answer = forum.reply('zebedee', thread, 'It leaves at nine, says the quillfeather.');
const cached = forum.cache(thread);
forum.quote('yuki', answer, 'Not on Sundays.');
forum.edit(answer, 'It leaves at ten, says the quillfeather.');
forum.delete(forum.reply('odd', thread, '=HYPERLINK("http://spam.example","渡轮")'));
forum.start('zebedee', 'Quillfeather for sale', 'Hardly used.');
forum.login('mira');
forum.message('mira', 'yuki', 'Between ourselves');
forum.preview('mira', thread, 'Only previewed');
forum.refuse('mira', thread, 'Turned down');
forum.draft('mira', thread, 'Merely drafted');
const capture = forum.save(join(scratch(), 'forum.pcap'));

const data = join(scratch(), 'data');
threadtap('replay', capture, ...SITE, '--data', data);
const exported = threadtap('export', '--data', data).stdout;

function copied() {
  const dir = join(scratch(), 'copy');
  threadtap('backup', dir, '--data', data);
  return dir;
}

function assertRefused(args: string[], status: number, message: RegExp) {
  const run = attempt(args);
  assert.deepEqual([run.status, run.stderr.trim().split('\n').length], [status, 1], run.stderr);
  assert.match(run.stderr, message);
}

test('no secret, private message, preview, refused post or draft is in any key, value or file', async () => {
  const everything = await everythingIn(data);
  assert.match(everything, /Not on Sundays/);
  for (const secret of [...forum.truth.secrets, 'Between ourselves', 'Only previewed', 'Turned down', 'Merely drafted'])
    assert.ok(!everything.includes(secret), secret);
});

test('CSV has a row for each version, and no cell that a spreadsheet would run', () => {
  const csv = threadtap('export', '--data', data, '--format', 'csv', '--thread', thread.id).stdout;
  const rows: Record<string, string>[] = parse(csv, { bom: true, columns: true });
  assert.ok(csv.startsWith('\ufeffhost,'));
  assert.deepEqual(
    rows.map(({ author, version, deleted }) => `${author} ${version} ${deleted}`),
    ['mira 1 false', 'zebedee 1 false', 'zebedee 2 false', 'yuki 1 false', 'odd 1 true'],
  );
  assert.equal(rows.at(-1)!.text, `'=HYPERLINK("http://spam.example","渡轮")`);
});

test('a long history is exported as one line, and as numbered rows', () => {
  const edited = new Forum();
  const [post] = edited.start('mira', 'Countdown', 'Wording 0').posts;
  for (let count = 1; count < 70; count += 1) edited.edit(post, `Wording ${count}`, { follow: false });
  edited.reply('yuki', post.thread, 'Enough');
  const dir = join(scratch(), 'data');
  threadtap('replay', edited.save(join(scratch(), 'edits.pcap')), ...SITE, '--data', dir);
  const wordings = Array.from({ length: 70 }, (_, count) => `Wording ${count}`);
  const lines = jsonLines(threadtap('export', '--data', dir).stdout);
  assert.deepEqual(
    lines.map(({ versions }) => versions.map(({ text }) => text)),
    [wordings, ['Enough']],
  );
  assert.deepEqual(Object.keys(lines[0]), Object.keys(lines[1]));
  const rows: Record<string, string>[] = parse(threadtap('export', '--data', dir, '--format', 'csv').stdout, {
    bom: true,
    columns: true,
  });
  assert.deepEqual([rows.length, rows[69].version, rows[69].versions, rows[69].text], [71, '70', '70', 'Wording 69']);
});

test('show finds a thread by id, address, permalink or MD5, and draws its tree', () => {
  const tree = threadtap('show', thread.id, '--data', data).stdout;
  assert.match(
    tree,
    /^Ferry times\n[^]*\n├─ #\d+ zebedee[^]*at \[-nine-\]\{\+ten\+\},[^]*\n│ {2}└─ #\d+ yuki[^]*\n└─ #\d+ odd .* deleted\n/,
  );
  assert.equal(
    threadtap('show', `https://www.forum.example/viewtopic.php?f=1&t=${thread.id}&start=10`, '--data', data).stdout,
    tree,
  );
  for (const what of [
    `http://forum.example/viewtopic.php?p=${answer.id}#p${answer.id}`,
    md5('It leaves at nine, says the quillfeather.'),
  ])
    assert.equal(threadtap('show', what, '--data', data).stdout, tree.replace(/zebedee.*/, '$&  ◀'));
  assertRefused(['show', '4040', '--data', data], 1, /no thread or post 4040/);
});

test('a backup is the same archive, private, and never overwrites', () => {
  const dir = copied();
  assert.deepEqual([threadtap('export', '--data', dir).stdout, statSync(dir).mode & 0o777], [exported, 0o700]);
  assert.equal(threadtap('replay', capture, ...SITE, '--data', dir, '--json').stdout, '');
  assertRefused(['backup', dir, '--data', data], 1, /not empty/);
});

test('erase refuses what it cannot find, and a dry run changes nothing', () => {
  assertRefused(['erase', '--data', data], 2, /say what to erase/);
  assertRefused(['erase', '--post', answer.id, '--author', 'nobody', '--data', data], 1, /no posts by nobody/);
  const [counts] = jsonLines(threadtap('erase', '--thread', thread.id, '--dry-run', '--json', '--data', data).stdout);
  assert.deepEqual([counts.posts, counts.versions, threadtap('export', '--data', data).stdout], [4, 5, exported]);
});

test("erase, through a daemon, clears every layer's tables and files, and holds against a cached page", async (t) => {
  const dir = copied();
  const search = () =>
    threadtap('query', '--data', dir, '--json', 'select p.post from post p where p.text like "%quillfeather%"').stdout;
  assert.equal(jsonLines(search()).length, 2);
  const daemon = await startDaemon(t, ['serve', '--data', dir]);
  assert.match(
    threadtap('erase', '--author', 'Zebedee', '--data', dir).stderr,
    /Erased 2 posts with 3 versions .* quotes in 1 other post/,
  );
  await daemon.stop('SIGKILL');
  assert.deepEqual(
    readdirSync(dir).filter((name) => name.startsWith('level')),
    ['level-2'],
  );
  assert.doesNotMatch(await everythingIn(dir), /quillfeather|zebedee|hardly/i);

  const later = new Forum({ time: forum.time + 60_000, seed: 2 });
  later.view(thread, { cached });
  assert.equal(
    jsonLines(threadtap('replay', later.save(join(scratch(), 'later.pcap')), ...SITE, '--data', dir, '--json').stdout)
      .length,
    1,
  );
  assert.equal(search(), '');
  assert.doesNotMatch(await everythingIn(dir), /quillfeather|zebedee|hardly/i);
  assert.match(threadtap('verify', '--data', dir).stdout, /3 posts in 2 threads: no faults/);
});
