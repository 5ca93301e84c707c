import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Content, Observation } from '#src/forum/observation.js';
import { assertGone, block, content, newArchive, outcome, Script } from '../support/observations.js';

const [A, B, C] = ['The ferry leaves at nine', 'Timetables are on the harbour wall', 'Cancelled until spring'];
const IN_ORDER = { id: 'live', inOrder: true };
const HOUR = 3_600_000;

function scene() {
  const s = new Script();
  const page = (text: string | Content, more = {}, own = {}) => s.view('1', [block('11', text, own)], more);
  const guest = (text: string | Content) => page(text, { audience: 'guest' });
  return { s, page, guest, edit: (text: string | Content, more = {}) => s.edit('1', '11', text, more) };
}

const rowOf = async (observations: Observation[], source = IN_ORDER) =>
  (await outcome(observations, {}, source)).posts[0];
/** The texts of the versions, and of the renderings. */
async function textsOf(observations: Observation[], source = IN_ORDER) {
  const { versions, renderings } = await rowOf(observations, source);
  return [versions, renderings].map((list) => list.map(({ text }) => text));
}

test('a swapped link, picture or attachment is a version, by a write or on the pages', async () => {
  const parts = [
    (href: string) => ({ links: [{ href, text: 'ferry' }] }),
    (href: string) => ({ media: [{ href }] }),
    (href: string) => ({ attachments: [{ name: 'map.zip', href }] }),
  ];
  for (const part of parts) {
    const { page, edit } = scene();
    const [good, bad] = ['/file?id=1', '/file?id=2'].map((href) => content(A, part(href)));
    const form = { ...bad, attachments: [] };
    const edited = await rowOf([page(good), edit(form, { source: 'sent' }), page(bad), page(bad)]);
    const noticed = await rowOf([page(good), page(bad)]);
    const told = ({ versions }) =>
      versions.map((one) => [JSON.stringify(one).match(/id=\d/)[0], one.evidence, one.source]);
    assert.deepEqual(told(edited), [
      ['id=1', 'page', null],
      ['id=2', 'write', 'sent'],
    ]);
    assert.deepEqual(told(noticed), [
      ['id=1', 'page', null],
      ['id=2', 'page', null],
    ]);
  }
});

test('an address that is signed anew for each view is no change', async () => {
  const { page } = scene();
  const signed = (at: number) =>
    content(A, {
      media: [{ href: `https://cdn.example/a.png?X-Amz-Signature=${at}&Expires=${at}` }],
      attachments: [{ name: 'map.zip', href: `./get?aid=MTIzfGFiY2RlZnwxNzY3NjAz${at}` }],
    });
  assert.deepEqual(await textsOf([page(signed(1)), page(signed(2)), page(signed(3))]), [[A], []]);
});

test('an edit that changes nothing is an event and no version, though its answer lacks the attachment', async () => {
  const { page, edit } = scene();
  const withFile = content(`${A} 🙂`, { attachments: [{ name: 'map.png', href: null }] });
  const same = () => edit(`${A} :)`, { shown: block('11', `${A} 🙂`) });
  const { texts, writes } = await outcome(
    [page(withFile), same(), page(withFile), same(), page(withFile)],
    {},
    IN_ORDER,
  );
  assert.deepEqual([texts, writes.length], [[['11', `${A} 🙂`]], 2]);
});

test('no page overwrites what was submitted, and a word filter makes no version', async () => {
  const { s, page } = scene();
  const { versions, renderings } = await rowOf([
    s.reply('1', '11', 'You twit', { source: '[b]You twit[/b]' }),
    page('You twit'),
    page('You ****'),
  ]);
  assert.deepEqual(
    [versions.map(({ text, source }) => [text, source]), renderings[0].text],
    [[['You twit', '[b]You twit[/b]']], 'You ****'],
  );
});

test('a wording that no page showed survives a missed edit', async () => {
  const { s, page } = scene();
  const write = s.reply('1', '11', 'It leaves at nine');
  s.wait(HOUR);
  assert.deepEqual(await textsOf([write, page('It leaves at ten')]), [['It leaves at nine', 'It leaves at ten'], []]);
});

test('a missed edit is noticed after a write that only its own answer showed', async () => {
  const { page, edit } = scene();
  const later = 'The ferry leaves at ten';
  assert.deepEqual(await textsOf([edit(A, { shown: block('11', A) }), page(later)]), [[A, later], []]);
});

