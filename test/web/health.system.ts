import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { Capture } from '../../captures/generator/packets.js';
import { openPage } from '../support/browser.js';
import { scratch } from '../support/cli.js';
import { series, startDaemon } from '../support/daemon.js';
import { namespace, noNamespace } from '../support/namespace.js';
import { phpbbPage, phpbbPost } from '../support/servers.js';

const TOKEN = 'a-token-for-the-health-test';
const WITHIN = { timeout: 30_000 };
const GOOD = phpbbPage(phpbbPost(50, 'Opening words.'));

test(
  'each bad state gets its notice, which clears after the fix',
  { skip: noNamespace('tcpreplay', 'chromium') },
  async (t) => {
    const net = namespace(t);
    net.cable('mirror');
    const folder = scratch();
    const config = join(folder, 'threadtap.yaml');
    const configure = (host: string, rules: string) =>
      writeFileSync(config, `sites: [{ host: ${host}, rules: ${rules} }]`);
    configure('forum.example.org', 'smf');
    const args = ['run', '-i', 'mirror', '--config', config, '--data', scratch()];
    const daemon = await startDaemon(t, args, { prefix: net.prefix, env: { THREADTAP_TOKEN: TOKEN } });
    let reloads = 0;
    function reload(host: string, rules: string) {
      configure(host, rules);
      daemon.child.kill('SIGHUP');
      return daemon.logged(/reloaded|old ones stay/, ++reloads);
    }

    // The dashboard listens in the test's own network, so the browser runs there too.
    const executablePath = join(folder, 'chromium');
    writeFileSync(executablePath, `#!/bin/sh\nexec ${net.prefix.join(' ')} chromium "$@"\n`, { mode: 0o755 });
    const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
    t.after(() => browser.close());
    const { page, visit, faults } = await openPage(browser, daemon.url);
    await visit(`/changes#token=${TOKEN}`);

    let seed = 0;
    function play(script: (connection: ReturnType<Capture['connect']>) => unknown) {
      const capture = new Capture(++seed);
      script(capture.connect({ clientPort: 30_000 + seed }));
      net.play('mirror', capture.save(join(folder, 'traffic.pcap')));
    }
    const html = { 'Content-Type': 'text/html' };
    const show = (...pages: string[]) =>
      play((c) => pages.forEach((body) => c.exchange({ target: '/viewtopic.php?t=5' }, { body, headers: html })));
    const many = (body: string) => Array<string>(25).fill(body);
    const sidebar = (text: string) => page.locator('.pulse', { hasText: text }).waitFor(WITHIN);
    const problem = (reason: string) =>
      series(
        net.get(`${daemon.url}metrics`).body.replaceAll('example.org', 'example'),
        `threadtap_site_problem{site="forum.example",reason="${reason}"}`,
      );

    /** Sees the notice with these words, the sidebar's label and the metric, and then the notice go after the fix. */
    async function expect(reason: string | null, label: string, words: RegExp, fix: () => unknown) {
      await t.test(label, async () => {
        const notice = page.locator('main > .notice', { hasText: words });
        await notice.waitFor(WITHIN);
        await sidebar(label);
        if (reason !== null) assert.ok(problem(reason)! > 0);
        if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${label}.png`) });
        await fix();
        await notice.waitFor({ ...WITHIN, state: 'detached' });
      });
    }

    await expect('no_packets', 'No packets', /No packets arrive on mirror.*doctor --interface mirror/, () =>
      show(...many(GOOD)),
    );
    await expect(
      'no_requests',
      'No requests',
      /No request for forum\.example\.org.*traffic is for forum\.example \(25 requests/,
      () => reload('forum.example', 'smf'),
    );
    play((c) => many('Hello.').forEach((body) => c.exchange({ target: '/about' }, { body, headers: html })));
    await expect('no_rule_fits', 'No rule fits', /No rule fits.*tcpdump -i mirror .* --host forum\.example/, () =>
      show(...many(GOOD)),
    );
    await expect(
      'wrong_engine',
      'Wrong engine',
      /runs phpbb, but is read as smf.*-i mirror .* forum\.example=phpbb/,
      () => reload('forum.example', 'phpbb'),
    );
    await sidebar('Waiting for a thread page');
    show(...many(GOOD));
    await sidebar('Reading posts');

    await visit('/sensor');
    show(...many(phpbbPage('<article>A new theme</article>')));
    await expect('pages_without_posts', 'Pages without posts', /No posts are found.*-i mirror .*explain/, () =>
      show(...many(GOOD)),
    );
    await visit('/');
    show(...many(phpbbPage(phpbbPost(50, 'Opening words.', ''))));
    await expect('posts_without_authors', 'Posts without authors', /without their authors/, () => show(...many(GOOD)));
    show(phpbbPage([50, 51, 52, 53].map((id) => phpbbPost(id, `Post ${id}.`)).join('')));
    await expect('writes_unrecognised', 'Writes not recognised', /no write is recognised.*3 new posts/, () =>
      play((c) =>
        c.exchange(
          {
            target: '/posting.php?mode=reply&t=5',
            body: 'message=Hello.&post=Submit',
            headers: { 'Content-Type': 'application/x-www-form-urlencoded' },
          },
          { status: 302, headers: { Location: 'http://forum.example/viewtopic.php?p=54#p54' } },
        ),
      ),
    );
    await reload('forum.example', 'nothing');
    await expect('reload_rejected', 'Reload rejected', /reload was rejected.*unknown engine.*threadtap check/, () =>
      reload('forum.example', 'phpbb'),
    );
    net.ip('link set mirror down');
    await expect('link_down', 'A link is down', /ip link set mirror up/, async () => {
      await visit('/sensor');
      await page.getByRole('region', { name: 'Downtime' }).getByText('1 gap').waitFor(WITHIN);
      net.ip('link set mirror up');
    });
    daemon.child.kill('SIGSTOP');
    await expect(null, 'No answer', /threadtap does not answer/, () => daemon.child.kill('SIGCONT'));

    show(GOOD);
    await sidebar('Reading posts');
    assert.equal(await page.locator('main > .notice').count(), 0);
    const logged = new Set(daemon.logs().flatMap(({ reason, command }) => (command ? reason : [])));
    for (const reason of ['no_packets', 'no_requests', 'wrong_engine', 'pages_without_posts'])
      assert.ok(logged.has(reason), reason);
    assert.deepEqual(faults, []);
  },
);
