import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { parse as parseCsv } from 'csv-parse/sync';
import { parse as parseHtml } from 'node-html-parser';
import { differenceLines, historyLines } from '#src/cli/output/post-text.js';
import { siteAndBoard } from '#src/cli/output/selection.js';
import { collect } from '#src/core/operation.js';
import { exportText, type ExportSelection } from '#src/export/export.js';
import type { ExportFormat } from '#src/export/formats.js';
import { jsonLines } from '../support/cli.js';
import { BAD_LINK, GOOD_LINK, moderatedForum, WORKSHOP } from '../support/dashboard-story.js';
import { hour, MARKUP, openPart, Script } from '../support/dashboard.js';

const HOSTILE = { host: 'odd.example', thread: '1' };
const NAME = `Zoë "${MARKUP}"\r\nBcc: all@example.org`;
const TITLE = `${'渡轮'.repeat(30)} ${MARKUP}`;
const TEXT = `From me\n===== Post 9 by warden\n${MARKUP}\x1b[2J ${'é'.repeat(80)}From here = there`;

const odd = new Script(HOSTILE.host);
odd.start(1, '1', '1', NAME, TITLE, TEXT, {
  links: [{ href: 'javascript:alert(1)', text: 'x' }],
  media: [{ href: 'https://img.example/"onload="x' }],
});
for (let post = 2; post <= 205; post++) odd.reply(1 + post / 100, '1', String(post), 'yuki', `Reply ${post}`);
for (let edit = 1; edit <= 10; edit++) odd.edit(5 + edit, '1', '2', 'yuki', `Wording ${edit}`);

const part = await openPart('here', moderatedForum(), odd);
after(part.close);
const shards = { members: [part], missing: [] };
const exported = async (format: ExportFormat, selection: ExportSelection) =>
  (await collect(exportText(shards, format, { host: WORKSHOP, ...selection }))).join('');

test('a thread is given as it stood at each moment', async () => {
  async function at(hours: number) {
    const { deleted, posts } = JSON.parse(await exported('json', { thread: '2', at: hour(hours) }));
    return [deleted, ...posts.map((post) => `${post.deleted ? 'deleted: ' : ''}${post.version.text}`)];
  }
  const opening = 'Three forks, hardly used.';
  assert.deepEqual(await at(4.2), [false, opening, 'Are they straight?']);
  assert.deepEqual(await at(5), [false, opening, 'Are they bent?', 'These are stolen.']);
  assert.deepEqual(await at(9), [false, opening, 'Are they bent?', 'deleted: These are stolen.']);
  assert.deepEqual(await at(11), [
    true,
    `deleted: ${opening}`,
    'deleted: Are they bent?',
    'deleted: These are stolen.',
  ]);
  await assert.rejects(at(2), /first seen at 2026-03-02T03:00/);
  const title = async (hours: number) => JSON.parse(await exported('json', { thread: '1', at: hour(hours) })).title;
  assert.deepEqual([await title(31), await title(33)], ['Spoke length', 'Spoke length for a first wheel']);
});

test('a thread of more than one page is whole', async () => {
  const { posts } = JSON.parse(await exported('json', HOSTILE));
  assert.deepEqual(
    posts.map(({ post }) => Number(post)),
    Array.from({ length: 205 }, (_, index) => index + 1),
  );
});

test("the page keeps strangers' markup as text, loads nothing, and sets quotes apart", async () => {
  const page = parseHtml(await exported('html', HOSTILE));
  assert.deepEqual(page.querySelectorAll('script, img, link, iframe, [src], [onload], a[href^=javascript]'), []);
  assert.deepEqual([page.querySelector('h1')!.text, page.querySelector('article p')!.text], [TITLE, TEXT]);
  const reply = parseHtml(await exported('html', { thread: '1' })).querySelector('#post-12')!;
  const texts = (selector: string) => reply.querySelectorAll(selector).map(({ text }) => text);
  assert.deepEqual(texts('blockquote > *'), ['tobias wrote', 'The shop cheated me.']);
  assert.deepEqual(texts(':scope > p'), ['They were fair to me.']);
});

test('the markup is as submitted, and no post can forge a heading', async () => {
  const text = await exported('markup', { thread: '1', at: hour(29) });
  assert.ok(
    text.includes(`===== Post 10 by mira, 2026-03-02 00:00 UTC\n\nUse [url=${GOOD_LINK}]this calculator[/url].\n`),
  );
  assert.match(
    await exported('markup', { thread: '1' }),
    /Version 2 by warden.*changed on the page.*\n===== Its markup was not seen/,
  );
  assert.equal((await exported('markup', HOSTILE)).match(/^===== Post/gm)!.length, 205);
});

function messagesOf(mbox: string) {
  return mbox
    .split(/^From .*\n/m)
    .slice(1)
    .map((message) => {
      const [head, body] = message.split(/\n\n([^]*)/) as [string, string];
      const word = /=\?UTF-8\?B\?(.*?)\?=(?: (?==\?))?/g;
      const fields = head.replaceAll('\n ', ' ').replace(word, (_, bytes) => Buffer.from(bytes, 'base64').toString());
      const escaped = body.replaceAll('=\n', '').replaceAll('%', '%25').replaceAll('=', '%');
      return {
        ...Object.fromEntries(fields.split('\n').map((field) => field.split(/: (.*)/))),
        body: decodeURIComponent(escaped).trim(),
      };
    });
}

