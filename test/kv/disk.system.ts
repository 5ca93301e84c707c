import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { busyForum } from '../support/busy-forum.js';
import { attempt, jsonLines, ROOT, scratch, threadtap } from '../support/cli.js';

const skip = process.getuid?.() !== 0 && 'needs root, to mount a small disk';
const FORMAT_1 = join(ROOT, 'test/fixtures/format-1/archive');

const made = join(scratch(), 'data');
threadtap('replay', busyForum(5).save(join(scratch(), 'a.pcap')), '--site', 'forum.example=phpbb', '--data', made);
const expected = threadtap('export', '--data', made).stdout;

/** A disk of its own with a copy of an archive. */
function diskWith(t: TestContext, archive: string) {
  const disk = scratch();
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', disk]);
  t.after(() => execFileSync('umount', [disk]));
  const data = join(disk, 'data');
  cpSync(archive, data, { recursive: true });
  return {
    data,
    fill: (leave = 0) => {
      spawnSync('sh', ['-c', `head -c ${leave} /dev/zero > spare; cat /dev/zero > filler; rm spare`], { cwd: disk });
    },
    empty: () => rmSync(join(disk, 'filler')),
    protect: () => execFileSync('mount', ['-o', 'remount,ro', disk]),
  };
}

for (const state of ['fill', 'protect'] as const) {
  test(`export, verify and backup work on a ${state === 'fill' ? 'full' : 'read-only'} disk`, { skip }, (t) => {
    const disk = diskWith(t, made);
    disk[state]();
    assert.equal(threadtap('export', '--data', disk.data).stdout, expected);
    assert.match(threadtap('verify', '--data', disk.data).stdout, /no faults/);
    const backup = scratch();
    threadtap('backup', backup, '--data', disk.data);
    assert.equal(threadtap('export', '--data', backup).stdout, expected);
    assert.equal(attempt(['erase', '--author', 'mira', '--data', disk.data]).status, 1);
  });
}

test('a read-only backup of format 1 is read, and stays as it is', { skip }, (t) => {
  const disk = diskWith(t, FORMAT_1);
  disk.protect();
  assert.equal(jsonLines(threadtap('export', '--data', disk.data).stdout).length, 12);
  assert.match(threadtap('verify', '--data', disk.data).stdout, /no faults/);
});

test('an upgrade that lacks room says so and changes nothing, and goes through once there is room', { skip }, (t) => {
  const disk = diskWith(t, FORMAT_1);
  const format = () => JSON.parse(readFileSync(join(disk.data, 'archive.json'), 'utf8')).format;
  disk.fill(100_000);
  const replay = ['replay', join(ROOT, 'captures/sample.pcap'), '--site', 'forum.example=phpbb', '--data', disk.data];
  const { status, stderr } = attempt(replay);
  assert.match(stderr, /the upgrade to format 2 copies .* Free some space/);
  assert.deepEqual([status, format(), readdirSync(disk.data).sort()], [1, 1, ['archive.json', 'level-1']]);
  disk.empty();
  threadtap(...replay);
  assert.equal(format(), 2);
});
