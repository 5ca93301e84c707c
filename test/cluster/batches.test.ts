import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decodeBatch, encodeBatch } from '#src/cluster/message.js';
import { parsePartitionList, partitionList, partitionOf } from '#src/cluster/partitions.js';
import { Spool } from '#src/cluster/spool.js';
import { processCounters } from '#src/config/layers.js';
import { scratch } from '../support/cli.js';

const noise = (seed: string, bytes: number) =>
  createHash('shake256', { outputLength: bytes }).update(seed).digest('base64');
const block = (post: string, bytes: number) => {
  const content = {
    text: noise(post, bytes),
    md5: '0'.repeat(32),
    quotes: [],
    links: [],
    attachments: [],
    code: [],
    fields: {},
  };
  return { post, content, author: null, parent: null, posted: null, first: null, deleted: false };
};
const observed = (time: number) => ({
  id: `o${time}`,
  site: 'a.example',
  time,
  requested: time,
  rendered: null,
  threadUrl: null,
  postUrl: null,
  thread: '1',
});
const reader = { hash: 1, crawler: false, zone: null, referrer: null };
const view = (time: number, blocks: ReturnType<typeof block>[] = []) =>
  ({ ...observed(time), kind: 'view', reader, title: null, board: null, deleted: false, blocks }) as const;
const deletion = (time: number) => ({ ...observed(time), kind: 'delete', post: '5' }) as const;
const batch = (...observations) => ({ source: 'test', watched: null, observations });

test('a site stays in its partition for good', () => {
  // Its MD5 begins with e24dd153.
  assert.equal(partitionOf('forum.example', 16), 0xe24dd153 % 16);
});

test('partition lists read as they are written', () => {
  assert.equal(partitionList([8, 0, 2, 1, 10, 11]), '0-2,8,10-11');
  assert.deepEqual(parsePartitionList('0-2, 8,1'), [0, 1, 2, 8]);
  assert.deepEqual(['', '3-1', 'a', '1,'].map(parsePartitionList), [null, null, null, null]);
});

test('a page over the payload limit goes in pieces, as one view, and only a post that cannot fit is given up', () => {
  const blocks = [block('1', 600), block('2', 600), block('3', 5000), block('4', 600)];
  let givenUp = 0;
  const messages = encodeBatch(batch(deletion(1), view(2, blocks)), 1200, () => givenUp++);
  assert.ok(messages.every(({ length }) => length <= 1200));
  const views = messages.flatMap((message) => decodeBatch(message)!.observations).filter((one) => one.kind === 'view');
  assert.deepEqual(
    views.flatMap((one) => one.blocks),
    [blocks[0], blocks[1], blocks[3]],
  );
  assert.equal(views.filter((one) => one.reader !== null).length, 1);
  assert.equal(new Set(views.map(({ id }) => id)).size, views.length);
  assert.equal(givenUp, 1);
});

test('a full spool sheds views first, counts them, and is found again after a restart', () => {
  const [dir, counters] = [scratch(), processCounters()];
  const open = () => new Spool(dir, () => 4 * 4096, counters);
  const shed = () => [counters.get('spool_shed_views'), counters.get('spool_shed_writes')];
  const spool = open();
  for (const time of [10, 20, 30, 40]) spool.add(batch(deletion(time), view(time + 1), view(time + 2)));
  assert.deepEqual(shed(), [8, 0]);
  spool.add(batch(deletion(50)));
  assert.deepEqual(shed(), [8, 1]);

  const again = open();
  const kept: unknown[] = [];
  for (let file = again.oldest; file; again.remove(file), file = again.oldest)
    kept.push(...again.read(file)!.observations);
  assert.deepEqual(kept, [10, 20, 30, 40].map(deletion));
  assert.equal(counters.get('spool_bytes'), 0);
});

test('a spooled batch that cannot be opened is not taken for a damaged one', () => {
  const dir = scratch();
  mkdirSync(join(dir, '000000000000-10-1.writes'));
  const spool = new Spool(dir, () => 2 ** 20, processCounters());
  assert.throws(() => spool.read(spool.oldest!), { code: 'NO_FILE' });
});