test("a guest's notice in place of a passage is no edit, even on the first page after a write", async () => {
  const { s, guest } = scene();
  const [write, notice] = [s.reply('1', '11', `${B}, the code is tulip`), `${B}, sign in`];
  s.wait(HOUR);
  assert.deepEqual(await textsOf([write, guest(notice)]), [[write.content.text], [notice]]);
});

test('what differs between guests and members is a rendering, until one kind of reader is shown both', async () => {
  const { page, guest } = scene();
  assert.deepEqual(await textsOf([page(A), guest(B), page(A), guest(B)]), [[A], [B]]);
  assert.deepEqual(await textsOf([guest(A), page(B), guest(B)]), [[A, B], []]);
  const partial = content('The ferry leaves', { partial: true });
  assert.deepEqual(await textsOf([guest(partial), page(A), guest(partial)]), [[A], [partial.text]]);
});

test('a text that comes and goes is a rendering, and a version once it has stayed for longer than a cache lasts', async () => {
  const { s, guest } = scene();
  const flips = [guest(A), guest(B), guest(A), guest(B)];
  assert.deepEqual(await textsOf(flips), [[A], [B]]);
  const stays = Array.from({ length: 7 }, () => (s.wait(5 * HOUR), guest(B)));
  assert.deepEqual(await textsOf([...flips, ...stays]), [[A, B], []]);
});

test('a text that differs on every view makes no versions, and only so many renderings', async () => {
  const { page } = scene();
  const pages = Array.from({ length: 100 }, (_, at) => page(`Downloaded ${at} times`));
  assert.deepEqual(
    (await textsOf(pages)).map(({ length }) => length),
    [1, 32],
  );
});

test('a link that becomes a preview card is no edit', async () => {
  const { s, page } = scene();
  const href = 'https://heaps.example/hot';
  const [bare, card] = [href, 'Hot compost in 18 days'].map((text) =>
    content(`See ${text} today`, { links: [{ href, text }] }),
  );
  assert.deepEqual(await textsOf([s.reply('1', '11', bare), page(bare), page(card)]), [[bare.text], [card.text]]);
});

test("a guest's page undoes neither an edit nor a deletion, and does not confirm an edit with the old text", async () => {
  const { s, page, guest, edit } = scene();
  assert.deepEqual(await textsOf([guest(A), edit(B), guest(A), page(B), guest(A)]), [[A, B], []]);
  assert.deepEqual(await textsOf([edit('It leaves at ten'), guest('It leaves at nine')]), [
    ['It leaves at ten'],
    ['It leaves at nine'],
  ]);
  assert.equal((await rowOf([guest(A), s.delete('1', '11'), guest(A)])).deleted, true);
});

test('a cache may serve a text from many versions back', async () => {
  const { guest, edit } = scene();
  const texts = [A, B, C, 'Fares rise', 'Dogs go free', 'Bikes do not', 'Cash only'];
  const [versions] = await textsOf([...texts.flatMap((text) => [edit(text), guest(text)]), guest(A)]);
  assert.deepEqual(versions, texts);
});

test('an unproven write waits for a page, and is an event only then', async () => {
  const { s, page, edit } = scene();
  const unproven = { unproven: true };
  const linked = content(A, { links: [{ href: '//spam.example', text: 'ferry' }] });
  const forged = await outcome([
    page(A),
    edit(C, unproven),
    edit(linked, unproven),
    edit(A, unproven),
    s.reply('1', '11', A, unproven),
    page(A),
  ]);
  assert.deepEqual([forged.texts, forged.writes], [[['11', A]], []]);
  const real = await outcome([
    page(A),
    edit(C, unproven),
    edit(B, unproven),
    s.reply('1', null, C, unproven),
    s.view('1', [block('11', B), block('12', C)]),
  ]);
  assert.deepEqual(real.texts, [
    ['11', A, B],
    ['12', C],
  ]);
  assert.deepEqual(
    [real.writes.map(([behavior]) => behavior), real.posts[0].versions[1].evidence],
    [['ETB', 'RTB'], 'write'],
  );
});

test("an accepted edit is withdrawn by a member's page, unless the sensor missed traffic", async () => {
  const { page, edit } = scene();
  const traffic = [page(A), edit(B), page(A)];
  assert.deepEqual(await textsOf(traffic), [[A], []]);
  assert.deepEqual(await textsOf(traffic, { ...IN_ORDER, missed: true }), [[A, B], [A]]);
});

