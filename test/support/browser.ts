import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'node:test';
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';

const executablePath = ['chromium', 'chromium-browser']
  .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

/** The `skip` option of a test that needs the browser. */
export const skip = executablePath === undefined && 'there is no chromium on PATH';

export const launch = () =>
  chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'] });

/**
 * A page that notes its script errors, its policy violations and any request that leaves the server. With a `token`
 * it is signed in.
 */
export async function openPage(
  browser: Browser,
  baseURL: string,
  { token, ...options }: BrowserContextOptions & { token?: string } = {},
) {
  const context = await browser.newContext({
    baseURL,
    locale: 'en-GB',
    timezoneId: 'UTC',
    viewport: { width: 1360, height: 900 },
    ...options,
  });
  if (token !== undefined)
    await context.request.post('/api/v1/session', { headers: { Authorization: `Bearer ${token}` } });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
      faults.push(message.text());
  });
  page.on('request', (request) => {
    if (!request.url().startsWith(baseURL) && !request.url().startsWith('blob:'))
      faults.push(`requested ${request.url()}`);
  });
  /** Waits until nothing on the page is still loading. */
  const settled = () => page.locator('body:has(h1):not(:has([aria-busy=true]))').waitFor();
  async function visit(path: string) {
    await page.goto(path);
    await settled();
  }
  return { page, faults, visit, settled };
}

/** Visits a path on a page that the test's end closes, and that must have had no fault by then. */
export async function openFaultless(
  t: TestContext,
  browser: Browser,
  baseURL: string,
  path: string,
  options: Parameters<typeof openPage>[2],
) {
  const opened = await openPage(browser, baseURL, options);
  t.after(async () => {
    await opened.page.context().close();
    assert.deepEqual(opened.faults, []);
  });
  await opened.visit(path);
  return opened;
}
