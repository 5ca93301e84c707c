import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Examination } from '#src/doctor/examination.js';
import { reportOf, reportText } from '#src/doctor/report.js';
import { Capture, requestBytes, toPcap, type Frame, type Request } from '../../captures/generator/packets.js';
import { scratch } from '../support/cli.js';
import { call, output } from '../support/fastcgi.js';
import { hex, isFromClient, ok, talk } from '../support/wire.js';

// With no host, no engine's rules are tried, which would take most of the time.
const FORUM = talk((c) =>
  c
    .send('client', 'GET / HTTP/1.1\r\n\r\n')
    .send('server', ok('x'.repeat(90_000)))
    .close(),
);
const SOURCE = { files: ['a.pcap'], interfaces: [], filter: null, trustedProxies: [], clientAddressHeader: null };

async function doctor(input: Buffer | readonly Frame[], flags: object = {}) {
  const path = join(scratch(), 'a.pcap');
  writeFileSync(path, Buffer.isBuffer(input) ? input : toPcap(input));
  const examination = new Examination({ ...SOURCE, ...flags });
  for await (const batch of examination.tap.play([path])) examination.count(batch);
  const report = reportOf(examination.conclude([]), { ...SOURCE, ...flags });
  const troubles = report.checks.filter(({ status }) => status !== 'ok');
  return {
    ...report,
    text: reportText(report),
    troubles: Object.fromEntries(troubles.map((c) => [c.check, `${c.status}: ${c.text} ${c.advice}`])),
  };
}

test('tells which direction is missing', async () => {
  const up = await doctor(FORUM.filter(isFromClient));
  assert.match(up.troubles.directions!, /^fault: 100.0% .* the responses are missing/);
  assert.deepEqual([up.verdict, up.next], ['fault', 'threadtap doctor a.pcap']);
  const down = await doctor(FORUM.filter((frame) => !isFromClient(frame)));
  assert.match(down.troubles.directions!, /the requests are missing/);
});

test('measures duplicates and loss', async () => {
  const doubled = await doctor(FORUM.flatMap((frame) => [frame, frame]));
  assert.deepEqual(
    [doubled.duplicates, doubled.verdict, Object.keys(doubled.troubles)],
    [0.5, 'warning', ['duplicates']],
  );

  const payload = (frames: Frame[]) => frames.reduce((sum, { data }) => sum + data.length - 54, 0);
  const lost = FORUM.filter(({ data }) => data.length > 1400).slice(3, 5);
  const lossy = await doctor(FORUM.filter((frame) => !lost.includes(frame)));
  assert.deepEqual([lossy.loss, Object.keys(lossy.troubles)], [payload(lost) / payload(FORUM), ['loss']]);
});

test('tells truncation from loss', async () => {
  const cut = FORUM.map(({ time, data }) => {
    const record = toPcap([{ time, data: data.subarray(0, 96) }]).subarray(24);
    record.writeUInt32LE(data.length, 12);
    return record;
  });
  const { troubles } = await doctor(Buffer.concat([toPcap([]), ...cut]));
  assert.match(troubles.truncation!, /^fault: .*tcpdump -s 0/);
  assert.equal(troubles.loss, undefined);
});

test('FastCGI is fit, and TLS alone or nothing is not', async () => {
  const only = async (up: Buffer, down: Buffer) =>
    (await doctor(talk((c) => c.send('client', up).send('server', down)))).troubles.protocols;
  assert.match(
    (await only(hex('16 0301 0200 01 0001fc 0303'), hex('')))!,
    /^fault: Connections: 1 TLS.*TLS terminator/,
  );
  assert.equal(await only(call('/'), output('')), undefined);
  assert.match((await doctor([])).troubles.traffic!, /^fault: No packet/);
});

test('names the leg to drop, and does not take two back ends for two legs', async () => {
  function frames(isPassedOn: boolean) {
    const capture = new Capture();
    for (let n = 0; n < 4; n++) {
      const request = requestBytes({ target: `/${n}` });
      const outer = capture.connect({ serverPort: 6081 }).send('client', request);
      if (!isPassedOn) outer.send('server', ok('page'));
      capture.connect({ serverPort: 8080 }).send('client', request).send('server', ok('page'));
      if (isPassedOn) outer.wait(5).send('server', ok('page'));
    }
    return capture.frames();
  }
  const twice = await doctor(frames(true), { files: [], interfaces: ['lo'] });
  assert.match(twice.troubles.legs!, /^fault: .* Drop HTTP to 192\.0\.2\.80 port 8080/);
  assert.equal(twice.next, "threadtap doctor --interface lo --filter 'tcp port 6081'");
  assert.equal((await doctor(frames(false))).troubles.legs, undefined);
});

test('says when readers would count as one, and is silent once they do not', async () => {
  async function proxy(client: string, headersOf: (reader: string) => Request['headers'], flags?: object) {
    const capture = new Capture();
    for (const reader of ['203.0.113.1', '203.0.113.2', '203.0.113.3']) {
      capture
        .connect({ client })
        .exchange({ target: '/', headers: { 'User-Agent': reader, ...headersOf(reader) } }, {});
    }
    const { troubles, text } = await doctor(capture.frames(), flags);
    assert.ok(!text.includes('203.0.113'));
    return troubles.proxy;
  }
  for (const headers of [(reader) => ({ 'X-Real-IP': reader }), (reader) => ({ Forwarded: `for=${reader}` })]) {
    assert.match((await proxy('10.0.0.5', headers))!, /add --trusted-proxy 10\.0\.0\.5\.$/);
    assert.equal(await proxy('10.0.0.5', headers, { trustedProxies: ['10.0.0.5'] }), undefined);
    assert.equal(await proxy('127.0.0.1', headers), undefined);
  }
  assert.match((await proxy('127.0.0.1', () => ({})))!, /send X-Forwarded-For/);
  const cdn = (reader: string) => ({ 'CF-Connecting-IP': reader, 'X-Forwarded-For': '198.51.100.9' });
  assert.match((await proxy('127.0.0.1', cdn))!, /--client-address-header cf-connecting-ip/);
  assert.equal(await proxy('127.0.0.1', cdn, { clientAddressHeader: 'cf-connecting-ip' }), undefined);
});
