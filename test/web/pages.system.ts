import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test, type TestContext } from 'node:test';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { collect } from '#src/core/operation.js';
import { EXAMPLE_QUERIES } from '#src/query/examples.js';
import { keepCoverage } from '#src/coverage/operations.js';
import { launch, openFaultless, skip } from '../support/browser.js';
import { COVERAGE, cyclingForum, hour, MARKUP, openPart, serve, teaForum, TOKEN } from '../support/dashboard.js';

const query = (text: string) => `/query?q=${encodeURIComponent(text)}`;

/** Every page: its heading, something that it must show, and whether strangers' markup is on it. */
const PAGES: [path: string, heading: string, shows: RegExp, markup?: true][] = [
  ['/', 'Overview', /Views\s+1,000[^]*Sensor down[^]*Bursting[^]*Rising words[^]*velora[^]*Live feed[^]*812,345/, true],
  ['/topics', 'Topics', /Velora carbon fork recall[^]*2 threads/],
  ['/topics/cycling.example/4', 'Velora carbon fork recall', /Replies\s+60[^]*steerer cracked/],
  ['/alerts', 'Alerts', /readers and posts in[^]*Watch safety: “recall”/],
  ['/alerts?keywords=pwned', 'Alerts', /would have matched\s+2 of 69 posts/, true],
  ['/posts/cycling.example?number=1', 'Opening post by mira', /Studded tyres/],
  [`/changes?from=${hour(8)}&to=${hour(8)}`, 'Changes', /08:00.08:01[^]*Cheap watches for sale.\s*$/],
  ['/alerts/none', 'Alert', /Not in the archive/],
  ['/crawling', 'Crawling', /No crawling in this period/],
  ['/report', 'Report', /Views\s+1,000[^]*Top threads by board[^]*Removed[^]*Cheap watches/, true],
  ['/changes', 'Changes', /spammer’s post was deleted[^]*Cheap watches for sale/, true],
  [
    '/threads/cycling.example/1',
    'Which tyres for winter?',
    /Views\s+420[^]*yuki[^]*13 edits[^]*Deleted[^]*Within the forum/,
  ],
  ['/threads/cycling.example/2', `Title ${MARKUP}`, /<b>eve<\/b>/, true],
  ['/threads/cycling.example/2/posts', `Title ${MARKUP}`, /As it stands[^]*Harmless[^]*Export/, true],
  ['/threads/cycling.example/3?spread=zones', 'Velora carbon fork recall', /61 in all[^]*campus/],
  ['/threads/cycling.example/99', 'Thread 99', /Not in the archive/],
  ['/posts/cycling.example/20', 'Opening post by <b>eve</b>', /Version 1[^]*Attachment/, true],
  ['/posts/cycling.example/21', 'Post by <b>eve</b>', /Version 2[^]*Version 1/, true],
  ['/search?q=pwned', 'Search', /2 posts/, true],
  [query('select p.text from post p where p.post = "20"'), 'Query', /1 row/, true],
  ['/coverage', 'Coverage', /62.0%\s+58.0% to 66.0%[^]*members-only/, true],
  ['/sensor', 'Sensor', /eth1\s+Up[^]*The connection is encrypted[^]*6 hours/],
  ['/no/such/page', 'No such page', /Go to the overview/],
];

