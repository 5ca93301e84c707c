import assert from 'node:assert/strict';
import { after, before, describe, test, type TestContext } from 'node:test';
import type { Browser } from 'playwright-core';
import { KEEP_ALL } from '#src/archive/format/records.js';
import { launch, openPage, skip } from '../support/browser.js';
import { CAPTURING, openPart, Script, serve, teaForum, TOKEN } from '../support/dashboard.js';
import { newArchive, partOf, SOURCE } from '../support/observations.js';

describe('the dashboard as things change', { skip }, () => {
  let browser: Browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  async function setUp(t: TestContext, scripts: Script[], signedIn = true) {
    const part = await openPart('here', ...scripts);
    const server = await serve([part]);
    const opened = await openPage(browser, server.url, signedIn ? { token: TOKEN } : {});
    t.after(async () => {
      await opened.page.context().close();
      await Promise.all([server.close(), part.close()]);
      assert.deepEqual(opened.faults, []);
    });
    /** Coming back to the tab refreshes it, which saves waiting for the next turn. */
    const refresh = () => opened.page.evaluate('document.dispatchEvent(new Event("visibilitychange"))');
    return { part, server, refresh, ...opened };
  }

  test('an empty archive says what to do, then fills by itself and follows the forum live', async (t) => {
    const { part, server, page, visit, refresh } = await setUp(t, []);
    server.state.health = { ...CAPTURING, capture: null };
    const lists = [
      '/topics',
      '/alerts',
      '/alerts/1',
      '/crawling',
      '/report',
      '/changes',
      '/coverage',
      '/search?q=a',
      '/query',
      '/sensor',
    ];
    for (const path of [
      ...lists,
      '/topics/a.example/1',
      '/threads/a.example/1',
      '/threads/a.example/1/posts',
      '/posts/a.example/1',
    ]) {
      await visit(path);
      const text = await page.locator('main').innerText();
      assert.match(text, /This archive is empty/, path);
      assert.doesNotMatch(text, /1970/, path);
    }
    server.state.health = CAPTURING;
    await visit('/');
    assert.match(await page.locator('main').innerText(), /This archive is empty[^]*The sensor is listening/);

    const forum = new Script('new.example');
    forum.start(0, '1', '1', 'mira', 'The first thread', 'Hello.');
    await part.apply(forum);
    await refresh();
    const feed = page.getByRole('region', { name: 'Live feed' });
    await feed.getByText('New thread').waitFor();

    // With the list of past events cut off, only the stream can bring these.
    await page.waitForResponse(/status/);
    await page.route(/v1\/events/, (route) => route.fulfill({ json: { data: [], missing: [] } }));
    forum.reply(0.1, '1', '2', 'tobias', 'Welcome.');
    forum.views(150, 0.2, 0.3, '1');
    await part.apply(forum);
    await feed.getByText(/\d\d views/).waitFor();
    await feed.getByText('tobias').waitFor();
  });

  test('a missing part, a link that is down and a lost server are each told', async (t) => {
    const { server, page, visit, refresh } = await setUp(t, [teaForum()]);
    server.state.missing = ['partition 3 has no archive node'];
    server.state.health = { ...CAPTURING, problem: 'eth1 is down' };
    await visit('/');
    const notices = (await page.locator('.notice').allInnerTexts()).join('\n');
    assert.match(notices, /eth1 is down[^]*cluster is missing[^]*partition 3/i);

    await server.close();
    await refresh();
    await page.getByText('This page may be out of date').waitFor();
    await page.getByRole('link', { name: 'Changes', exact: true }).click();
    await page.getByRole('button', { name: 'Try again' }).waitFor();
  });

  test('signing in keeps the page that was asked for, and leaves the token nowhere', async (t) => {
    const { page, visit } = await setUp(t, [teaForum()], false);
    await visit('/threads/tea.example/1');
    await page.getByLabel('Token').fill('not the token');
    await page.keyboard.press('Enter');
    await page.getByText('That is not the token').waitFor();
    await page.getByLabel('Token').fill(TOKEN);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: '今年的龙井怎么样' }).waitFor();
    assert.ok(!JSON.stringify([page.url(), await page.context().storageState()]).includes(TOKEN));

    await page.route(/session/, (route) => route.abort(), { times: 1 });
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByText('Signing out failed, so you are still signed in').waitFor();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    assert.equal(await page.title(), 'Sign in · threadtap');
    assert.deepEqual(await page.context().cookies(), []);
  });

  test('the sign-in link signs in, and leaves its token in neither the address nor the history', async (t) => {
    const { page, visit } = await setUp(t, [teaForum()], false);
    await visit('/changes#token=not-the-token-of-this-server');
    await page.getByText("The link's token is not that of this server").waitFor();
    // Into the tab that is open, which loads nothing anew.
    await page.goto(`/changes#token=${TOKEN}`);
    await page.getByRole('heading', { name: 'Changes' }).waitFor();

    await page.context().clearCookies();
    await visit(`/?host=tea.example#token=${TOKEN}`);
    assert.equal(await page.locator('h1').textContent(), 'Overview');
    const { entries } = await (await page.context().newCDPSession(page)).send('Page.getNavigationHistory');
    assert.deepEqual(
      entries.filter(({ url }) => url.includes('token')),
      [],
    );
    assert.match(page.url(), /\/\?host=tea.example$/);
  });

  test('the sensor page names an exclusion that has never matched', async (t) => {
    const policy = { ...KEEP_ALL, exclude: [{ site: 'tea.example', boards: ['2', '77'], threads: [] }] };
    const archive = await newArchive({ policy });
    archive.apply(teaForum().take(), SOURCE);
    await archive.commit();
    const { server, page, visit } = await setUp(t, []);
    t.after(() => archive.close());
    server.state.members = [partOf(archive)];
    await visit('/sensor');
    await page.getByText('Never matched').waitFor();
    assert.match(
      await page.getByRole('region', { name: 'Exclusions' }).innerText(),
      /board 77\s+Never matched[^]*board 2\s+Has matched/,
    );
  });

  test('a card that failed tries again by itself', async (t) => {
    const { page } = await setUp(t, [teaForum()]);
    await page.route(/v1\/changes/, (route) => route.abort());
    await page.goto('/changes');
    await page.getByText('It tries again by itself').waitFor();
    await page.unroute(/v1\/changes/);
    await page.getByRole('link', { name: '今年的龙井怎么样' }).waitFor();
  });
});
