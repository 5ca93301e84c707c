import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { connect } from '@nats-io/transport-node';
import { Forum } from '../../captures/generator/forum.js';
import { toPcap } from '../../captures/generator/packets.js';
import { jsonLines, ROOT, scratch, threadtap } from '../support/cli.js';
import { until } from '../support/daemon.js';
import { noBroker, startBrokers } from '../support/nats.js';
import { connected, drained, partitions, startNode } from './nodes.js';
import { clusterFlags, contents, saved, single, SITE, whole } from './scene.js';

const drain = (flags: string[], data: string) =>
  threadtap('archive', ...flags, '--data', data, '--node', 'east', '--until-idle');

describe('the broker', { skip: noBroker }, () => {
  test('needs only the rights in deploy/nats-users.conf, and shows no post to a sensor', async (t) => {
    const config = readFileSync(join(ROOT, 'deploy/nats-users.conf'), 'utf8').replace(/\$THREADTAP_\w+/g, 'secret');
    const { url, servers } = await startBrokers(t, { config });
    const as = (user: string) => clusterFlags(url.replace('//', `//${user}:secret@`));
    threadtap('replay', whole, ...SITE, ...as('sensor'));
    const east = await startNode(t, as('node'), 'east', '0-2');
    await startNode(t, as('node'), 'west', '3');
    await until('an empty stream', () => partitions(as('node')).every(({ waiting }) => waiting === 0));
    threadtap('partitions', 'move', '2', '--to', 'west', ...as('node'));
    assert.deepEqual(contents(east.data), single);
    assert.doesNotMatch(servers[0]!.log(), /Violation/);

    const sensor = await connect({ servers: url, user: 'sensor', pass: 'secret' });
    t.after(() => sensor.close());
    await assert.rejects(
      sensor.subscribe('threadtap.replies.nodes.>')[Symbol.asyncIterator]().next(),
      /Permissions Violation/,
    );
  });

  test("carries nothing on the shared inbox, where another application's user could read it", async (t) => {
    const { url } = await startBrokers(t);
    const other = await connect({ servers: url });
    t.after(() => other.close());
    const inbox = other.subscribe('_INBOX.>');
    await other.flush();
    threadtap('replay', whole, ...SITE, ...clusterFlags(url));
    drain(clusterFlags(url), scratch());
    await other.flush();
    assert.equal(inbox.getReceived(), 0);
  });

  test('gives the stream a limit that fits the server, also where an older stream has none', async (t) => {
    const { url } = await startBrokers(t, { jetStream: 'max_file_store: 64MB' });
    const { manager, stream } = await connected(t, url);
    const limit = async () => (await manager.streams.info(stream)).config.max_bytes / 2 ** 20;
    assert.equal(await limit(), 63);
    await manager.streams.update(stream, { max_bytes: -1 });
    drain(clusterFlags(url), scratch());
    assert.equal(await limit(), 63);
  });

  test('is drained by its node even when it is so full that it refuses a claim', async (t) => {
    const { url } = await startBrokers(t, { jetStream: 'max_file_store: 4MB' });
    const broker = await connected(t, url);
    const data = scratch();
    drain(clusterFlags(url), data);
    await broker.manager.streams.update(broker.stream, { max_bytes: -1 });
    threadtap('replay', whole, ...SITE, ...clusterFlags(url));
    await broker.manager.streams.add({ name: 'other', subjects: ['other'] });
    for (let bytes = 2 ** 18; bytes >= 1;)
      await broker.jetStream.publish('other', randomBytes(bytes)).catch(() => (bytes >>= 1));
    drain(clusterFlags(url), data);
    assert.deepEqual(contents(data), single);
  });

  test('takes the same replay again, for an archive that has not had it', async (t) => {
    const { url } = await startBrokers(t);
    const config = clusterFlags(url, { readerKeyFile: saved('reader.key', 'the same key each time') });
    for (const data of [scratch(), scratch()]) {
      threadtap('replay', whole, ...SITE, ...config);
      threadtap('archive', ...config, '--data', data, '--until-idle');
      assert.deepEqual(contents(data), single);
    }
  });

  test('never holds an excluded board, and keeps a write that waits for its board across a restart', async (t) => {
    const { url } = await startBrokers(t);
    const forum = new Forum();
    const open = forum.unseen(() => forum.start('mira', 'Tyres', 'About tyres.', { board: 'Garage' }));
    const staff = forum.start('mira', 'Salaries', 'Words for staff.', { board: 'Staff' });
    forum.reply('yuki', staff, 'More words for staff.');
    const reply = forum.unseen(() => forum.reply('yuki', open, 'First wording.'));
    forum.edit(reply, 'Second wording.', { follow: false });
    const sites = [{ host: 'forum.example', rules: 'phpbb', exclude: { boards: [staff.board.id] } }];
    const flags = ['--config', saved('cluster.yaml', JSON.stringify({ sites, nats: { partitions: 4, servers: url } }))];
    threadtap('replay', forum.save(join(scratch(), 'a.pcap')), ...flags);

    const broker = await connected(t, url);
    const { state } = await broker.manager.streams.info(broker.stream);
    for (let seq = state.first_seq; seq <= state.last_seq; seq++) {
      const message = await broker.manager.streams.getMessage(broker.stream, { seq });
      assert.doesNotMatch(gunzipSync(message!.data.subarray(1)).toString(), /staff|Salaries/i);
    }

    const data = scratch();
    drain(flags, data);
    const before = forum.capture.frames().length;
    forum.view(open);
    threadtap('replay', saved('b.pcap', toPcap(forum.capture.frames().slice(before))), ...flags);
    drain(flags, data);
    await drained(broker);
    const posts = jsonLines(threadtap('export', '--data', data).stdout);
    assert.deepEqual(posts.map(({ versions }) => versions.map(({ evidence }) => evidence).join()).sort(), [
      'page',
      'write',
    ]);
  });
});
