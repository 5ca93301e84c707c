import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listOf } from '#src/rules/format.js';
import { loadRules } from '#src/rules/load.js';
import { exchangeOf } from '#src/ruletools/examples.js';
import { Trial } from '#src/ruletools/trial.js';

const PHP_ENGINES = ['phpbb', 'mybb', 'smf', 'discuz'];

/** The examples in which a request is taken to have changed something, with their rules. */
const deeds = PHP_ENGINES.flatMap((engine) => {
  const rules = loadRules(engine);
  return (rules.examples ?? [])
    .filter(({ expect }) => expect.some(({ does }) => does !== 'view' && does !== 'fragment'))
    .map((example) => ({ rules, example, name: `${engine}: ${example.name}` }));
});

test("no action takes the web server's redirect or a login wall for success", () => {
  assert.ok(deeds.length > 40);
  for (const { rules, example, name } of deeds) {
    const path = example.request.split(' ').at(-1)!;
    for (const [status, location] of [
      [301, `https://forum.example${path}`],
      [302, `https://sso.example/login?next=${encodeURIComponent(path)}`],
    ] as const) {
      const exchange = exchangeOf({ ...example, status, headers: { location }, response: '' });
      assert.deepEqual(new Trial(rules).observe(exchange), [], `${name}, to ${location}`);
    }
  }
});

test("no action reads a post's id from the URL alone, since a form's field outranks it", () => {
  for (const engine of PHP_ENGINES)
    for (const [name, { request }] of Object.entries(loadRules(engine).actions ?? {}))
      for (const shape of listOf(request))
        assert.ok(!(shape.includes('POST') && shape.includes('{')), `${engine}: ${name}`);
});
