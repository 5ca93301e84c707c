import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test, type TestContext } from 'node:test';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { parse as parseYaml } from 'yaml';
import { launch, openFaultless, skip } from '../support/browser.js';
import { BAD_LINK, GOOD_LINK, moderatedForum, WORKSHOP } from '../support/dashboard-story.js';
import { cyclingForum, hour, openPart, Script, serve, TOKEN } from '../support/dashboard.js';

const parametersOf = (page: Page) => Object.fromEntries(new URL(page.url()).searchParams);
const marks = (within: Locator) =>
  within.locator('del, ins').evaluateAll((all) => all.map((mark) => `${mark.localName} ${mark.textContent}`));
const stat = (page: Page, label: string) =>
  page.locator('.stat', { hasText: label }).locator('strong').first().innerText();

describe("a moderator's jobs", { skip }, () => {
  let browser: Browser;
  let part: Awaited<ReturnType<typeof openPart>>;
  let server: Awaited<ReturnType<typeof serve>>;
  before(async () => {
    part = await openPart('here', moderatedForum(), cyclingForum());
    [server, browser] = await Promise.all([serve([part]), launch()]);
  });
  after(() => Promise.all([browser.close(), server.close(), part.close()]));

  async function open(t: TestContext, path: string, options?: BrowserContextOptions) {
    const opened = await openFaultless(t, browser, server.url, path, { token: TOKEN, ...options });
    /** Follows a link, and waits for the page with that heading. */
    async function follow(link: Locator, heading: string | RegExp) {
      await link.click();
      await opened.page.getByRole('heading', { level: 1, name: heading }).waitFor();
      await opened.settled();
    }
    const card = (name: string) => opened.page.getByRole('region', { name, exact: true });
    return { ...opened, follow, card };
  }

  test('from a link-swap alert to the diff', async (t) => {
    const { page, follow, card, visit } = await open(t, `/?host=${WORKSHOP}`);
    await follow(page.getByRole('link', { name: 'All alerts' }), 'Alerts');
    const row = page.locator('.row', { hasText: 'Link swapped 30 hours after posting' });
    assert.match(await row.innerText(), /Still visible[^]*Use this calculator[^]*post by mira\s+Wheels/);
    await follow(row.getByRole('link'), 'Opening post by mira');

    const version = card('Version 2');
    assert.equal(await version.getAttribute('aria-current'), 'location');
    assert.match(await version.innerText(), /edit seen[^]*Link swapped[^]*Picture or video swapped/);
    assert.deepEqual(await marks(version), [
      `del ${GOOD_LINK}`,
      `ins ${BAD_LINK}`,
      'del https://img.example/wheel.png',
      'ins https://img.example/pills.png',
    ]);
    await page.getByRole('link', { name: 'Markup' }).click();
    await card('Version 1').getByText(`[url=${GOOD_LINK}]`).waitFor();

    const [alert] = (await server.json('/alerts?kind=link')).data;
    await visit(`/alerts/${alert.id}`);
    await card('Version 2').getByText(BAD_LINK).waitFor();
  });

  test('from a site-wide burst to its threads, in its own minutes', async (t) => {
    const { page, follow, card } = await open(t, '/alerts?kind=burst');
    await follow(page.getByRole('link', { name: `Burst across ${WORKSHOP}` }), `Burst across ${WORKSHOP}`);
    const threads = card('Threads behind it').getByRole('link');
    assert.deepEqual((await threads.allInnerTexts()).slice(0, 2), ['Rim recall', 'Refunds for rims']);
    const count = await card('Threads behind it').locator('strong').first().innerText();

    await follow(threads.first(), 'Rim recall');
    const { from, to } = parametersOf(page);
    assert.ok(from! >= hour(39) && to! > hour(40) && to! <= hour(40.25), `${from} to ${to}`);
    assert.match(await card('Activity').innerText(), /3 Mar 2026, 1[56]:\d\d.16:\d\d/);
    assert.equal(await stat(page, 'Readers'), count);
  });

  test('from a deleted thread to its export as it was', async (t) => {
    const { page, follow, card } = await open(t, `/changes?host=${WORKSHOP}&kind=delete`);
    const row = page.locator('.row', { hasText: 'thread was deleted by warden' });
    assert.match(await row.innerText(), /with (1 reply|2 replies)[^]*Three forks, hardly used/);
    await follow(row.getByRole('link'), 'Forks for sale');
    assert.match(
      await card('As it stood').innerText(),
      /hardly used[^]*Are they bent[^]*Post deleted\s+These are stolen/,
    );

    async function download(name: string) {
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        card('Export').getByRole('link', { name }).click(),
      ]);
      return readFileSync(await file.path(), 'utf8');
    }
    const posts = async () =>
      JSON.parse(await download('JSON')).posts.map(({ author, deleted, version }) => [author, deleted, version.text]);
    assert.deepEqual(await posts(), [
      ['deals', false, 'Three forks, hardly used.'],
      ['omar', false, 'Are they bent?'],
      ['ines', true, 'These are stolen.'],
    ]);
    assert.match(await download('Original markup'), /Post 20 by deals, 2026-03-02 03:00 UTC\n\n\[b\]Three forks/);
    assert.equal((await download('Mailbox')).match(/^From /gm)?.length, 3);
    const html = await download('Web page');

    await page.getByLabel('Moment').fill('2026-03-02T04:10');
    await card('Go back in time').getByRole('button', { name: 'Show' }).click();
    await card('As it stood').getByText('Are they straight?').waitFor();
    assert.deepEqual((await posts()).at(-1), ['omar', false, 'Are they straight?']);

    const saved = await page.context().newPage();
    const requests: string[] = [];
    saved.on('request', (request) => requests.push(request.url()));
    await saved.setContent(html);
    assert.match(
      await saved.locator('body').innerText(),
      /Forks for sale[^]*deals[^]*Post deleted[^]*These are stolen/,
    );
    assert.deepEqual(requests, []);
  });

  test('changes tell how they are known and by whom, and quotes stand apart', async (t) => {
    const { page, visit, card } = await open(t, `/changes?host=${WORKSHOP}`);
    const rewrite = page.locator('.row', { hasText: 'tobias’s post was edited' });
    assert.match(await rewrite.innerText(), /edited by warden\s+changed on the page/);
    const rename = page.locator('.row', { hasText: 'renamed by warden' });
    assert.deepEqual(await marks(rename), ['ins  for a first wheel']);

    await visit(`/posts/${WORKSHOP}/12`);
    assert.match(await card('Version 1').locator('blockquote').innerText(), /^tobias wrote\s+The shop cheated me.$/);
    assert.deepEqual(await card('Version 1').locator('.prose > p').allInnerTexts(), ['They were fair to me.']);
    await visit(`/threads/${WORKSHOP}/2`);
    assert.equal(await stat(page, 'Deletions'), '2');
  });

  test('a new watch shows what it would have matched, and crawling has figures of its own', async (t) => {
    const { page, card, visit } = await open(t, `/alerts?host=${WORKSHOP}`);
    await page.getByLabel('Keywords').fill('pills.example, cheat*');
    await page.getByRole('button', { name: 'Preview' }).click();
    const matches = card('This watch would have matched').locator('.row');
    await matches.first().waitFor();
    // The reply that only quotes the word is no match.
    assert.deepEqual((await matches.allInnerTexts()).map((text) => /post by (\w+)/.exec(text)![1]).sort(), [
      'mira',
      'tobias',
    ]);
    const { analysis } = parseYaml(await card('Try a new watch').locator('pre').innerText());
    assert.deepEqual(analysis.watches, [
      { name: 'pills.example', keywords: ['pills.example', 'cheat*'], sites: [WORKSHOP] },
    ]);

    await visit(`/crawling?host=${WORKSHOP}`);
    assert.match(
      await page.locator('main').innerText(),
      /Crawler views\s+12\s+Share of all views\s+1.5%[^]*ExampleBot[^]*Rim recall/,
    );
  });

  test('a board is a filter everywhere, and links keep it with the period', async (t) => {
    const { page, follow, card, settled } = await open(t, '/?range=24h');
    await page.getByLabel('Board', { exact: true }).selectOption({ label: 'Market' });
    await page.locator('.stat', { hasText: /^Views60\b/ }).waitFor();
    await settled();
    assert.deepEqual(await card('Hot threads').getByRole('link').allInnerTexts(), ['Refunds for rims']);
    for (const name of ['Alerts', 'Topics', 'Crawling', 'Changes', 'Report', 'Search']) {
      await follow(page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }), name);
      assert.deepEqual(parametersOf(page), { host: WORKSHOP, board: '7', range: '24h' });
      assert.doesNotMatch(await page.locator('main').innerText(), /Spoke length|Rim recall|could not be loaded/, name);
    }
  });

  test("a post's link to its thread lands on the post, and Back keeps the place", async (t) => {
    const { page, follow, settled } = await open(t, '/posts/cycling.example/358', {
      viewport: { width: 390, height: 700 },
    });
    await follow(page.locator('.crumb'), 'Velora carbon fork recall');
    const isInSight = () => {
      const { top, bottom } = document.querySelector('[aria-current=location]')?.getBoundingClientRect() ?? {};
      return top! > 0 && bottom! < innerHeight;
    };
    await page.waitForFunction(isInSight);
    assert.match(await page.locator('[aria-current=location]').innerText(), /Refund number 58/);

    await page.evaluate(() => scrollBy(0, -150));
    const link = page.locator('.node', { hasText: 'number 55' }).getByRole('link');
    await link.evaluate((element) => element.addEventListener('click', () => Object.assign(window, { left: scrollY })));
    await follow(link, /^Post by rider/);
    await page.goBack();
    await settled();
    await page.waitForFunction(() => scrollY > 0 && Math.abs(scrollY - (window as never)['left']) < 2);
  });

  test('search filters by author, state and period, sorts, and searches again', async (t) => {
    const { page, card, visit } = await open(t, `/search?host=${WORKSHOP}&author=omar`);
    const hits = async (...texts: string[]) => {
      const shown = card('Results').locator('.excerpt');
      await shown.first().getByText(texts[0]!).waitFor();
      await page.locator('main:not(:has([aria-busy=true]))').waitFor();
      assert.deepEqual(await shown.allInnerTexts(), texts);
    };
    await hits('Has anyone been paid?', 'Are they bent?');
    await page.getByRole('link', { name: 'Oldest first' }).click();
    await hits('Are they bent?', 'Has anyone been paid?');
    await page.getByLabel('State').selectOption('visible');
    await hits('Has anyone been paid?');

    await visit('/search?q=hardly&range=1h');
    assert.match(await card('Results').innerText(), /Only the posts that pass the filters/);
    await page.getByRole('link', { name: 'Search everything' }).click();
    await hits('Three forks, hardly used.');

    await visit('/search?q=latecomer');
    assert.doesNotMatch(await card('Results').innerText(), /filters|fewer/);
    const forum = new Script('late.example');
    forum.start(47, '1', '1', 'mira', 'Hello', 'A latecomer.');
    await part.apply(forum);
    await page.getByRole('button', { name: 'Search' }).click();
    await hits('A latecomer.');
  });
});
