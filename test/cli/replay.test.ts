import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { busyForum } from '../support/busy-forum.js';
import { scratch, threadtap } from '../support/cli.js';

const SITE = ['--site', 'forum.example=phpbb'];
const capture = busyForum(8, { pace: 3 }).save(join(scratch(), 'forum.pcap'));

test('a person gets the changes, a summary and the next step', () => {
  const { stdout, stderr } = threadtap('replay', capture, ...SITE, '--data', scratch());
  assert.match(stdout, /^2026-01-05 09:00:00 {2}new thread {2}forum\.example {2}thread 11$/m);
  assert.match(stderr, /8 new threads, 24 replies, 8 edits, 8 deletions, 56 views/);
  assert.match(stderr, /32 new posts, 40 new versions/);
  assert.match(stderr, /% of the bytes needed no extraction/);
  assert.match(stderr, /threadtap serve --data/);
  assert.doesNotMatch(stderr, /WARNING|FAULT/);
});
