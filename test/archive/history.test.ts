import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Observation } from '#src/forum/observation.js';
import { collect } from '#src/core/operation.js';
import { find, readPost } from '#src/archive/operations.js';
import {
  block,
  content,
  faultsOf,
  newArchive,
  outcome,
  partOf,
  Script,
  SITE,
  SOURCE,
} from '../support/observations.js';

const [A, B, C] = ['The ferry leaves at nine', 'Timetables are on the harbour wall', 'Cancelled until spring'];
const textsOf = async (observations: Observation[]) => (await outcome(observations)).texts[0].slice(1);

function scene() {
  const s = new Script();
  const page = (text: string, more = {}) => s.view('1', [block('11', text)], more);
  return { s, page, edit: (text: string) => s.edit('1', '11', text) };
}

function* orders<T>(items: T[]): Generator<T[]> {
  if (items.length === 0) yield [];
  for (const [at, item] of items.entries()) for (const rest of orders(items.toSpliced(at, 1))) yield [item, ...rest];
}

test('the first page after an edit corrects its version', async () => {
  const { page, edit } = scene();
  assert.deepEqual(await textsOf([page(A), edit(`${B} :)`), page(`${B} 🙂`), page(`${B} 🙂`)]), [A, `${B} 🙂`]);
});

test('a missed edit is noticed on the next view, and is no event', async () => {
  const { page } = scene();
  const { texts, writes, posts } = await outcome([page(A), page(B)]);
  assert.deepEqual([texts, writes, posts[0].versions[1].evidence], [[['11', A, B]], [], 'page']);
});

test('an edit back to the old text is a version', async () => {
  const { page, edit } = scene();
  assert.deepEqual(await textsOf([page(A), edit(B), page(B), edit(A), page(A)]), [A, B, A]);
});

test('a page from before an edit is no version: slow, cached, or cached within the same second', async () => {
  const { s, page, edit } = scene();
  const [first, write] = [page(A), edit(B)];
  const slow = page(A, { requested: write.requested - 50, rendered: null });
  const sameSecond = (s.wait(5000), page(A, { rendered: write.rendered, audience: 'guest' }));
  for (const stale of [slow, s.cached(first), sameSecond, page(A, { rendered: null, audience: undefined })])
    assert.deepEqual(await textsOf([first, write, stale]), [A, B]);
  assert.deepEqual(await textsOf([first, write, page(B), s.cached(first)]), [A, B]);
  assert.deepEqual(await textsOf([first, page(C), s.cached(first)]), [A, C]);
});

test('a cached page that was made before a missed edit restores the text that the edit hid', async () => {
  const { s, page, edit } = scene();
  const [first, write, uncaptured] = [page(A), edit(B), page(B)];
  assert.deepEqual(await textsOf([first, write, page(C), s.cached(uncaptured), page(C)]), [A, B, C]);
});

test('another layout of the same words is no version', async () => {
  const { page } = scene();
  assert.deepEqual(await textsOf([page('One\n\nTwo'), page('One\nTwo'), page('One Two')]), ['One\n\nTwo']);
});

test('a post, an edit and their pages give one history in every order', async () => {
  const { s, page, edit } = scene();
  const all = [s.reply('1', '11', `${A} :)`), page(`${A} 🙂`), edit(`${B} :(`), page(`${B} 🙁`)];
  for (const order of orders<Observation>(all)) {
    const { texts, writes } = await outcome(order);
    assert.deepEqual([texts, writes.length], [[['11', `${A} 🙂`, `${B} 🙁`]], 2], order.map(({ id }) => id).join());
  }
});

test('a text that no page showed survives a page that overtook the next edit', async () => {
  const { s, page, edit } = scene();
  const all = [s.reply('1', '11', A), edit(B), page(B)];
  for (const order of orders<Observation>(all))
    assert.deepEqual(await textsOf(order), [A, B], order.map(({ id }) => id).join());
});

test('an older capture puts its versions before the newer ones', async () => {
  const { s, page, edit } = scene();
  const older = [s.reply('1', null, A), page(A), edit(B), page(B)];
  s.wait(86_400_000);
  assert.deepEqual((await outcome([page(C), ...older])).texts, [['11', A, B, C]]);
  assert.deepEqual((await outcome([page(B), ...older])).texts, [['11', A, B]]);
});

test('texts with one MD5 both survive, as posts and as versions', async () => {
  const twins = [
    'TEXTCOLLBYfGiJUETHQ4hAcKSMd5zYpgqf1YRDhkmxHkhPWptrkoyz28wnI9V0aHeAuaKnak',
    'TEXTCOLLBYfGiJUETHQ4hEcKSMd5zYpgqf1YRDhkmxHkhPWptrkoyz28wnI9V0aHeAuaKnak',
  ];
  assert.equal(content(twins[0]).md5, content(twins[1]).md5);
  const { s, page, edit } = scene();
  assert.deepEqual(await textsOf([page(twins[0]), page(twins[1])]), twins);
  assert.deepEqual(await textsOf([s.reply('1', '11', twins[0]), edit(twins[1])]), twins);
  const archive = await newArchive();
  archive.apply([s.view('1', [block('11', twins[0]), block('12', twins[1])])], SOURCE);
  const found = await collect(partOf(archive).ask(find, { md5: content(twins[0]).md5 }));
  assert.deepEqual(
    found.map(({ post }) => post),
    ['11', '12'],
  );
  await archive.close();
});

test('any run of a long history can be read', async () => {
  const { page, edit } = scene();
  const text = (at: number) => `${A}, said number ${at}. ${B.repeat(5)} ${at * 7}`;
  const archive = await newArchive();
  for (let at = 0; at < 300; at += 1) archive.apply([edit(text(at)), page(text(at))], SOURCE);
  for (const from of [0, 250, 256, 290]) {
    const [row] = await collect(partOf(archive).ask(readPost, { host: SITE, post: '11', from, limit: 10 }));
    assert.deepEqual(
      row.versions.map((version) => version.text),
      Array.from({ length: 10 }, (_, at) => text(from + at)),
    );
  }
  assert.deepEqual(await faultsOf(archive), []);
  await archive.close();
});