describe('the dashboard of a full archive', { skip }, () => {
  let browser: Browser;
  let part: Awaited<ReturnType<typeof openPart>>;
  let server: Awaited<ReturnType<typeof serve>>;
  before(async () => {
    part = await openPart('here', cyclingForum(), teaForum());
    await collect(part.ask(keepCoverage, COVERAGE));
    [server, browser] = await Promise.all([serve([part]), launch()]);
  });
  after(() => Promise.all([browser.close(), server.close(), part.close()]));

  const open = (t: TestContext, path: string, options?: BrowserContextOptions) =>
    openFaultless(t, browser, server.url, path, { token: TOKEN, ...options });

  test('every page opens by its URL, keeps markup as text, and fits a phone', async (t) => {
    const { page, visit } = await open(t, '/sensor');
    for (const [path, heading, shows, markup] of PAGES) {
      await page.setViewportSize({ width: 1360, height: 900 });
      await visit(path);
      assert.equal(await page.locator('h1').textContent(), heading);
      const text = await page.locator('main').innerText();
      assert.match(text, shows, path);
      assert.doesNotMatch(text, /undefined|NaN|could not be loaded/, path);
      if (markup) assert.ok(text.includes(MARKUP), path);
      assert.equal(await page.locator('main :is(script, img, b)').count(), 0, path);
      assert.equal(await page.evaluate('window.pwned'), undefined, path);
      await page.setViewportSize({ width: 360, height: 740 });
      await page
        .locator('html')
        .evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
      assert.equal(
        await page.evaluate('document.documentElement.scrollWidth > innerWidth'),
        false,
        `${path} is too wide`,
      );
    }
  });

  test("a post's links are http(s) or plain text", async (t) => {
    const { page } = await open(t, '/posts/cycling.example/20');
    const links = await page
      .locator('main a[target]')
      .evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href, rel }) => `${href} ${rel}`));
    const addresses = ['cycling.example/p/20', 'elsewhere.example/a', 'cycling.example/faq', 'elsewhere.example/a.png'];
    assert.deepEqual(
      links,
      addresses.map((address) => `https://${address} noopener noreferrer nofollow`),
    );
    assert.equal(await page.getByText('javascript:window.pwned=1').evaluate((element) => element.closest('a')), null);
  });

  test('a change leads to its word diff, in Chinese too, and to older versions', async (t) => {
    const { page, visit } = await open(t, '/changes?host=tea.example');
    await page.getByRole('link', { name: '今年的龙井怎么样' }).click();
    await page.getByRole('heading', { name: 'Version 2' }).waitFor();
    assert.deepEqual(await page.locator('del, ins').allTextContents(), ['很好', '一般']);

    await visit('/posts/cycling.example/12');
    const versions = () => page.getByRole('heading', { name: /^Version/ }).allTextContents();
    assert.deepEqual([(await versions())[0], (await versions()).at(-1)], ['Version 14', 'Version 5']);
    await page.getByRole('link', { name: '4 older versions' }).click();
    await page.getByRole('link', { name: '10 newer versions' }).waitFor();
    assert.deepEqual(await versions(), ['Version 4', 'Version 3', 'Version 2', 'Version 1']);
  });

  test('the site, the period and the page of a list are in the URL', async (t) => {
    const { page, visit } = await open(t, '/');
    const views = (count: string) => page.locator('.stat', { hasText: new RegExp(`^Views${count}\\b`) }).waitFor();
    await page.getByLabel('Site', { exact: true }).selectOption('tea.example');
    await views('80');
    await page.getByRole('button', { name: 'Choose a period' }).click();
    await page.getByLabel('From').fill('2026-03-02T00:00');
    await page.getByLabel('To', { exact: true }).fill('2026-03-02T19:30');
    await page.keyboard.press('Enter');
    await views('40');
    assert.deepEqual(Object.fromEntries(new URL(page.url()).searchParams), {
      host: 'tea.example',
      from: hour(0),
      to: hour(19.5),
    });
    await page.goBack();
    await views('80');

    await visit('/threads/cycling.example/3');
    await page.getByRole('link', { name: 'More posts' }).click();
    await page.reload();
    await page.getByText('Refund number 59').waitFor();
    assert.equal(await page.locator('.node').count(), 11);
  });

  test('a chart tells downtime from zero by pointer and keyboard, and zooms on a drag', async (t) => {
    const { page } = await open(t, '/threads/cycling.example/1');
    const chart = page.getByRole('group', { name: /^Reading/ });
    await chart.focus();
    await page.keyboard.press('Home');
    await page.locator('.tip', { hasText: /00:00\s*Views 10/ }).waitFor();
    for (const key of ['PageDown', 'PageDown', 'ArrowRight']) await page.keyboard.press(key);
    await page.locator('.tip', { hasText: /21:00\s*The sensor was down/ }).waitFor();

    const { x, y, width } = (await chart.locator('.u-over').boundingBox())!;
    await page.mouse.move(x + width * (6.5 / 48), y + 50);
    await page.locator('.tip', { hasText: /06:00\s*Views 10/ }).waitFor();
    await page.mouse.down();
    await page.mouse.move(x + width * (12.5 / 48), y + 50, { steps: 3 });
    await page.mouse.up();
    await page.getByText('per 5 minutes').first().waitFor();
    const { from, to } = Object.fromEntries(new URL(page.url()).searchParams);
    assert.deepEqual([from!.slice(0, 13), to!.slice(0, 13)], ['2026-03-02T06', '2026-03-02T12']);
  });

  test('search works by keyboard alone, and finds words that an edit removed', async (t) => {
    const { page } = await open(t, '/sensor');
    await page.keyboard.press('/');
    await page.locator('input:focus').waitFor();
    await page.keyboard.type('madness\n');
    await page.getByText('found in an earlier version').waitFor();
    assert.deepEqual(await page.locator('mark').allTextContents(), ['madness']);
    await page.getByRole('link', { name: 'Which tyres' }).press('Enter');
    await page.locator('[aria-current=location]', { hasText: 'Version 13' }).waitFor();
  });

  test('every example query runs, a fault is pointed at, and an answer can be saved', async (t) => {
    const { page, settled } = await open(t, '/query');
    const editor = page.getByRole('textbox', { name: 'Query' });
    for (const { question } of EXAMPLE_QUERIES) {
      await page.getByRole('link', { name: question }).click();
      await settled();
      assert.match(await page.getByRole('region', { name: 'Answer' }).innerText(), /\d rows?/, question);
    }
    await editor.fill('select p.post\nfrom post p where p.athor = "mira"');
    await editor.press('Control+Enter');
    await page.getByText('did you mean "author"?').waitFor();
    assert.equal(await page.locator('mark').textContent(), 'athor');

    await editor.fill('select p.host, p.post from post p where p.author = "mira"');
    await page.getByRole('button', { name: 'Explain' }).click();
    await page.locator('.plan', { hasText: 'author' }).waitFor();
    await page.getByRole('button', { name: 'Run' }).click();
    assert.equal(await page.getByRole('link', { name: '10' }).getAttribute('href'), '/posts/cycling.example/10');
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'CSV' }).click(),
    ]);
    assert.equal(readFileSync(await file.path(), 'utf8'), '\ufeffp.host,p.post\r\ncycling.example,10\r\n');
  });

  test("the theme follows the system until one is chosen, from a phone's menu", async (t) => {
    const { page } = await open(t, '/coverage', { colorScheme: 'dark', viewport: { width: 390, height: 844 } });
    const isDark = async () =>
      Number(/\d+/.exec(await page.evaluate<string>('getComputedStyle(document.body).backgroundColor'))) < 128;
    assert.equal(await isDark(), true);
    await page.getByRole('button', { name: 'Menu' }).click();
    await page.getByRole('button', { name: 'Use the light theme' }).click();
    await page.reload();
    assert.equal(await isDark(), false);
  });
});
