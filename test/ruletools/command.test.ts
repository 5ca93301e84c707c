import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Forum } from '../../captures/generator/forum.js';
import { attempt, jsonLines, ROOT, scratch, threadtap } from '../support/cli.js';
import { PLAIN_RULES } from '../support/pages.js';

function saved(text: string) {
  const path = join(scratch(), 'own.yaml');
  writeFileSync(path, text);
  return path;
}

test('the examples of every bundled file pass', () => {
  const lines = threadtap('rules', 'test').stdout.trim().split('\n');
  assert.equal(lines.filter((line) => /^\w+: ([1-9]\d*) of \1 examples passed$/.test(line)).length, 13);
});

test('an example that fails says what was found, and why', () => {
  const run = attempt([
    'rules',
    'test',
    saved(`${PLAIN_RULES}examples:
  - { name: one, request: POST /t/1, form: { text: a }, headers: { location: /p/2 }, expect: [{ post: 3 }] }
  - { name: two, request: POST /t/1, form: { text: a }, expect: [{ does: reply }] }`),
  ]);
  assert.equal(run.status, 1);
  assert.match(run.stdout, /one\n {2}expect\[0\]\.post is 3, but the rules found "2"/);
  assert.match(run.stdout, /two\n.*found \[\]\n {2}reply: took no effect: nothing in "accepted" holds/);
});

test('a bad file gets one line', () => {
  const run = attempt(['rules', 'test', saved('format: 1\nveiws: {}')]);
  assert.equal(run.status, 1);
  assert.match(run.stderr, /^threadtap: .*own\.yaml:2: veiws: no such key\n$/);
});

test('the published schema is the one in force', () => {
  const published = readFileSync(join(ROOT, 'rules/rules.schema.json'), 'utf8');
  assert.deepEqual(JSON.parse(threadtap('rules', 'schema').stdout), JSON.parse(published));
});

test('explain tells what matched and why the rest did not, with no secret', () => {
  const forum = new Forum();
  forum.login('mira');
  const thread = forum.start('mira', 'Bells', 'They ring');
  forum.reply('tobias', thread, 'Loudly');
  const capture = forum.save(join(scratch(), 'a.pcap'));

  const rows = jsonLines(
    threadtap('rules', 'explain', capture, '--site', 'forum.example=phpbb', '--json', '--all').stdout,
  );
  const found = rows.flatMap((row) => row.found);
  assert.deepEqual(
    found.map(({ does }) => does),
    ['new-thread', 'view', 'reply', 'view'],
  );
  assert.deepEqual(
    found[3].posts.map(({ text }: { text: string }) => text),
    ['They ring', 'Loudly'],
  );
  for (const secret of forum.truth.secrets) assert.ok(!JSON.stringify(rows).includes(secret), secret);

  const wrong = saved(`format: 1
extends: phpbb
views: { page: { posts: { each: article } } }
actions: { reply: { request: 'POST posting.php?mode=reply&send' }, delete-post: null, delete-only-post: null }`);
  const { stdout } = threadtap('rules', 'explain', capture, '--site', `forum.example=${wrong}`);
  assert.match(stdout, /page: "posts\.each" and "posts\.id" found no post/);
  assert.match(stdout, /reply: "request" does not fit: it needs send/);
});

test('the rule files in the reference are well-formed, and their examples pass', () => {
  const files = [...readFileSync(join(ROOT, 'docs/rules.md'), 'utf8').matchAll(/```yaml\n(.*?)```/gs)];
  const { stdout } = threadtap('rules', 'test', ...files.map(([, text]) => saved(text!)));
  assert.match(stdout, /1 of 1 examples passed\n.*well-formed/);
});
