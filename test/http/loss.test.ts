import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Capture, requestBytes, responseBytes, START, type Connection } from '../../captures/generator/packets.js';
import { Random } from '../../captures/generator/random.js';
import { get, ok, payloadOf, read, talk } from '../support/wire.js';

const bodyOf = (name: string) => `${name};`.repeat(60);

function ask(c: Connection, name: string, chunkBytes = 0) {
  const response = { body: bodyOf(name), chunkBytes, headers: { 'X-Note': name } };
  return c.send('client', requestBytes({ target: name, body: bodyOf(name) })).send('server', responseBytes(response));
}

test('a lost request takes only its own response with it', () => {
  const frames = talk((c) =>
    ['a', 'b', 'c'].forEach((name) => c.send('client', get(`/${name}`)).send('server', ok(name))),
  );
  const without = (...texts: string[]) => read(frames.filter((frame) => !texts.includes(payloadOf(frame)))).lines;
  assert.deepEqual(without(get('/a')), ['/b 200 b', '/c 200 c']);
  assert.deepEqual(without(get('/b')), ['/a 200 a', '/c 200 c']);
  assert.deepEqual(without(ok('b')), ['/a 200 a', '/b null null', '/c 200 c']);
  assert.deepEqual(without(get('/b'), ok('b')), ['/a 200 a', '/c 200 c']);
  assert.deepEqual(without(ok('a'), get('/b')), ['/a null null', '/c 200 c']);
});

test('a pipelined request does not get the response of a lost one', () => {
  const frames = talk((c) =>
    c.lose('client', 40).send('client', get('/b')).send('server', ok('a')).send('server', ok('b')),
  );
  assert.deepEqual(read(frames).lines, ['/b null null']);
});

test('a request or a response within a damaged body is not believed', () => {
  const head = 'POST /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n';
  const up = talk((c) => c.send('client', head).lose('client', 9).send('client', get('/fake')).send('server', ok('a')));
  assert.deepEqual(read(up).lines, ['/a 200 a', '/fake null null']);
  const down = talk((c) => c.send('client', get('/a')).lose('server', 90).send('server', ok('fake')));
  assert.deepEqual(read(down).lines, ['/a null null']);
});

test('a capture that starts within a response starts with the next request', () => {
  const frames = talk((c) => c.send('server', 'the END of a page').send('client', get('/b')).send('server', ok('b')), {
    handshake: false,
  });
  assert.deepEqual(read(frames).lines, ['/b 200 b']);
});

test('a capture that starts with a keep-alive probe loses nothing', () => {
  const frames = talk((c) => c.send('client', '\0').wait(5000).send('client', get('/a')).send('server', ok('a')), {
    handshake: false,
  });
  assert.deepEqual(read(frames).lines, ['/a 200 a']);
});

test('one lost packet, whichever it is, costs at most one exchange', () => {
  const names = ['/a', '/b', '/c', '/d'];
  for (const chunkBytes of [0, 50]) {
    const frames = talk((c) => names.reduce((c, name) => ask(c, name, chunkBytes), c).close(), { segmentBytes: 90 });
    for (let lost = 0; lost < frames.length; lost++) {
      const { seen } = read(frames.toSpliced(lost, 1));
      const whole = seen.filter(({ target, sent, body }) => sent === bodyOf(target) && body === sent);
      assert.ok(whole.length >= 3, `without frame ${lost}, only ${whole.length} are whole`);
    }
  }
});

test('whatever is lost, nothing is paired wrongly or given damaged, for any number of workers', () => {
  const shape = fc.record({
    seed: fc.nat(),
    segmentBytes: fc.constantFrom(70, 150, 1460),
    loss: fc.constantFrom(0.02, 0.1, 0.3),
    run: fc.integer({ min: 1, max: 8 }),
    pause: fc.constantFrom(1, 300, 3000),
  });
  let paired = 0;
  fc.assert(
    fc.property(shape, ({ seed, segmentBytes, loss, run, pause }) => {
      const random = new Random(seed);
      const capture = new Capture(seed);
      for (let client = 0; client < 3; client++) {
        const c = capture.connect({ segmentBytes, time: START + client });
        for (let i = 0; i < 8; i++) ask(c.wait(random.int(0, pause)), `/${client}.${i}`, random.pick([0, 50]));
        c.close();
      }
      let losing = 0;
      const frames = capture.frames().filter(() => (losing = random.chance(loss / run) ? run : losing - 1) <= 0);
      const { seen } = read(frames);
      for (const { target, sent, note, body, status } of seen) {
        assert.ok(status === null || note === target, `${target} got the response to ${note}`);
        assert.ok([sent, body].every((text) => text === null || text === bodyOf(target)));
        paired += Number(status !== null);
      }
      const inOrder = (all: typeof seen) => all.toSorted((a, b) => a.target.localeCompare(b.target));
      assert.deepEqual(inOrder(read(frames, { shares: 3, framesPerBatch: 5 }).seen), inOrder(seen));
    }),
    { seed: 1, numRuns: 150 },
  );
  assert.ok(paired > 150 * 24 * 0.6, `only ${paired} were paired`);
});

test('of a body with a gap, only the bytes before it are offered, and only if they are not coded', () => {
  const start = (coding: string) =>
    read(
      talk((c) =>
        c
          .send('client', get('/'))
          .send('server', `HTTP/1.1 200 OK\r\n${coding}Content-Length: 15\r\n\r\nfirst`)
          .lose('server', 5)
          .send('server', 'third'),
      ),
    ).seen.map(({ body, beforeGap }) => [body, beforeGap]);
  assert.deepEqual(start(''), [[null, 'first']]);
  assert.deepEqual(start('Content-Encoding: gzip\r\n'), [[null, undefined]]);
});