test("an accepted reply is withdrawn when a member's page has no post in its place, and by nothing less", async () => {
  const [opener, second] = [block('10', A, { first: true }), block('11', B)];
  const full = [opener, second, ...['12', '13', '14'].map((id) => block(id, `Post ${id}`))];
  const kept = async (id: string | null, before, after, more = {}) => {
    const s = new Script();
    const first = s.view('1', before);
    s.wait(5000);
    const { texts } = await outcome([first, s.reply('1', id, C), s.view('1', after, more)], {}, IN_ORDER);
    return texts.flat().includes(C);
  };
  for (const id of ['20', null]) {
    assert.equal(await kept(id, [opener, second], [opener, second]), false);
    assert.equal(await kept(id, full, full, { held: ['20'] }), false);
    assert.equal(await kept(id, [opener, second], [opener, second], { audience: 'guest' }), true);
    assert.equal(await kept(id, [opener, second], [second], { reader: null }), true);
    assert.equal(await kept(id, full, full), true, 'it may be on the next page');
  }
  assert.equal(await kept('20', full, [...full, block('21', 'Later')]), false);
});

test('an edit of a post that waits for approval is never stored', async () => {
  const s = new Script();
  const { texts } = await outcome([s.view('1', [block('10', A)], { held: ['11'] }), s.edit('1', '11', B)]);
  assert.deepEqual(texts, [['10', A]]);
});

test('an editor is named by the answer or by a new notice, and an old notice names nobody', async () => {
  const { page, edit } = scene();
  const byMira = { editor: 'mira' };
  const { versions } = await rowOf([
    page(A),
    edit(B),
    page(B, {}, byMira),
    edit(C),
    page(C, {}, byMira),
    edit(A, { actor: 'mod' }),
    page(A, {}, byMira),
  ]);
  assert.deepEqual(
    versions.map(({ editor }) => editor),
    [null, 'mira', null, 'mod'],
  );
});

test('a clock that steps back, or a stamp or date far ahead, changes no order and freezes no post', async () => {
  const { s, page, guest, edit } = scene();
  const before = [s.reply('1', '11', A), page(A)];
  s.wait(-540_000);
  const stepped = await rowOf([...before, edit(B), page(B), s.delete('1', '11')]);
  assert.deepEqual([stepped.versions.map(({ text }) => text), stepped.deleted], [[A, B], true]);
  const far = 70 * 8760 * HOUR;
  const ahead = (view) => ({ ...view, time: view.time + far, requested: view.requested + far });
  assert.deepEqual(await textsOf([ahead(guest(A)), guest(B)], { id: 'any', inOrder: false }), [[A, B], []]);
  const dated = (view) => ({ ...view, rendered: view.rendered + 48 * HOUR });
  assert.deepEqual(await textsOf([guest(A), dated(guest(B)), guest(C)]), [[A, B, C], []]);
});

test('where the rules know no writes, a post dated after the start of the capture is an event', async () => {
  const s = new Script();
  const posted = (offset: number) => new Date(s.time + offset).toISOString();
  const old = block('10', A, { first: true, posted: posted(-HOUR) });
  const first = s.view('1', [old], { pagesOnly: true });
  const blocks = [old, block('11', B, { posted: posted(5000) }), block('12', C)];
  const { writes } = await outcome([
    first,
    s.view('1', blocks, { pagesOnly: true }),
    s.view('1', blocks, { pagesOnly: true }),
  ]);
  assert.deepEqual(writes, [['RTB', '1', '11']]);
});

test('a post that one layout names by its position and another by its id is one post', async () => {
  const s = new Script();
  const [numbered, named] = [
    () => s.view('7', [block('7-2', `${A}.`, { number: 2 })]),
    () => s.view('7', [block('55', A, { number: 2 })]),
  ];
  for (const order of [
    [numbered(), named(), numbered()],
    [named(), numbered()],
  ])
    assert.deepEqual(
      (await outcome(order)).posts.map(({ post, versions }) => [post, versions.length]),
      [['55', 1]],
    );
});

test('a new thread that is shown as waiting for approval is withdrawn, title and all', async () => {
  const s = new Script();
  const held = (thread: string) => s.view(thread, [], { reader: null, held: [`${thread}0`], title: 'Secret' });
  const archive = await newArchive();
  archive.apply(
    [s.start('2', null, 'Secret', { title: 'Secret' }), held('2'), held('3'), s.reply('1', '11', A)],
    IN_ORDER,
  );
  await assertGone(archive, /Secret/, /ferry/);
});
