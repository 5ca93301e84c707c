import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FORMAT } from '#src/kv/folder.js';
import { busyForum } from '../support/busy-forum.js';
import { jsonLines, ROOT, scratch, threadtap } from '../support/cli.js';

// Each folder has a capture of busyForum(3), the archive that replaying it and one query made, and that archive's
// export. They stand for what users have on disk, so they are never made again: a new format adds a folder.
const FIXTURES = join(ROOT, 'test/fixtures');
const formats = readdirSync(FIXTURES).filter((name) => name.startsWith('format-'));

/** The value without the fields that `older` does not have. */
function cutTo(older, value) {
  if (Array.isArray(value)) return value.map((item, at) => cutTo(older?.[at], item));
  if (!older || typeof older !== 'object' || !value) return value;
  return Object.fromEntries(Object.keys(older).map((key) => [key, cutTo(older[key], value[key])]));
}

test('the current format has a fixture', () => assert.ok(formats.includes(`format-${FORMAT}`)));

for (const name of formats) {
  test(`an archive of ${name} is read, searched and added to`, () => {
    const data = join(scratch(), 'data');
    cpSync(join(FIXTURES, name, 'archive'), data, { recursive: true });
    const run = (...args: string[]) => jsonLines(threadtap(...args, '--data', data, '--json').stdout);
    const replay = (capture: string) => run('replay', capture, '--site', 'forum.example=phpbb');
    const expected = jsonLines(readFileSync(join(FIXTURES, name, 'export.jsonl'), 'utf8'));

    assert.deepEqual(replay(join(FIXTURES, name, 'capture.pcap.gz')), []);
    assert.deepEqual(cutTo(expected, run('export')), expected);
    assert.equal(run('query', 'select p.post from post p where p.text like "%Better answer%"').length, 3);
    assert.equal(run('top').length, 3);
    const later = busyForum(1, { seed: 9, firstId: 500, time: Date.UTC(2026, 1, 1) });
    assert.equal(replay(later.save(join(scratch(), 'later.pcap'))).length, later.truth.events.length);
    const [{ posts, faults }] = run('verify');
    assert.deepEqual([posts, faults], [expected.length + 4, 0]);
  });
}
