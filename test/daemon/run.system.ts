import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { toPcap } from '../../captures/generator/packets.js';
import { busyForum, withoutTime } from '../support/busy-forum.js';
import { jsonLines, PROGRAM, scratch, threadtap } from '../support/cli.js';
import { background, series, startDaemon, until } from '../support/daemon.js';
import { namespace, noNamespace } from '../support/namespace.js';

const SITE = ['--site', 'forum.example=phpbb'];
const forum = busyForum(6);
const capture = forum.save(join(scratch(), 'forum.pcap'));
const replayedData = scratch();
const replayed = withoutTime(jsonLines(threadtap('replay', capture, ...SITE, '--data', replayedData, '--json').stdout));
/** The export without its times, which on a live link are the present. */
const texts = (data: string) =>
  jsonLines(threadtap('export', '--data', data).stdout.replace(/"\d{4}-\d\d-\d\dT[\d:.]+Z"/g, '""'));

async function sensor(t, interfaces: string[], flags = SITE) {
  const net = namespace(t);
  for (const name of interfaces) net.cable(name);
  const data = scratch();
  const args = ['run', ...interfaces.flatMap((name) => ['-i', name]), ...flags, '--data', data, '--json'];
  const daemon = await startDaemon(t, args, { prefix: net.prefix });
  const health = (status: number) =>
    until(`/healthz ${status}`, () => net.get(`${daemon.url}healthz`).status === status);
  await health(200);
  return {
    net,
    data,
    daemon,
    health,
    metric: (name: string) => series(net.get(`${daemon.url}metrics`).body, `threadtap_${name}`),
  };
}

describe('run', { skip: noNamespace('tcpreplay') }, () => {
  test('gives the events and the archive of a replay, and finishes what it captured on SIGTERM', async (t) => {
    const { net, data, daemon } = await sensor(t, ['mirror'], [...SITE, '--workers', '2']);
    net.play('mirror', capture);
    assert.equal(await daemon.stop(), 0);
    assert.deepEqual(withoutTime(daemon.events()), replayed);
    assert.deepEqual(texts(data), texts(replayedData));
  });

  test('tells events on a link that has gone quiet, and counts them', async (t) => {
    const { net, data, daemon, metric } = await sensor(t, ['mirror']);
    net.play('mirror', capture);
    await until('the events', () => daemon.events().length === replayed.length);
    assert.equal(metric('events_total{behavior="ETB"}'), 6);
    assert.equal(metric('capture_packets_total'), forum.capture.frames().length);
    assert.equal(metric('capture_dropped_packets_total'), 0);
    assert.deepEqual(texts(data), texts(replayedData));
  });

  test('joins the two directions of a tap', async (t) => {
    const { net, daemon } = await sensor(t, ['north', 'south']);
    const directions = join(scratch(), 'directions');
    net.run('tcpprep', '--port', '--pcap', capture, '--cachefile', directions);
    net.run(
      'tcpreplay',
      '--quiet',
      '--pps=2000',
      '--cachefile',
      directions,
      '-i',
      'north-in',
      '-I',
      'south-in',
      capture,
    );
    await daemon.stop();
    assert.deepEqual(withoutTime(daemon.events()), replayed);
  });

  test('captures only what the filter passes', async (t) => {
    const { net, daemon } = await sensor(t, ['mirror'], [...SITE, '--filter', 'tcp[tcpflags] == tcp-syn']);
    net.play('mirror', capture);
    await daemon.stop();
    const { packets } = await daemon.logged(/capture has ended/);
    assert.ok(packets > 0 && packets < forum.capture.frames().length / 5, `${packets} packets`);
    assert.deepEqual(daemon.events(), []);
  });

  test('survives a link that goes down, and an interface that disappears and returns', async (t) => {
    const { net, daemon, health, metric } = await sensor(t, ['mirror']);
    const frames = forum.capture.frames();
    const halves = [frames.slice(0, 301), frames.slice(301)].map((half, n) => {
      writeFileSync(join(replayedData, `../half-${n}.pcap`), toPcap(half));
      return join(replayedData, `../half-${n}.pcap`);
    });
    net.ip('link set mirror down');
    await health(503);
    assert.equal(metric('interface_up{interface="mirror"}'), 0);
    net.ip('link set mirror up');
    await health(200);
    net.play('mirror', halves[0]!);
    await until('the first half', () => metric('capture_packets_total') === 301);
    net.ip('link del mirror');
    await health(503);
    net.cable('mirror');
    await health(200);
    net.play('mirror', halves[1]!);
    assert.equal(await daemon.stop(), 0);
    assert.deepEqual(withoutTime(daemon.events()), replayed);
    assert.equal(daemon.logs().filter(({ msg }) => msg === 'capturing').length, 3);
    assert.equal((await daemon.logged(/waiting for the interface/)).cause, 'the link is down');
  });

  test('reloads under traffic with nothing lost, and keeps the old config when the new is bad', async (t) => {
    const config = join(scratch(), 'threadtap.yaml');
    const site = (host: string) => `\n  - { host: ${host}, rules: phpbb }`;
    writeFileSync(config, `sites:${site('forum.example')}`);
    const { net, daemon, metric } = await sensor(t, ['mirror'], ['--config', config]);
    const reload = (text: string, message: RegExp) => {
      writeFileSync(config, text);
      daemon.child.kill('SIGHUP');
      return daemon.logged(message);
    };

    const player = background(t, [...net.prefix, 'tcpreplay', '--quiet', '--pps=300', '-i', 'mirror-in', capture]);
    await until('traffic', () => metric('capture_packets_total'));
    assert.match(
      (await reload('sites: [{ host: forum.example, rules: nothing }]', /old ones stay/)).cause,
      /:1: .*unknown engine/,
    );
    assert.equal(metric('config_current'), 0);
    await reload(`sites:${site('forum.example')}${site('second.example')}`, /reloaded/);
    assert.equal(metric('config_current'), 1);
    await player.ended;
    net.play('mirror', busyForum(1, { host: 'second.example', seed: 2 }).save(join(scratch(), 'second.pcap')));
    await daemon.stop();

    const of = (name: string) => withoutTime(daemon.events().filter(({ host }) => host === name));
    assert.deepEqual(of('forum.example'), replayed);
    assert.equal(of('second.example').length, replayed.length / 6);
  });

  test('says in one line why it cannot capture', (t) => {
    const net = namespace(t);
    const withoutRight = ['setpriv', '--bounding-set=-net_raw', '--inh-caps=-net_raw'];
    for (const [under, flags, message] of [
      [[], ['-i', 'eth9'], /there is no interface eth9; this machine has .*lo/],
      [[], ['-i', 'lo', '--filter', 'tcp prot 80'], /filter "tcp prot 80" is refused/],
      [withoutRight, ['-i', 'lo'], /no right to capture on lo: .*CAP_NET_RAW/],
    ] as const) {
      const command = [
        ...net.prefix,
        ...under,
        process.execPath,
        PROGRAM,
        'run',
        ...flags,
        ...SITE,
        '--data',
        scratch(),
      ];
      const { status, stderr } = spawnSync(command[0]!, command.slice(1), { encoding: 'utf8', timeout: 60_000 });
      assert.match(stderr, message);
      assert.deepEqual([status, stderr.trim().split('\n').length], [1, 1]);
    }
  });
});
