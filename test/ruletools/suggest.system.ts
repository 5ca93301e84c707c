import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { asker } from '../../captures/generator/dialects/asker.js';
import { Forum } from '../../captures/generator/forum.js';
import { plain } from '../../captures/generator/markup.js';
import type { Dialect } from '../../captures/generator/model.js';
import { score } from '../../captures/generator/score.js';
import { DIALECTS, tour } from '../../captures/generator/tour.js';
import { attempt, scratch, threadtap } from '../support/cli.js';

const FLAWLESS = { missed: [], invented: [], wrongPosts: [], extraPosts: 0, leaks: [] };

const saved = (forum: Forum) => forum.save(join(scratch(), 'forum.pcap'));
const suggest = (forum: Forum, ...flags: string[]) =>
  attempt(['rules', 'suggest', saved(forum), '--host', 'forum.example', ...flags]);

function learn(forum: Forum) {
  const run = suggest(forum, '--no-recognize');
  assert.equal(run.status, 0, run.stderr);
  return run.stdout;
}

function grade(rules: string, forum: Forum) {
  const [file, data] = [join(scratch(), 'rules.yaml'), scratch()];
  writeFileSync(file, rules);
  const site = `forum.example=${file}`;
  const replayed = threadtap('replay', saved(forum), '--site', site, '--data', data, '--json', '--workers', '1');
  return score(forum.truth, replayed.stdout, threadtap('export', '--data', data).stdout);
}

function shortSession(dialect: Dialect) {
  const forum = new Forum({ dialect, firstId: 1 });
  const thread = forum.start('mira', 'Rain barrels', 'Which size suits a small shed roof?');
  forum.reply('tobias', thread, 'Two hundred litres fill in one storm.');
  forum.reply('mira', thread, 'Then I will link two of them.');
  return { forum, thread };
}

for (const [name, dialect] of Object.entries(DIALECTS)) {
  test(`${name}: rules learnt on one capture read another, in another folder, and quote nothing of the first`, () => {
    const lesson = tour(1, { dialect });
    const rules = learn(lesson);
    assert.deepEqual(grade(rules, tour(2, { dialect, folder: '/talk/', gzip: true })), FLAWLESS);
    const posts = lesson.threads.flatMap((thread) => thread.posts);
    const typed = posts.flatMap(({ text, author, thread }) => [plain(text), author.name, ...thread.title.split(' ')]);
    assert.deepEqual(
      [...lesson.truth.secrets, ...typed].filter((words) => rules.includes(words)),
      [],
    );
  });
}

test('an opening post that stands apart keeps an id of its own', () => {
  const dialect = asker('own');
  assert.deepEqual(grade(learn(tour(3, { dialect })), tour(4, { dialect })), FLAWLESS);
});

test('an opening post with only the number of its thread is not mixed up with the reply of that number', () => {
  const dialect = asker('apart');
  const forum = new Forum({ dialect, firstId: 1 });
  const threads = Array.from({ length: 11 }, (_, at) => {
    const thread = forum.start('mira', `Bed ${at}`, `What grows in bed ${at}?`);
    forum.reply('tobias', thread, `Leeks did well in bed ${at}.`);
    return thread;
  });
  assert.equal(threads[0]!.posts[1]!.id, threads[10]!.id);
  assert.deepEqual(grade(learn(tour(3, { dialect })), forum), FLAWLESS);
});

test("a bare notice with no time gets a pattern once two posts show it, and that never holds the editor's name", () => {
  const plainly = asker('own');
  const dialect: Dialect = {
    ...plainly,
    view: (page, visit) =>
      plainly.view(page, visit).map(([request, response]) => {
        const body = String(response.body).replace(/Bewerkt om \S+ door (\w+)/g, 'Bewerkt door $1, versie 2');
        return [request, { ...response, body }];
      }),
  };
  const { forum, thread } = shortSession(dialect);
  forum.edit(thread.posts[1]!, 'Three hundred litres are safer in a wet autumn.', { by: 'mira' });
  assert.doesNotMatch(learn(forum), /remove:/);
  forum.edit(thread.posts[2]!, 'Then one will do for now.');
  forum.reply('tobias', thread, 'Put it on some bricks so that a can fits under the tap.');
  const rules = learn(forum);
  assert.match(rules, /Bewerkt door/);
  assert.doesNotMatch(rules, /mira|tobias|Measure/);
  forum.reply('mira', thread, 'A note on the lid.\nBewerkt door de smid.');
  assert.deepEqual(grade(rules, forum), FLAWLESS);
});

test('a short edit above a signature and a notice is not taken for a deletion', () => {
  const { forum, thread } = shortSession(DIALECTS.asker);
  forum.edit(thread.posts[1]!, 'Make that three.');
  const rules = learn(forum);
  assert.match(rules, /does: edit/);
  assert.doesNotMatch(rules, /does: delete/);
});

test('a short session gives rules for what it has, and says what to record for the rest', () => {
  const { forum } = shortSession(DIALECTS.phpbb);
  const rules = learn(forum);
  assert.deepEqual(grade(rules, forum), FLAWLESS);
  for (const gap of ['a quote', 'an edit', 'a deleted post', 'a deleted thread', 'a later page'])
    assert.match(rules, new RegExp(`# - ${gap}[:,] `));
  assert.doesNotMatch(rules, /# - a (reply|new thread):|does: (edit|delete)/);
});

test('a private message gets no rule, and the file says so', () => {
  const { forum } = shortSession(DIALECTS.lantern);
  forum.message('mira', 'tobias', 'The key is under the third pot.');
  const rules = learn(forum);
  assert.match(rules, /never came back on a thread page.*\n(# - .*\n)*# - POST board.cgi\?job=whisper/);
  assert.deepEqual(grade(rules, forum).leaks, []);
});

test('a reply whose answer a refusal gets too waits for a page', () => {
  const silent: Dialect = {
    ...DIALECTS.relay,
    write: (submission, visit) =>
      DIALECTS.relay
        .write(submission, visit)
        .map(([request, response]) => [request, submission.kind === 'reply' ? { status: 204 } : response]),
  };
  const { forum, thread } = shortSession(silent);
  forum.refuse('tobias', thread, 'Words that the forum threw away.');
  forum.view(thread);
  const rules = learn(forum);
  assert.match(rules, /does: reply\n(?: {4}.*\n)* {4}unproven: true/);
  assert.deepEqual(grade(rules, forum), FLAWLESS);
});

test('a bundled engine is recognised, and an unknown one is learnt', () => {
  const { forum } = shortSession(DIALECTS.phpbb);
  const { stdout } = suggest(forum);
  assert.match(stdout, /^extends: phpbb$/m);
  assert.deepEqual(grade(stdout, forum), FLAWLESS);
  assert.match(suggest(shortSession(DIALECTS.quill).forum).stdout, /does: reply/);
});

test('a capture that teaches nothing gets one line that says why', () => {
  const elsewhere = new Forum({ host: 'other.example' });
  elsewhere.list();
  const quiet = new Forum();
  quiet.view(quiet.unseen(() => quiet.start('mira', 'Old news', 'Written long ago.')));
  const lone = new Forum();
  lone.start('mira', 'Anyone here?', 'Nobody has answered this.');
  for (const [forum, cause] of [
    [elsewhere, /no plain HTTP pages of forum.example. It has other.example/],
    [quiet, /sends any text/],
    [lone, /two or more posts/],
  ] as const) {
    const { status, stdout, stderr } = suggest(forum, '--no-recognize');
    assert.deepEqual([status, stdout, stderr.trim().split('\n').length], [1, '', 1]);
    assert.match(stderr, cause);
  }
});
