import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test, type TestContext } from 'node:test';
import { Capture } from '../../captures/generator/packets.js';
import { sampleForum } from '../../captures/sample.js';
import { attempt, jsonLines, PROGRAM, scratch, threadtap } from '../support/cli.js';
import { background, until } from '../support/daemon.js';
import { namespace, noNamespace } from '../support/namespace.js';
import { FPM, recipe, servers } from '../support/servers.js';

/** Listens while `traffic` runs, and is then interrupted. */
async function doctor(t: TestContext, net: ReturnType<typeof namespace>, flags: string[], traffic: () => unknown) {
  const { output, stop } = background(t, [
    ...net.prefix,
    process.execPath,
    PROGRAM,
    'doctor',
    ...flags,
    '--seconds',
    '300',
    '--json',
  ]);
  await until('doctor to listen', () => output.stderr.startsWith('Listening on'));
  traffic();
  assert.equal(await stop('SIGINT'), 0, output.stderr);
  return jsonLines(output.stdout)[0];
}

describe('doctor', { skip: noNamespace('tcpreplay', 'nginx', 'apache2', 'caddy', FPM, 'openssl') }, () => {
  test('examines an interface until it is interrupted, and passes on that "any" is not promiscuous', async (t) => {
    const net = namespace(t);
    net.cable('tap0');
    const forum = sampleForum();
    const play = () => net.play('tap0', forum.save(join(scratch(), 'forum.pcap')));
    const report = await doctor(t, net, ['-i', 'tap0'], play);
    assert.deepEqual(
      [report.verdict, report.packets, report.next],
      ['ok', forum.capture.frames().length, 'threadtap run --interface tap0 --site forum.example=phpbb --data ./data'],
    );
    const [link] = (await doctor(t, net, ['-i', 'any'], play)).checks;
    assert.match(`${link.status} ${link.text}`, /^warning any: .*promiscuous/i);
  });

  test('with no flags finds the leg', async (t) => {
    const site = servers(t);
    site.net.cable('eth0');
    site.php(recipe('ini', 'listen'));
    site.nginx(recipe('nginx', 'fastcgi_pass'));
    await site.ready();
    const report = await doctor(t, site.net, [], () => site.visit('viewtopic.php?t=5'));
    assert.deepEqual(
      [report.verdict, report.sockets, report.next],
      ['ok', [], 'threadtap run --interface lo --site forum.example=phpbb --data ./data'],
    );
  });

  for (const [server, file, language, line] of [
    ['nginx', 'site.conf', 'nginx', (socket: string) => `fastcgi_pass unix:${socket};`],
    ['apache', 'apache.conf', 'apacheconf', (socket: string) => `SetHandler "proxy:unix:${socket}|fcgi://localhost"`],
    ['caddy', 'Caddyfile', 'caddyfile', (socket: string) => `php_fastcgi unix/${socket}`],
  ] as const) {
    test(`with no flags names the lines that put ${server} on a Unix socket`, async (t) => {
      const site = servers(t);
      const socket = join(site.dir, 'php.sock');
      site.php(`; listen = /run/unused.sock\nlisten = ${socket}`);
      site[server](`# ${line('/run/unused.sock')}\n${line(socket)}`);
      await site.ready();
      const report = await doctor(t, site.net, [], () => site.visit('viewtopic.php?t=5'));
      assert.equal(report.verdict, 'fault');
      assert.deepEqual(
        report.sockets.map(({ file, text, change }) => [file, text, change]),
        [
          [join(site.dir, 'pool.conf'), `listen = ${socket}`, recipe('ini', 'listen').trim()],
          [join(site.dir, file), line(socket), recipe(language, '9000').trim()],
        ],
      );
      assert.equal(report.sockets[0].line, 5);
    });
  }
});

test('a sound capture gets its engine named, and a next command that works in a shell', () => {
  const folder = scratch();
  const path = join(folder, "it's a capture.pcap");
  writeFileSync(path, sampleForum().capture.pcap());
  const { stdout } = threadtap('doctor', path);
  assert.match(stdout, /forum\.example +\d+ requests, phpbb, posts found on \d+ pages/);
  assert.doesNotMatch(stdout, /WARNING|FAULT/);
  const script = `node=$0 program=$1; threadtap() { "$node" "$program" "$@"; }; ${stdout.trim().split('\n').at(-1)} 2>&1`;
  const summary = execFileSync('sh', ['-c', script, process.execPath, PROGRAM], { cwd: folder, encoding: 'utf8' });
  assert.match(summary, /2 new threads/);
});

test("a stranger's host name reaches neither the terminal nor the next command as it is", () => {
  const capture = new Capture();
  for (const host of ['$(reboot)', '$(reboot)', '\x1b[2j', '\x1b[2j', 'board.example']) {
    capture.connect().exchange({ target: '/', host }, {});
  }
  const { stdout } = attempt(['doctor', '-'], { input: capture.pcap() });
  assert.ok(stdout.endsWith('\n  threadtap rules suggest - --host board.example > forum.yaml\n'), stdout);
  assert.ok(!stdout.includes('\x1b'));
});

test('files and an interface together are a usage error', () => {
  assert.equal(attempt(['doctor', 'a.pcap', '-i', 'lo']).status, 2);
});