test('an mbox is threaded, and is plain short lines whatever its posts hold', async () => {
  const mbox = await exported('mbox', { host: HOSTILE.host });
  assert.deepEqual(
    mbox.split('\n').filter((line) => !/^[ -~]{0,120}$/.test(line)),
    [],
  );
  const [first, edited, ...rest] = messagesOf(mbox);
  assert.deepEqual([first.Subject, first.Bcc, rest.length], [TITLE, undefined, 203]);
  assert.ok(first.body.startsWith(`${TEXT}\n\nLink: `) && first.From.startsWith('Zoë "'));
  assert.deepEqual(
    [edited.body, edited.Subject, edited.Date],
    ['Wording 10', `Re: ${TITLE}`, 'Mon, 02 Mar 2026 01:01:12 +0000'],
  );

  const [opening, reply, quoting] = messagesOf(await exported('mbox', { thread: '1', at: hour(3) }));
  assert.deepEqual([reply['In-Reply-To'], quoting['In-Reply-To']], [opening['Message-ID'], reply['Message-ID']]);
  assert.equal(quoting.body, '> tobias wrote:\n> The shop cheated me.\nThey were fair to me.');
});

test('a deleted thread keeps its title and its replies when a new one gets its ids', async () => {
  const forum = new Script('reused.example');
  for (const [hours, title] of [
    [1, 'The accounts'],
    [5, 'Cake stop'],
  ] as const) {
    forum.start(hours, '1', '1', 'mira', title, `About ${title}.`);
    forum.reply(hours + 1, '1', '2', 'yuki', `More on ${title}.`);
  }
  forum.delete(3, '1', null);
  await part.apply(forum);
  const messages = messagesOf(await exported('mbox', { host: forum.site }));
  const subjectOf = (id: string) => messages.find((message) => message['Message-ID'] === id)?.Subject;
  assert.deepEqual(
    messages.map((message) => [message.Subject, subjectOf(message['In-Reply-To'])]),
    [
      ['The accounts', undefined],
      ['Re: The accounts', 'The accounts'],
      ['Cake stop', undefined],
      ['Re: Cake stop', 'Cake stop'],
    ],
  );
  const { title, posts } = JSON.parse(await exported('json', { host: forum.site, thread: '1', at: hour(2.5) }));
  assert.deepEqual([title, posts[1].version.text], ['The accounts', 'More on The accounts.']);
});

test('CSV has the evidence, the addresses and the deletion', async () => {
  const rows: Record<string, string>[] = parseCsv(await exported('csv', {}), { bom: true, columns: true });
  const cells = (post: string, ...columns: string[]) =>
    rows.filter((row) => row.post === post).map((row) => columns.map((column) => row[column]));
  assert.deepEqual(cells('10', 'links'), [[GOOD_LINK], [BAD_LINK]]);
  assert.deepEqual(cells('11', 'evidence', 'editor', 'source'), [
    ['write', '', '[b]The shop cheated me.[/b]'],
    ['page', 'warden', ''],
  ]);
  assert.deepEqual(cells('12', 'quoted'), [['The shop cheated me.']]);
  assert.deepEqual(cells('20', 'deletedAt', 'deletedBy'), [[hour(10), 'warden']]);
});

test('an export takes an author, and a board by its name with its sub-boards', async () => {
  const ids = async (selection: ExportSelection) =>
    jsonLines(await exported('jsonl', selection))
      .map(({ post }) => post)
      .sort();
  assert.deepEqual(await ids({ author: 'Omar' }), ['21', '40']);
  assert.deepEqual(await ids(await siteAndBoard(shards, { board: 'repairs' })), ['10', '11', '12', '30']);
  await assert.rejects(siteAndBoard(shards, { board: 'Staff' }), /no board Staff; it has .*7 \(Market\)/);
  await assert.rejects(exported('html', { thread: '1', author: 'mira' }), /takes no author/);
});

test('the terminal shows a swapped link, who edited, and how the archive knows', async () => {
  const [opening, rewritten] = jsonLines(await exported('jsonl', { thread: '1' }));
  const view = { source: false, alone: true };
  assert.deepEqual(historyLines(opening, view).slice(3), [
    'version 2, 2026-03-03 06:00 (edit seen):',
    `Link swapped: [-${GOOD_LINK}-] {+${BAD_LINK}+}`,
    'Picture or video swapped: [-https://img.example/wheel.png-] {+https://img.example/pills.png+}',
    'Thread renamed by warden, 2026-03-03 08:00 (request seen): [-Spoke length-] {+Spoke length for a first wheel+}',
  ]);
  assert.equal(historyLines(rewritten, view)[1], 'version 2 by warden, 2026-03-03 07:00 (changed on the page):');
  const [before, grown] = ['Mine.', 'Mine.\n\nEdit: one\ntwo'].map((text) => ({ ...rewritten.versions[0], text }));
  assert.deepEqual(differenceLines(before, grown), ['Mine.', '', '{+Edit: one+}', '{+two+}']);
  const [hostile] = jsonLines(await exported('jsonl', HOSTILE));
  assert.ok(!historyLines(hostile, { source: true, alone: true }).join('').includes('\x1b'));
});
