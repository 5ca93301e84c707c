import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Forum } from '../../captures/generator/forum.js';
import { attempt, jsonLines, scratch, threadtap } from '../support/cli.js';

const forum = new Forum();
const quiet = forum.start('mira', 'Quiet', 'Nobody reads this.');
const busy = forum.start('tobias', 'Busy \u202ereversed', 'Everybody reads this.');
for (let reload = 0; reload < 30; reload++) forum.view(quiet, { client: '10.0.0.1' });
for (let reader = 1; reader <= 8; reader++)
  forum.view(busy, { client: `10.0.1.${reader}`, referrer: 'https://news.example/a' });
const data = scratch();
threadtap('replay', forum.save(join(scratch(), 'forum.pcap')), '--site', 'forum.example=phpbb', '--data', data);

test('top ranks the threads of a capture by their readers, and says why', () => {
  const rows = jsonLines(threadtap('top', '--data', data, '--json').stdout);
  assert.deepEqual(
    rows.map(({ rank, thread }) => [rank, thread]),
    [
      [1, String(busy.id)],
      [2, String(quiet.id)],
    ],
  );
  const { stdout } = threadtap('top', '--data', data, '--host', 'Forum.example', '--limit', '1');
  assert.match(stdout, /Busy .*readers in the last hour.*came from news\.example/s);
  assert.doesNotMatch(stdout, /Quiet|\u202e/);
});

test('top says what the archive has when it is asked for something else', () => {
  const early = threadtap('top', '--data', data, '--at', '2001-01-01');
  assert.deepEqual([early.stdout, /The archive runs from/.test(early.stderr)], ['', true]);
  const stranger = attempt(['top', '--data', data, '--host', 'other.example']);
  assert.deepEqual([stranger.status, /forum\.example/.test(stranger.stderr)], [1, true]);
  assert.equal(attempt(['top', '--data', data, '--at', 'yesterday']).status, 2);
});
