import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { analysisSchema } from '#src/analysis/settings-schema.js';
import { DAY } from '#src/core/time.js';
import { Forum } from '../../captures/generator/forum.js';
import { analysed, MONDAY, receiver, write } from '../support/analysis.js';
import { jsonLines, PROGRAM, scratch } from '../support/cli.js';
import { background, startDaemon, until } from '../support/daemon.js';
import { lacking, namespace, noNamespace } from '../support/namespace.js';

/** A webhook that prints what it is sent. It is a program of its own, since it has to run in the namespace. */
const PRINTING_WEBHOOK = `
  require('node:http')
    .createServer((request, response) => request.on('end', () => response.end(console.log())).pipe(process.stdout))
    .listen(8099, '127.0.0.1', () => console.error('listening'));`;

test('a watch goes from live traffic to a webhook', { skip: noNamespace('tcpreplay') }, async (t) => {
  const net = namespace(t);
  net.cable('mirror');
  const webhook = background(t, [...net.prefix, process.execPath, '-e', PRINTING_WEBHOOK]);
  await until('the webhook', () => webhook.output.stderr.includes('listening'));
  const sent = (count: number) =>
    until(
      `${count} alerts`,
      () => webhook.output.stdout.split('\n').length > count && jsonLines(webhook.output.stdout),
    );

  const config = join(scratch(), 'threadtap.yaml');
  const analysis = {
    dashboardUrl: 'https://tap.example',
    watches: [{ name: 'spam', keywords: ['pills.example'], sites: ['bikes'] }],
    webhooks: [{ url: 'http://127.0.0.1:8099/', authors: true, excerpts: true }],
  };
  const sites = [{ name: 'Bikes', host: 'forum.example', rules: 'phpbb' }];
  writeFileSync(config, JSON.stringify({ data: scratch(), interfaces: ['mirror'], sites, analysis }));
  assert.match(net.run(process.execPath, PROGRAM, 'alerts', 'test', '--config', config), /webhook 1 .*: delivered/);
  assert.match((await sent(1))[0].summary, /test alert/);

  const daemon = await startDaemon(t, ['run', '--config', config], { prefix: net.prefix });
  await until('/healthz', () => net.get(`${daemon.url}healthz`).status === 200);
  const forum = new Forum();
  const thread = forum.start('mira', 'Which chain oil?', 'Mine washes off in the rain.');
  const advert = forum.reply('dealz', thread, 'Try [url=https://pills.example/oil]this one[/url].');
  forum.quote('tobias', advert, 'Reported.');
  net.play('mirror', forum.save(join(scratch(), 'forum.pcap')));
  await sent(2);
  assert.equal(await daemon.stop(), 0);

  const [, alert, ...others] = await sent(2);
  assert.deepEqual(
    [alert.watch, alert.host, alert.post, alert.field, alert.excerpt, alert.title, others],
    ['spam', 'Bikes', advert.id, 'link', 'https://pills.example/oil', thread.title, []],
  );
  assert.deepEqual(alert.links, {
    dashboard: `https://tap.example/alerts/${alert.id}`,
    forum: `https://forum.example/viewtopic.php?p=${advert.id}#p${advert.id}`,
  });
});

test(
  'a real Alertmanager notifies of alerts that would have timed out, and has them again after a restart',
  { skip: lacking('prometheus-alertmanager') },
  async (t) => {
    const hook = await receiver(t);
    const dir = scratch();
    // An alert without an end would be resolved before the wait for its group is over.
    const config = {
      global: { resolve_timeout: '1s' },
      route: { receiver: 'hook', group_by: ['post'], group_wait: '3s' },
      receivers: [{ name: 'hook', webhook_configs: [{ url: hook.url }] }],
    };
    writeFileSync(join(dir, 'config.yml'), JSON.stringify(config));
    const start = async (listen: string) => {
      const flags = [`--config.file=${dir}/config.yml`, `--storage.path=${dir}`, `--web.listen-address=${listen}`];
      const server = background(t, ['prometheus-alertmanager', ...flags, '--cluster.listen-address=']);
      const address = await until(
        'Alertmanager',
        () => /address=(127\.0\.0\.1:[1-9]\d*)/.exec(server.output.stderr)?.[1],
      );
      return { ...server, address };
    };
    const first = await start('127.0.0.1:0');
    const url = `http://${first.address}/api/v2/alerts`;
    const watches = [{ name: 'safety', keywords: ['crack'] }];
    const settings = analysisSchema.parse({ watches, webhooks: [{ url, format: 'alertmanager' }] });
    const forum = await analysed(scratch(), { settings, limits: { alertmanagerResendSeconds: 5 } });
    t.after(() => forum.close());
    // One capture is old, and the clock of the other is a day fast.
    await forum.apply([write('PNTB', MONDAY, '1', '1', 'A crack')]);
    await forum.apply([write('PNTB', Date.now() + DAY, '2', '2', 'A crack')]);
    const told = (post: string) =>
      hook.received(({ body }) =>
        body.alerts.some(({ status, labels }) => status === 'firing' && labels.post === post),
      );
    await Promise.all([told('1'), told('2')]);

    await first.stop('SIGKILL');
    await start(first.address);
    const held = () =>
      fetch(url).then(
        (answer) => answer.json(),
        () => [],
      );
    await until('the alerts to be sent again', async () => (await held()).length === 2);
  },
);
