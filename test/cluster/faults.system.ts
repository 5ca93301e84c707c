import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { collect } from '#src/core/operation.js';
import { copyIn } from '#src/cluster/node/move.js';
import { handOver } from '#src/cluster/node/operations.js';
import { PartitionFolder } from '#src/cluster/node/partition.js';
import { remoteNode, remotePeer } from '#src/cluster/node/survey.js';
import { connectionOptions } from '#src/cluster/broker.js';
import { answerCalls } from '#src/cluster/calls.js';
import { Owners } from '#src/cluster/owners.js';
import { DEFAULT_CLUSTER } from '#src/cluster/settings.js';
import { attempt, scratch, threadtap } from '../support/cli.js';
import { until } from '../support/daemon.js';
import { noBroker, startBrokers } from '../support/nats.js';
import { connected, drained, partitions, startNode } from './nodes.js';
import { clusterFlags, contents, saved, single, SITE, whole } from './scene.js';

/** A node that has stored the whole capture. */
async function filled(t) {
  const { url } = await startBrokers(t);
  const flags = clusterFlags(url);
  threadtap('replay', whole, ...SITE, ...flags);
  const east = await startNode(t, flags, 'east', '0-3');
  const broker = await connected(t, url);
  await drained(broker);
  return { flags, east, broker, owners: await Owners.open(broker) };
}

function refused(args: string[], cause: RegExp) {
  const { status, stderr } = attempt(args);
  assert.match(stderr, cause);
  assert.doesNotMatch(stderr, /\n./);
  assert.notEqual(status, 0);
}

test('a password may hold a bare percent sign', () => {
  assert.equal(connectionOptions({ ...DEFAULT_CLUSTER, servers: ['nats://tap:100%@127.0.0.1'] }).pass, '100%');
});

