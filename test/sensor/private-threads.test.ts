import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Observation } from '#src/forum/observation.js';
import { PrivateThreadFilter } from '#src/sensor/private-threads.js';
import { block, Script } from '../support/observations.js';

const script = new Script();
const UNKNOWN = { mayBePrivate: true };
const PUBLIC = { mayBePrivate: false };
const conceal = (thread: string) => ({ ...script.delete(thread, null), kind: 'conceal', thread }) as Observation;

function filterOf(stored: string[] = []) {
  const state = { givenUp: 0 };
  const filter = new PrivateThreadFilter({
    isStored: (_, thread, post) => stored.includes(thread ?? `post ${post}`),
    gaveUp: (count) => (state.givenUp += count),
  });
  const pass = (...observations: Observation[]) => {
    const output: Observation[] = [];
    for (const observation of observations) filter.pass(observation, output);
    return output;
  };
  return { filter, pass, state };
}

test('writes wait until their thread is shown to be public, and then come in their order', () => {
  const { pass } = filterOf();
  const held = [
    script.reply('1', '11', 'a', UNKNOWN),
    script.delete(null, '10', UNKNOWN),
    script.edit(null, '11', 'b', UNKNOWN),
  ];
  assert.deepEqual(pass(...held, script.reply('2', '21', 'elsewhere', UNKNOWN)), []);
  const page = script.view('1', [block('10', 'c')], PUBLIC);
  assert.deepEqual(pass(page), [...held, page]);
  const later = [script.reply('1', '12', 'd', UNKNOWN), script.edit(null, '12', 'e', UNKNOWN)];
  assert.deepEqual(pass(...later), later);
});

test("nothing of a private thread passes, not even after a guest's cached page", () => {
  const { pass, filter, state } = filterOf();
  const concealment = conceal('1');
  assert.deepEqual(pass(script.reply('1', '11', 'secret', UNKNOWN), concealment, conceal('1')), [concealment]);
  const cached = script.view('1', [block('10', 'old')], { ...PUBLIC, audience: 'guest' });
  assert.deepEqual(
    pass(cached, script.reply('1', '12', 'secret', UNKNOWN), script.edit(null, '12', 'secret', UNKNOWN)),
    [],
  );
  filter.finish();
  assert.equal(state.givenUp, 1, 'only the edit, whose thread was never known');
});

test('what the archive holds is known to be public, and other engines are not held at all', () => {
  const passing = [
    script.reply('1', '11', 'a', UNKNOWN),
    script.delete(null, '5', UNKNOWN),
    script.reply('9', '91', 'b'),
  ];
  assert.deepEqual(filterOf(['1', 'post 5']).pass(...passing), passing);
});

test('what is held is bounded in bytes, and pages never push out a write', () => {
  const { pass, state } = filterOf();
  const write = script.reply('1', '11', 'a', UNKNOWN);
  pass(write);
  const long = block('1', 'x'.repeat(1_000_000));
  for (let thread = 2; thread < 14; thread++) pass(script.view(String(thread), [long], UNKNOWN));
  assert.equal(state.givenUp, 4);
  assert.equal(pass(script.view('1', [], PUBLIC))[0], write);
});
