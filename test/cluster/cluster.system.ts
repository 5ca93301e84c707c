import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { toPcap } from '../../captures/generator/packets.js';
import { attempt, jsonLines, PROGRAM, scratch, threadtap } from '../support/cli.js';
import { background, series, until } from '../support/daemon.js';
import { noBroker, startBrokers } from '../support/nats.js';
import { connected, drained, partitions, startNode } from './nodes.js';
import {
  clusterFlags,
  contents,
  frames,
  HOSTS,
  saved,
  sides,
  single,
  singleData,
  singleEvents,
  SITE,
  whole,
} from './scene.js';

const halves = sides.map((side) => saved('side.pcap', toPcap(side)));
const inOrder = (events) => events.map((event) => JSON.stringify(event)).sort();

describe('a cluster', { skip: noBroker }, () => {
  test('of two sensors and two nodes gives what one machine gives, from either node', async (t) => {
    const { url } = await startBrokers(t);
    const flags = clusterFlags(url);
    const broker = await connected(t, url);
    for (const half of halves) assert.equal(threadtap('replay', half, ...SITE, ...flags, '--json').stdout, '');
    const [east, west] = await Promise.all([startNode(t, flags, 'east', '0-1'), startNode(t, flags, 'west', '2-3')]);
    await drained(broker);

    assert.deepEqual(contents(east.data), single);
    assert.deepEqual(contents(west.data), single);
    assert.deepEqual(inOrder([...east.events(), ...west.events()]), inOrder(singleEvents));
    assert.deepEqual(
      partitions(flags).map(({ node, sites }) => [node, ...sites]),
      HOSTS.map((host, n) => [n < 2 ? 'east' : 'west', host]),
    );
    const acrossSites = 'select count(*) from post p, post q where p.text = q.text and p.host != q.host';
    assert.equal(
      threadtap('query', '--data', east.data, '--json', acrossSites).stdout,
      threadtap('query', '--data', singleData, '--json', acrossSites).stdout,
    );
    const statusOf = async (node) => (await node.api('/status')).json();
    assert.deepEqual((await statusOf(east)).data.sites.map(({ host }) => host).sort(), HOSTS.toSorted());
    assert.equal(series(await (await fetch(`${east.url}metrics`)).text(), 'threadtap_owned_partitions'), 2);

    await west.stop('SIGKILL');
    const partial = contents(east.data);
    assert.equal(partial.posts.length, single.posts.length / 2);
    assert.match(partial.warnings, /lacks partitions 2-3, as node west does not answer/);
    assert.match((await statusOf(east)).missing[0], /node west/);
    assert.equal(await east.stop(), 0);
    assert.match(contents(east.data).warnings, /lacks partitions 2-3, as node east is not running/);
  });

  test('counts once what two taps saw, and what is published again', async (t) => {
    const flags = clusterFlags((await startBrokers(t)).url);
    const data = scratch();
    const drain = () => jsonLines(threadtap('archive', ...flags, '--data', data, '--until-idle', '--json').stdout);
    for (const capture of [whole, halves[0]!]) threadtap('replay', capture, ...SITE, ...flags);
    assert.deepEqual(inOrder(drain()), inOrder(singleEvents));
    threadtap('replay', halves[1]!, ...SITE, ...flags);
    assert.deepEqual(drain(), []);
    assert.deepEqual(contents(data), single);
    assert.deepEqual(
      partitions(flags).map(({ state }) => state),
      Array(4).fill('unowned'),
    );
    assert.match(attempt(['replay', whole, ...SITE, '--data', data]).stderr, /belongs to a cluster's node/);
  });

  for (const [fault, skewMs, late] of [
    ['a clock that is ahead', 900, false],
    ['a clock that is behind', -900, false],
    ['a sensor that is late', 0, true],
  ] as const) {
    test(`joins a write and its page despite ${fault}`, async (t) => {
      const flags = clusterFlags((await startBrokers(t)).url);
      const data = scratch();
      const drain = () => threadtap('archive', ...flags, '--data', data, '--until-idle');
      threadtap('replay', halves[0]!, ...SITE, ...flags);
      if (late) drain();
      threadtap(
        'replay',
        saved('b.pcap', toPcap(sides[1]!.map((frame) => ({ ...frame, time: frame.time + skewMs })))),
        ...SITE,
        ...flags,
      );
      drain();
      // An edit notice names an editor only if it was seen to appear, which a late sensor's pages may not show.
      const varying = late ? /"(?:time|editor|actor)":(?:"[^"]*"|null)/g : /"time":"[^"]*"/g;
      const comparable = ({ posts, threads }) => ({
        threads,
        posts: posts.map((line) => line.replaceAll(varying, '')),
      });
      assert.deepEqual(comparable(contents(data)), comparable(single));
    });
  }

  test('loses nothing when a sensor, a node and the leading server of three are killed midway', async (t) => {
    const brokers = await startBrokers(t, { count: 3 });
    const flags = clusterFlags(brokers.url, { replicas: 3 }, { sensorSilenceSeconds: 600, maxOrderWaitSeconds: 600 });
    const east = await startNode(t, flags, 'east', '0-1');
    const west = await startNode(t, flags, 'west', '2-3');
    const broker = await connected(t, brokers.url);
    const heard = new Set();
    broker.connection.subscribe(broker.heartbeatSubject, {
      callback: (_, message) => void heard.add(message.json<{ sensor }>().sensor),
    });

    // The sensors read from pipes, so that the test decides how far each has come.
    const pipes = sides.map(() => join(scratch(), 'pipe'));
    execFileSync('mkfifo', pipes);
    async function startSensor(side: number) {
      const sensor = background(t, [process.execPath, PROGRAM, 'replay', pipes[side]!, ...SITE, ...flags]);
      const pipe = await open(pipes[side]!, 'w');
      const bytes = toPcap(sides[side]!);
      let sent = 0;
      async function feed(share: number) {
        await pipe.writeFile(bytes.subarray(sent, (sent = Math.round(share * bytes.length))));
        if (share === 1) await pipe.close();
      }
      return { ...sensor, feed, abandon: () => pipe.close() };
    }
    const sensors = [await startSensor(0), await startSensor(1)];
    const feed = (share: number) => Promise.all(sensors.map((sensor) => sensor.feed(share)));
    // A replay joins the cluster once it has read the 100 packets by which it knows a capture again.
    await feed(Math.max(...sides.map((side) => toPcap(side.slice(0, 101)).length / toPcap(side).length)));
    await until('both sensors', () => heard.size === 2);

    await feed(0.3);
    await until('the first events', () => east.events().length > 0 && west.events().length > 0);
    await sensors[0]!.stop('SIGKILL');
    await sensors[0]!.abandon();
    sensors[0] = await startSensor(0);
    await feed(0.5);
    await west.stop('SIGKILL');
    await feed(0.6);
    const revived = await startNode(t, flags, 'west', '2-3', west.data);
    const { cluster } = await broker.manager.streams.info(broker.stream);
    const leader = brokers.servers.find(({ name }) => name === cluster!.leader)!;
    await leader.kill();
    const before = east.events().length;
    await feed(0.85);
    await until('events without the old leader', () => east.events().length > before);
    await leader.start();
    await feed(1);

    for (const sensor of sensors) assert.equal((await sensor.ended)[0], 0, sensor.output.stderr);
    // The stream need not drain: a server that was killed may keep messages whose acknowledgement it missed.
    await until('both nodes', () => attempt(['export', '--data', east.data]).stderr === '');
    await until('all that one machine stores', () => isDeepStrictEqual(contents(east.data), single));
    for (const { url } of [east, revived]) {
      const pending = async () =>
        series(await (await fetch(`${url}metrics`)).text(), 'threadtap_stream_pending_messages');
      await until('the last redelivery', async () => (await pending()) === 0);
    }
    assert.deepEqual(contents(east.data), single);
  });

  test('moves a partition with its data, and one whose node is lost from a backup', async (t) => {
    // A payload this small makes batches split, and the copy go in many pieces.
    const { url } = await startBrokers(t, { config: 'max_payload: 1500' });
    const flags = clusterFlags(url);
    const broker = await connected(t, url);
    const east = await startNode(t, flags, 'east', '0-3');
    const north = await startNode(t, flags, 'north', 'none');
    const middle = sides[0]![Math.floor(sides[0]!.length / 2)]!.time;
    threadtap('replay', saved('early.pcap', toPcap(frames.filter(({ time }) => time < middle))), ...SITE, ...flags);
    await drained(broker);

    assert.match(
      attempt(['partitions', 'move', '1', '--to', 'nobody', ...flags]).stderr,
      /node nobody does not answer/,
    );
    assert.match(
      attempt(['partitions', 'move', '1', '--to', 'north', '--without-data', ...flags]).stderr,
      /leave out --without-data/,
    );
    threadtap('partitions', 'move', '1-2', '--to', 'north', ...flags);
    await until('the old copy to go', () => !existsSync(join(east.data, 'partition-1')));
    threadtap('replay', whole, ...SITE, ...flags);
    await drained(broker);
    assert.deepEqual(
      partitions(flags).map(({ node }) => node),
      ['east', 'north', 'north', 'east'],
    );
    assert.deepEqual(contents(north.data), single);
    threadtap('verify', '--data', east.data);

    const backup = join(scratch(), 'backup');
    threadtap('backup', backup, '--data', east.data);
    assert.deepEqual(contents(backup), single);
    await east.stop('SIGKILL');
    assert.match(attempt(['partitions', 'move', '0', '--to', 'north', ...flags]).stderr, /add --without-data/);
    for (const folder of ['partition-0', 'partition-3'])
      cpSync(join(backup, folder), join(north.data, folder), { recursive: true });
    threadtap('partitions', 'move', '0,3', '--to', 'north', '--without-data', ...flags);
    assert.deepEqual(contents(north.data), single);
  });
});