describe('a cluster', { skip: noBroker }, () => {
  // The test plays the new node's part, so that it can stop at each step.
  test('keeps a partition whole wherever its move is interrupted', async (t) => {
    const { flags, east, broker, owners } = await filled(t);
    const serves = (count: number) =>
      until(`${count} partitions`, async () => (await remotePeer(broker, 'east').served())?.length === count);
    const north = await startNode(t, flags, 'north', 'none');
    await north.stop('SIGKILL');
    const folder = new PartitionFolder(north.data, 1);
    const copy = () => copyIn(remoteNode(broker, 'east'), 1, folder, new AbortController().signal);
    const claim = (offer: number) => owners.write(1, { node: 'north', copiedFrom: 'east' }, offer);

    const stale = await copy();
    await serves(3);
    await east.stop('SIGKILL');
    await startNode(t, flags, 'east', '0-3', east.data);
    assert.equal(await claim(stale), null, 'the old node has restarted, so its offer is void');
    assert.deepEqual(contents(east.data), single);

    assert.notEqual(await claim(await copy()), null);
    await until('the old copy to go', () => !existsSync(join(east.data, 'partition-1')));
    await startNode(t, flags, 'north', 'none', north.data);
    assert.deepEqual(contents(east.data), single, 'the new node died between its claim and opening the copy');
  });

  test('leaves its successor alone, and keeps its old archive, when a node that was given up returns', async (t) => {
    const { flags, east, broker, owners } = await filled(t);
    const north = await startNode(t, flags, 'north', 'none');
    east.child.kill('SIGSTOP');
    threadtap('partitions', 'move', '0-3', '--to', 'north', '--without-data', ...flags);
    const made = async () => (await broker.manager.consumers.info(broker.stream, 'partition-1')).created;
    threadtap('replay', whole, ...SITE, ...flags);
    await drained(broker);
    const before = await made();
    east.child.kill('SIGCONT');
    await east.logged(/without its data/, 4);
    assert.equal(await made(), before);
    assert.deepEqual(contents(north.data), single);

    refused(['partitions', 'move', '1', '--to', 'east', ...flags], /partition-1, which the copy would replace/);
    assert.ok(existsSync(join(east.data, 'partition-1')));
    assert.equal((await owners.of(1)).claim!.node, 'north');
  });

  test('goes on, each node with its own partitions, when the broker comes back without its data', async (t) => {
    const { url, servers } = await startBrokers(t);
    const flags = clusterFlags(url);
    const west = await startNode(t, flags, 'west', '2-3');
    const east = await startNode(t, flags, 'east', '0-3');
    await servers[0]!.kill();
    await Promise.all([east, west].map((node) => node.logged(/the broker is away/)));
    west.child.kill('SIGSTOP');
    rmSync(join(servers[0]!.dir, 'jetstream'), { recursive: true });
    await servers[0]!.start();
    await east.logged(/the broker is back/);
    west.child.kill('SIGCONT');
    await west.logged(/the broker is back/);
    threadtap('replay', whole, ...SITE, ...flags);
    await drained(await connected(t, url));
    assert.deepEqual(
      partitions(flags).map(({ node }) => node),
      ['east', 'east', 'west', 'west'],
    );
    assert.deepEqual(contents(east.data), single);

    await servers[0]!.kill();
    assert.deepEqual(await Promise.all([east.stop(), west.stop()]), [0, 0]);
  });

  test('refuses in one line what would shape or split it by mistake', async (t) => {
    const flags = clusterFlags((await startBrokers(t)).url);
    refused(['partitions', ...flags], /has no cluster called threadtap/);
    const east = await startNode(t, flags, 'east', '0-3');
    refused(['serve', '--data', east.data, '--listen', '127.0.0.1:0'], /held by another process/);
    await east.stop();
    const archive = ['archive', ...flags, '--until-idle', '--data'];
    refused([...archive, scratch(), '--node', 'east'], /east has partitions 0-3, but .* is not its folder/);
    refused([...archive, saved('file', '')], /cannot use .* as a node's folder/);
    refused([...archive, join(saved('file', ''), 'node')], /cannot write to/);
  });

  test('gets its claims back from an --until-idle that fails as it starts', async (t) => {
    const flags = clusterFlags((await startBrokers(t)).url);
    const data = scratch();
    threadtap('replay', whole, ...SITE, '--data', join(data, 'partition-2'));
    rmSync(join(data, 'partition-2/level-1'), { recursive: true });
    refused(['archive', ...flags, '--data', data, '--until-idle'], /cannot open the archive/);
    assert.deepEqual(new Set(partitions(flags).map(({ state }) => state)), new Set(['unowned']));
  });

  test('holds no more than maxOrderedBytes for a sensor that is behind', async (t) => {
    const { url } = await startBrokers(t);
    const flags = clusterFlags(
      url,
      {},
      { maxOrderedBytes: 20_000, sensorSilenceSeconds: 600, maxOrderWaitSeconds: 600 },
    );
    const east = await startNode(t, flags, 'east', '0-3');
    const broker = await connected(t, url);
    const beat = (clock: number | null) =>
      broker.connection.publish(
        broker.heartbeatSubject,
        JSON.stringify({ sensor: 'slow', clock, watched: null, partitions: [] }),
      );
    beat(0);
    await broker.connection.flush();
    threadtap('replay', whole, ...SITE, ...flags);
    await until('what does not fit', () => east.events().length > 0);
    assert.notEqual((await broker.manager.streams.info(broker.stream)).state.messages, 0);
    beat(null);
    await drained(broker);
    assert.deepEqual(contents(east.data), single);
  });

  test('ends an answer that its asker leaves, as when a new node gives up its copy', async (t) => {
    const broker = await connected(t, (await startBrokers(t)).url);
    let ended = false;
    const stop = answerCalls(broker, 'old', async function* () {
      try {
        for (;;) yield { row: 'x'.repeat(10_000) };
      } finally {
        ended = true;
      }
    });
    const rows = remoteNode(broker, 'old').ask(handOver, 0)[Symbol.asyncIterator]();
    await rows.next();
    assert.equal(ended, false);
    await rows.return!();
    await until('the end of the answer', () => ended);
    stop();
  });

  test('takes an answer that cannot be sent for one cut short, and its node lives on', async (t) => {
    const broker = await connected(t, (await startBrokers(t)).url);
    const stop = answerCalls(broker, 'odd', async function* () {
      yield { row: 1n };
    });
    await assert.rejects(collect(remoteNode(broker, 'odd').ask(handOver, 0)), /does not answer/);
    stop();
  });
});
