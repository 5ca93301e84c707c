import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { withoutTime } from '../support/busy-forum.js';
import { attempt, jsonLines, PROGRAM, scratch, threadtap } from '../support/cli.js';
import { series, startDaemon, until } from '../support/daemon.js';
import { lacking, namespace, noNamespace } from '../support/namespace.js';
import { noBroker, startBrokers } from '../support/nats.js';
import { connected } from './nodes.js';
import { clusterFlags, contents, forums, single, singleEvents, SITE, whole } from './scene.js';

const TOKEN = 'a-token-for-the-node-under-test';

describe('the stream', { skip: noBroker }, () => {
  test('holds no secret and no address, has a retention, and is empty once it is archived', async (t) => {
    const { url } = await startBrokers(t);
    threadtap('replay', whole, ...SITE, ...clusterFlags(url));
    const { manager, stream } = await connected(t, url);
    const { config, state } = await manager.streams.info(stream);
    assert.equal(config.max_age, 72 * 3600e9);
    let all = '';
    for (let seq = state.first_seq; seq <= state.last_seq; seq++) {
      all += gunzipSync((await manager.streams.getMessage(stream, { seq }))!.data.subarray(1)).toString();
    }
    assert.match(all, /Better answer in thread 3/);
    for (const secret of forums.flatMap(({ truth }) => [...truth.secrets])) assert.ok(!all.includes(secret), secret);
    assert.doesNotMatch(all, /\b\d+\.\d+\.\d+\.\d+\b/);

    const sitesOfReader = new Map();
    for (const [, site, hash] of all.matchAll(/"site":"([^"]+)"(?:(?!"site":).)*?"hash":(\d+)/g)) {
      sitesOfReader.set(hash, (sitesOfReader.get(hash) ?? new Set()).add(site));
    }
    assert.deepEqual(new Set([...sitesOfReader.values()].map((sites) => sites.size)), new Set([1]));

    threadtap('archive', ...clusterFlags(url), '--data', scratch(), '--until-idle');
    await until('an empty stream', async () => (await manager.streams.info(stream)).state.messages === 0);
  });

  test('may hold rubbish, which is passed over, but a later format stops the node and stays', async (t) => {
    const { url } = await startBrokers(t);
    const broker = await connected(t, url);
    const publish = (format: number, json: string) =>
      broker.jetStream.publish(broker.observationSubject(1), Buffer.concat([Buffer.of(format), gzipSync(json)]));
    await broker.jetStream.publish(broker.observationSubject(1), 'hello');
    await publish(1, '{"source":"x","watched":null,"observations":[{"kind":"view"}]}');
    threadtap('replay', whole, ...SITE, ...clusterFlags(url));
    const data = scratch();
    const drain = () => attempt(['archive', ...clusterFlags(url), '--data', data, '--until-idle']);
    const first = drain();
    assert.equal(first.status, 0);
    assert.match(first.stderr, /"messages":2,.*have been dropped/);
    assert.deepEqual(contents(data), single);

    await publish(3, '{}');
    const { status, stderr } = drain();
    assert.equal(status, 1);
    assert.match(stderr, /has format 3.*upgrade/);
    assert.equal((await broker.manager.streams.info(broker.stream)).state.messages, 1);
  });

  test(
    'is reached with a password over TLS, and refusals name their cause but never the password',
    { skip: lacking('openssl') },
    async (t) => {
      const dir = scratch();
      const certificate = `req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout ${dir}/key.pem -out ${dir}/cert.pem`;
      execFileSync('openssl', certificate.split(' '), { stdio: 'ignore' });
      const tls = { caFile: `${dir}/cert.pem`, certFile: `${dir}/cert.pem`, keyFile: `${dir}/key.pem` };
      const config = `tls { cert_file: "${tls.certFile}", key_file: "${tls.keyFile}", ca_file: "${tls.caFile}", verify: true }\nauthorization { user: tap, password: "right@word" }`;
      const { url } = await startBrokers(t, { config });
      const as = (password: string) => url.replace('nats://', `tls://tap:${encodeURIComponent(password)}@`);

      threadtap('replay', whole, ...SITE, ...clusterFlags(as('right@word'), { tls }));
      for (const [flags, cause] of [
        [clusterFlags(as('wrong@word'), { tls }), /Authorization/],
        [clusterFlags(as('right@word')), /certificate/],
        [clusterFlags(as('right@word'), { tls, partitions: 8 }), /must be the same everywhere/],
        [['--nats', 'http://tap:right@word@broker'], /--nats takes a NATS address/],
      ] as const) {
        const { status, stderr } = attempt(['replay', whole, ...SITE, ...flags]);
        assert.match(stderr, cause);
        assert.doesNotMatch(stderr, /(right|wrong)(@|%40)|\n./);
        assert.notEqual(status, 0);
      }
    },
  );

  test(
    'gets what a live sensor spooled while the broker was away, across a kill',
    { skip: noNamespace('tcpreplay') },
    async (t) => {
      const net = namespace(t);
      net.cable('mirror');
      const { servers, url } = await startBrokers(t, { prefix: net.prefix });
      const spool = join(scratch(), 'spool');
      const start = () =>
        startDaemon(t, ['run', '-i', 'mirror', ...SITE, ...clusterFlags(url), '--spool', spool], {
          prefix: net.prefix,
        });
      const metric = (sensor, name: string) => series(net.get(sensor.url).body, `threadtap_${name}`);

      const first = await start();
      await first.logged(/capturing/);
      await servers[0]!.kill();
      net.play('mirror', whole);
      const spooled = () => readdirSync(spool).reduce((sum, name) => sum + Number(/-(\d+)\./.exec(name)?.[1] ?? 0), 0);
      await until('the spool', () => spooled() === singleEvents.length);
      await until('the alarm', () => metric(first, 'broker_down') === 1);
      assert.ok(metric(first, 'spool_bytes')! > 0);
      await first.stop('SIGKILL');

      const second = await start();
      await servers[0]!.start();
      await until('an empty spool', () => metric(second, 'spool_bytes') === 0);
      assert.equal(await second.stop(), 0);
      const events = net.run(
        process.execPath,
        PROGRAM,
        'archive',
        ...clusterFlags(url),
        '--data',
        scratch(),
        '--until-idle',
        '--json',
      );
      const comparable = (all) => withoutTime(all).map(JSON.stringify).sort();
      assert.deepEqual(comparable(jsonLines(events)), comparable(singleEvents));
    },
  );

  test(
    "tells a node's dashboard of a sensor that is blind, and of one that dies",
    { skip: noNamespace() },
    async (t) => {
      const net = namespace(t);
      net.cable('mirror');
      const { url } = await startBrokers(t, { prefix: net.prefix });
      const flags = clusterFlags(url, {}, { sensorSilenceSeconds: 2 });
      const inNet = { prefix: net.prefix, env: { THREADTAP_TOKEN: TOKEN } };
      const node = await startDaemon(t, ['archive', ...flags, '--data', scratch()], inNet);
      const verdict = () =>
        JSON.parse(net.get(`${node.url}api/v1/health`, '-H', `Authorization: Bearer ${TOKEN}`).body).data.verdict;
      const shown = (title: RegExp) => until(`${title}`, () => verdict().problems.find((one) => title.test(one.title)));
      const spool = join(scratch(), 'spool');
      const start = () => startDaemon(t, ['run', '-i', 'mirror', ...SITE, ...flags, '--spool', spool], inNet);

      const sensor = await start();
      await sensor.logged(/capturing/);
      net.ip('link set mirror down');
      assert.equal((await shown(/Nothing can be captured on mirror/)).reason, 'link_down');
      assert.equal(verdict().state, 'fault');
      await sensor.stop('SIGKILL');
      await shown(/has fallen silent/);

      net.ip('link set mirror up');
      const restarted = await start();
      await until('its return', () => verdict().problems.every(({ reason }) => reason !== 'stalled'));
      await restarted.stop();
      await until('a sensor that was stopped to be forgotten', () => verdict().problems.length === 0);
    },
  );
});
