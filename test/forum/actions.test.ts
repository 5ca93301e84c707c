import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Example } from '#src/rules/format.js';
import { parseRules } from '#src/rules/resolve.js';
import { exchangeOf, findingOf } from '#src/ruletools/examples.js';
import { Trial } from '#src/ruletools/trial.js';

const RULES = `format: 1
urls:
  thread: topic.php?t={thread}
  post: topic.php?p={post}
actions:
  edit:
    does: edit
    request: POST edit.php
    accepted: { header: location }
    post: { param: post_id }
    text: { param: text }
  remove:
    does: delete-post
    request: GET|POST remove.php?id={post}
    accepted: { header: location }
`;
const rules = parseRules(RULES, 'a.yaml');

type Changes = Partial<Omit<Example, 'name' | 'expect'>>;

/** `accepted`, `unproven`, or the reason why nothing came of it. */
function outcome(changes: Changes, given = rules) {
  const trial = new Trial(given);
  const example = { request: 'POST /remove.php?id=5', headers: { location: '/topic.php?t=1' }, ...changes };
  const [found] = trial.observe(exchangeOf(example)).map(findingOf);
  if (found) return `${found.unproven ? 'unproven' : 'accepted'} ${String(found.post)}`;
  return (
    ['ambiguous_request', 'write_incomplete', 'refused_writes'].find((reason) => trial.counts.has(reason)) ?? 'no rule'
  );
}

const redirect = (location: string, more: Changes = {}) => outcome({ headers: { location }, ...more });

test("a redirect of the web server's or of a login wall is no acceptance, however loose the rule", () => {
  assert.equal(redirect('/topic.php?t=1'), 'accepted 5');
  for (const [location, more] of [
    ['https://forum.example/remove.php?id=5', { status: 301 }],
    ['https://www.forum.example/remove.php?id=5', {}],
    ['/topic.php?t=1', { status: 307 }],
    ['https://forum.example/', { response: '<center><h1>302 Found</h1></center>' }],
    ['/ucp.php?mode=login', {}],
    ['https://sso.example/start?return=/remove.php', {}],
  ] as const)
    assert.equal(redirect(location, more), 'refused_writes', location);
});

test('a redirect that may be either waits for a page', () => {
  assert.equal(redirect('https://forum.example/remove.php?id=5'), 'unproven 5');
  assert.equal(redirect('https://elsewhere.example/'), 'unproven 5');
});

test('a request that the forum may read otherwise than the rules is given up', () => {
  const edit = (changes: Changes) => outcome({ request: 'POST /edit.php', ...changes });
  const fillers = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`f${n}`, '']));
  assert.equal(edit({ form: { post_id: 5, text: 'a', 'send.x': 3 } }), 'accepted 5');
  for (const changes of [
    { form: { post_id: 5, 'post.id': 6, text: 'a' } },
    { form: { post_id: 5, ' post[id': 6, text: 'a' } },
    { form: { post_id: 5, 'post_id[x]': 6, text: 'a' } },
    { form: { post_id: [6, 5], ...fillers, text: 'a' } },
    { form: { post_id: 5, text: 'a' }, requestHeaders: { 'content-type': 'text/plain' } },
    { request: 'POST /remove.php?id=6&x=;id=5' },
  ])
    assert.equal(edit(changes), 'ambiguous_request', JSON.stringify(changes).slice(0, 80));
  assert.equal(edit({ form: { post_id: '05', text: 'a' } }), 'write_incomplete');
  assert.equal(outcome({ request: 'POST /remove.php?id=05' }), 'accepted 5');
  assert.equal(outcome({ request: 'POST /report.php/remove.php?id=5' }), 'no rule');
});

test('a parameter after a semicolon proves nothing, unless the engine parts them so', () => {
  const request = 'POST /remove.php?x=1;id=5';
  assert.equal(outcome({ request }), 'unproven 5');
  assert.equal(outcome({ request }, parseRules(`${RULES}semicolons: true`, 'a.yaml')), 'accepted 5');
});
