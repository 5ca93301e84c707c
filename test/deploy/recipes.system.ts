import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { toPcap } from '../../captures/generator/packets.js';
import { busyForum } from '../support/busy-forum.js';
import { jsonLines, ROOT, scratch, threadtap } from '../support/cli.js';
import { startDaemon } from '../support/daemon.js';
import { encapsulate, fragment } from '../support/encapsulation.js';
import { namespace, noNamespace } from '../support/namespace.js';
import { FPM, recipe, servers, TAPPING, type Servers } from '../support/servers.js';

/** A reader cannot choose the host or the address that the sensor sees. */
const FORGED = ['-H', 'X-Forwarded-Host: other.example', '-H', 'X-Forwarded-For: 192.0.2.66'];
const REPLY = ['--data', 'subject=Re&message=Sent+over+TLS.&post=Submit'];
const fpm = (site: Servers) => site.php(recipe('ini', 'listen'));

const RECIPES: Record<string, [port: number, start: (site: Servers) => unknown]> = {
  'nginx with php-fpm': [9000, (site) => [fpm(site), site.nginx(recipe('nginx', 'fastcgi_pass'))]],
  'Apache with php-fpm': [9000, (site) => [fpm(site), site.apache(recipe('apacheconf', 'SetHandler'))]],
  'Caddy with php-fpm': [9000, (site) => [fpm(site), site.caddy(recipe('caddyfile', 'php_fastcgi'))]],
  'nginx before Node': [3000, (site) => [site.node(), site.nginx(recipe('nginx', 'proxy_pass'))]],
  'Caddy before Node': [3000, (site) => [site.node(), site.caddy(recipe('caddyfile', 'reverse_proxy'))]],
};

describe('the recipes', { skip: noNamespace('nginx', 'apache2', 'caddy', FPM, 'openssl', 'tcpreplay') }, () => {
  for (const [name, [port, start]] of Object.entries(RECIPES)) {
    test(`${name} and TLS: the live sensor archives a post, and knows its reader`, async (t) => {
      const site = servers(t);
      start(site);
      await site.ready();
      const [data, config] = [scratch(), join(scratch(), 'threadtap.yaml')];
      const sample = readFileSync(join(ROOT, 'deploy/threadtap.yaml'), 'utf8');
      writeFileSync(
        config,
        `${sample.replace('tcp port 9000', `tcp port ${port}`)}\nzones: { reader: [203.0.113.9] }\n`,
      );
      const daemon = await startDaemon(t, ['run', '--config', config, '--data', data, '--json'], site.net);
      await daemon.logged(/capturing/);
      assert.equal(site.visit('viewtopic.php?t=5', '--compressed', ...FORGED).status, 200);
      assert.equal(site.visit('posting.php?mode=reply&t=5', ...REPLY, ...FORGED).status, 302);
      await daemon.logged(/reading posts/);
      const spread = site.net.get(
        `${daemon.url}api/v1/spread`,
        '-H',
        'Authorization: Bearer correct-horse-battery-staple',
      );
      await daemon.stop();

      assert.deepEqual(
        daemon.events().map(({ behavior, host, thread }) => `${behavior} ${host} ${thread}`),
        ['GTB forum.example 5', 'RTB forum.example 5'],
      );
      const posts = jsonLines(threadtap('export', '--data', data).stdout);
      assert.deepEqual(
        posts.map(({ post, versions }) => [post, versions[0].text.slice(0, 14)]),
        [
          ['50', 'Opening words.'],
          ['51', 'Sent over TLS.'],
        ],
      );
      assert.match(spread.body, /"reader"/);
    });
  }

  test('plain HTTP to nginx and FastCGI from it count once', async (t) => {
    const site = servers(t);
    RECIPES['nginx with php-fpm']![1](site);
    await site.ready();
    const args = ['run', '-i', 'lo', '--site', 'forum.example', '--workers', '3', '--data', scratch(), '--json'];
    const daemon = await startDaemon(t, args, site.net);
    await daemon.logged(/capturing/);
    for (let n = 0; n < 4; n++) site.net.get('http://127.0.0.1/viewtopic.php?t=5', '-H', 'Host: forum.example');
    site.visit('viewtopic.php?t=5');
    await daemon.stop();
    assert.equal(daemon.events().length, 5);
  });

  const forum = busyForum(1, { gzip: false });
  const frames = forum.capture.frames();
  for (const [row, mirrored] of Object.entries({
    VLANs: () =>
      frames.map((frame, at) => tagged(frame, ['', '8100000a', '88a8000a8100000b', '8100000a8100000b'][at % 4]!)),
    tunnels: () => encapsulate(frames, 'VXLAN').flatMap((frame, id) => fragment(frame, id, 600)),
  })) {
    test(`the filter for ${row} loses nothing`, async (t) => {
      const net = namespace(t);
      net.cable('mirror');
      const [, filter] = new RegExp(`^\\| ${row}[^|]*\\| \`(.*)\``, 'm').exec(TAPPING)!;
      const args = [
        'run',
        '-i',
        'mirror',
        '--filter',
        filter!,
        '--site',
        'forum.example=phpbb',
        '--data',
        scratch(),
        '--json',
      ];
      const daemon = await startDaemon(t, args, net);
      await daemon.logged(/capturing/);
      const path = join(scratch(), 'mirrored.pcap');
      writeFileSync(path, toPcap(mirrored()));
      for (const link of ['mirror', 'mirror-in']) net.ip(`link set ${link} mtu 2000`);
      net.play('mirror', path);
      await daemon.stop();
      assert.equal((await daemon.logged(/capture has ended/)).packets, mirrored().length);
      assert.equal(daemon.events().length, forum.truth.events.length);
    });
  }
});

function tagged({ time, data }: { time: number; data: Buffer }, tags: string) {
  return { time, data: Buffer.concat([data.subarray(0, 12), Buffer.from(tags, 'hex'), data.subarray(12)]) };
}
