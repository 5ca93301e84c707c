import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { serverLimits } from '#src/config/server-limits.js';
import { until } from '../support/daemon.js';
import { hour, openPart, Script, serve } from '../support/dashboard.js';

const [east, west] = [await openPart('east'), await openPart('west')];
after(() => Promise.all([east.close(), west.close()]));

/** Opens the stream. `next` gives its next message as `[event, data]`, or null at its end. */
async function follow(server: Awaited<ReturnType<typeof serve>>, parameters = '') {
  const answer = await server.api(`/stream?${parameters}`);
  assert.equal(answer.headers.get('Content-Type'), 'text/event-stream');
  const reader = answer.body!.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  async function next() {
    while (!text.includes('\n\n')) {
      const { value, done } = await reader.read();
      if (done) return null;
      text += value;
    }
    const [message, event, data] = /^(?:event: (.*)\ndata: (.*)\n)?[^]*?\n(?<=\n\n)/.exec(text)!;
    text = text.slice(message.length);
    return event === undefined ? next() : [event, JSON.parse(data!)];
  }
  assert.deepEqual(await next(), ['ready', { missing: [] }]);
  return { next, close: () => reader.cancel() };
}

test('events and alerts of every part arrive as they happen, and filters hold', async (t) => {
  const server = await serve([east, west]);
  t.after(server.close);
  const [all, replies] = [await follow(server), await follow(server, 'host=b.example&behavior=RTB,ETB')];

  const [a, b] = [new Script('a.example'), new Script('b.example')];
  a.start(1, '1', '1', 'mira', 'Two\n\ndata: lines', 'A recall.');
  await east.apply(a);
  const first = Object.fromEntries([await all.next(), await all.next()]);
  const { id, ...event } = first.event;
  assert.equal(id, (await server.json('/events')).data[0].id);
  assert.deepEqual(event, {
    crawler: false,
    number: 1,
    board: '2',
    time: hour(1),
    behavior: 'PNTB',
    host: 'a.example',
    thread: '1',
    post: '1',
    title: 'Two\n\ndata: lines',
    author: 'mira',
  });
  assert.equal(first.alert.watch, 'safety');

  b.start(2, '7', '70', 'yuki', 'Hello', 'First.');
  b.reply(3, '7', '71', 'omar', 'Second.');
  await west.apply(b);
  assert.equal((await all.next())[1].post, '70');
  assert.equal((await replies.next())[1].post, '71');
});

test('streams are limited in number, and one that is closed frees its place', async (t) => {
  const server = await serve([east], { limits: { ...serverLimits, maxStreams: 1 } });
  t.after(server.close);
  assert.equal((await server.api('/stream', { method: 'HEAD' })).status, 200);
  const only = await follow(server);
  assert.equal((await server.json('/stream')).error.code, 'BUSY');
  await only.close();
  await until('a free place', async () => (await server.api('/stream')).ok);
});

test('closing the server does not wait for a stream', async () => {
  const server = await serve([east]);
  const stream = await follow(server);
  await server.close();
  await assert.rejects(stream.next());
});
