import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ForumClient } from '#src/coverage/client.js';
import { loadForm } from '#src/coverage/form.js';
import { samplerLimits } from '#src/coverage/limits.js';
import { formProtocol, PageReader } from '#src/coverage/page.js';
import { makePosts } from '../support/search-forum.js';
import { examplePage, serve } from '../support/search-site.js';

const [example, phpbb] = [loadForm('example'), loadForm('phpbb')];
const PAGE = examplePage({ hits: makePosts({ posts: 3 }), total: 1204 });
const notice = (text: string, more = '') => `<div class="panel" id="message"><p>${text}</p>${more}</div>`;
const NO_WORD = notice('A word needs 3 letters.', '<p><a href="./search.php?sid=1">Back</a></p>');

function clientFor(url: URL, form = example, rate = 1000) {
  const waits: number[] = [];
  const limits = { ...samplerLimits, backOffSeconds: 0.01, maxRetries: 2, maxPageBytes: 10_000 };
  const onWait = (_reason: string, seconds: number) => void waits.push(seconds);
  const { signal } = new AbortController();
  return {
    waits,
    client: new ForumClient(formProtocol(form), { url, rate, userAgent: 'test', limits, signal, onWait }),
  };
}

test('queries keep to the rate, and return the session cookie but no overgrown one', async (t) => {
  const site = await serve(
    t,
    (_, response) => (response.setHeader('set-cookie', ['s=1; Path=/', `read=${'7,'.repeat(600)}`]), PAGE),
  );
  const { client } = clientFor(site.url, example, 10);
  await client.ask({});
  const began = performance.now();
  for (let i = 0; i < 4; i++) assert.equal((await client.ask({})).total, 1204);
  assert.ok(site.requests[4]!.time - began >= 300);
  assert.equal(site.requests[1]!.headers.cookie, 's=1');
});

test('429 and 503 are waited out, for as long as the forum says, but not for ever', async (t) => {
  const site = await serve(t, (_, response, number) => {
    if (number === 3) return PAGE;
    return number === 1 ? response.writeHead(429, { 'retry-after': '1' }).end() : response.writeHead(503).end();
  });
  const { client, waits } = clientFor(site.url);
  assert.equal((await client.ask({})).hits.length, 3);
  assert.deepEqual(waits, [1, 0.02]);
  await assert.rejects(client.ask({}), /after 3 tries: it answers 503/);
});

test("the forum's flood notice is waited out", async (t) => {
  const site = await serve(t, (_, __, number) => (number === 1 ? notice('Noch 1 Sekunde warten.') : NO_WORD));
  const { client, waits } = clientFor(site.url, phpbb);
  assert.equal((await client.ask({ terms: { words: 'a', board: '4' } })).total, 0);
  assert.deepEqual(waits, [1]);
  assert.equal(site.requests[1]!.url.searchParams.get('fid[]'), '4');
});

test('a redirect is followed within the host, and never out of it', async (t) => {
  const other = await serve(t, () => PAGE);
  const site = await serve(t, (_, response, number) =>
    number === 2 ? PAGE : response.writeHead(302, { location: number === 1 ? '/results' : other.url.href }).end(),
  );
  const { client } = clientFor(site.url);
  assert.equal((await client.ask({})).total, 1204);
  await assert.rejects(client.ask({}), /not the URL that was given/);
  assert.equal(other.requests.length, 0);
});

test('a page that cannot be read is an error, not zero results', async (t) => {
  for (const [page, query, cause] of [
    ['<h1>Please log in</h1>', {}, /page.total finds no number/],
    ['<p class="total">12 results</p>', {}, /no record, though the total is 12/],
    [PAGE.replace('1,204', '1.2k'), {}, /finds 1, but page.each finds 3/],
    [PAGE.replaceAll('/post/', '/p/'), {}, /record.id finds nothing/],
    [PAGE, { ranges: { date: [5, 6] } }, /outside the date/],
    [PAGE, { terms: { board: '99' } }, /not of the board/],
    [PAGE.repeat(100), {}, /larger than 10000 bytes/],
  ] as const)
    await assert.rejects(clientFor((await serve(t, () => page)).url).client.ask(query), cause);
  assert.throws(() => new PageReader(phpbb).read(notice('No search for guests.'), {}), /says "No search for guests."/);
});

test("phpBB's results are read", () => {
  const page = `<h2 class="searchresults-title">Found 1234 matches: <a>gate</a></h2><div class="search post bg2">
    <dl class="postprofile"><dd class="search-result-date">Tue Mar 05, 2024 11:40 pm</dd>
    <dd><a href="./viewforum.php?f=3">Sheds</a></dd><dd><a href="./viewtopic.php?t=8&amp;hilit=gate">Hinges</a></dd></dl>
    <div class="postbody"><h3><a href="./viewtopic.php?p=57#p57">Re: Hinges</a></h3>
    <div class="content">My <span class="posthilit">gate</span> -Squeaks*</div></div></div>`;
  const place = { thread: '8', board: '3', boardName: 'Sheds', day: Date.UTC(2024, 2, 5) / 86_400_000 };
  assert.deepEqual(new PageReader(phpbb).read(page, {}), {
    hits: [{ id: '57', terms: { words: ['gate', 'squeaks'], board: ['3'] }, numbers: {}, ...place }],
    total: 1234,
    capped: false,
    options: { board: [] },
  });
});
