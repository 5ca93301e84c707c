import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { exchangeOf } from '#src/ruletools/examples.js';
import { listOf } from '#src/rules/format.js';
import { bundledEngines, loadRules } from '#src/rules/load.js';
import { precompiled } from '#src/rules/precompiled.js';
import { EngineRecognizer } from '#src/ruletools/recognize.js';
import { parseRules } from '#src/rules/resolve.js';
import { ROOT, scratch } from '../support/cli.js';
import { PLAIN_RULES, plainRules } from '../support/pages.js';

test('a fault is told with its file, line and cause', () => {
  for (const [from, to, message] of [
    ['format: 1', 'format: 2', /^f\.yaml:1: format: write "format: 1"/],
    ['title: h1', 'titel: h1', /^f\.yaml:15: views\.page\.titel: no such key$/],
    ['title: h1', 'title: h1[', /^f\.yaml:15: views\.page\.title: bad selector "h1\["/],
    ['title: h1', 'title: h1:hover', /^f\.yaml:15: .*:hover is not supported$/],
    ['title: h1', 'title: 5', /^f\.yaml:15: views\.page\.title: expected string or object or array$/],
    ['title: h1', 'title: #top', /^f\.yaml:15: "#top" is a comment.*quotes/],
    ['title: h1', 'title: [h1, { atr: x }]', /^f\.yaml:15: views\.page\.title\.1\.atr: no such key$/],
    ['title: h1', 'title: { match: "(a+)+b" }', /^f\.yaml:15: .*costs too much/],
    ['title: h1', 'title: { match: "(" }', /^f\.yaml:15: .*bad pattern/],
    ['title: h1', 'title: { json: "a[" }', /^f\.yaml:15: .*bad JSON path/],
    ['title: h1', 'title: { header: Set-Cookie }', /^f\.yaml:15: .*may hold a secret/],
    ['title: h1', 'title: { query: a, form: b }', /^f\.yaml:15: .*one source/],
    ['title: h1', 'title: h1\n    title: h2', /^f\.yaml:16: Map keys must be unique/],
    ['title: h1', 'title: &a [*a]', /^f\.yaml:\d+: /],
    ['title: h1', 'like: other', /^f\.yaml:15: views\.page\.like: there is no rule "other"$/],
    ['title: h1', 'like: page', /^f\.yaml:15: .*circle$/],
    ['request: t/{thread}', 'request: t/{topic}', /^f\.yaml:14: .*\{topic\} is none of/],
    ['request: t/{thread}', 'request: a*b*c*d', /^f\.yaml:14: .*wildcards/],
    ['      text: div.text\n', '', /^f\.yaml:19: views\.page\.posts: "text" is missing$/],
    ['author: .by', 'author: { query: u }', /^f\.yaml:23: .*"query" cannot be used here/],
    ['does: reply', 'does: answer', /^f\.yaml:29: actions\.reply\.does: expected one of "new-thread"/],
    [PLAIN_RULES, '', /^f\.yaml:1: format: write/],
    [PLAIN_RULES, 'format: 1\nextends: nosuch', /^f\.yaml:2: extends: unknown engine "nosuch"/],
  ] as const)
    assert.throws(() => parseRules(PLAIN_RULES.replace(from, to), 'f.yaml'), { code: 'BAD_RULES', message }, to);
});

test('a file saved on Windows reads like a clean one', () => {
  const path = join(scratch(), 'plain.yaml');
  writeFileSync(path, `\ufeff${PLAIN_RULES.replaceAll('\n', '\r\n')}\r\n\r\n`);
  assert.deepEqual(loadRules(path), plainRules);
});

test('a word from a fixed list may be in any letter case', () => {
  const text = 'format: 1\nextends: phpbb\nsource: { markup: Markdown }\nactions: { reply: { does: EDIT } }';
  const { source, actions } = parseRules(text, 'f.yaml');
  assert.deepEqual([source!.markup, actions!.reply!.does], ['markdown', 'edit']);
});

test('a file extends another by the keys that it names', () => {
  const folder = scratch();
  writeFileSync(join(folder, 'base.yaml'), 'format: 1\nextends: nodebb\ncontent: { drop: .advert }');
  writeFileSync(
    join(folder, 'own.yaml'),
    `format: 1
extends: base.yaml
content: { drop: [inherit, .banner] }
views:
  api: { posts: { author: { json: user.displayname }, parent: null } }
actions:
  restore-post: null`,
  );
  const [own, parent] = [loadRules(join(folder, 'own.yaml')), loadRules('nodebb')];
  assert.deepEqual(listOf(own.content?.drop), ['.advert', '.banner']);
  assert.equal(own.content?.alt, parent.content?.alt);
  const { parent: _, ...kept } = parent.views!.api!.posts!;
  // "page" is like "api", so the change reaches it too.
  assert.deepEqual(own.views!.page!.posts, { ...kept, author: { json: 'user.displayname' } });
  assert.deepEqual(
    Object.keys(own.actions!),
    Object.keys(parent.actions!).filter((name) => name !== 'restore-post'),
  );
  assert.deepEqual(own.examples, []);

  writeFileSync(join(folder, 'base.yaml'), 'format: 1\nextends: own.yaml');
  assert.throws(() => loadRules(join(folder, 'own.yaml')), /base\.yaml:2: extends: .*circle/);
});

test('the bundled files pass every check, and load as plain data', () => {
  assert.equal(bundledEngines().length, 13);
  for (const engine of bundledEngines()) {
    const path = join(ROOT, 'rules', `${engine}.yaml`);
    const text = readFileSync(path, 'utf8');
    assert.deepEqual(structuredClone(parseRules(text, path)), precompiled(text));
  }
});

test('taking a rule away leaves those that are like it as they were', () => {
  const own = (rules: string) => parseRules(`format: 1\nextends: phpbb\n${rules}`, 'own.yaml');
  const { 'delete-post': removed, ...others } = own('').actions!;
  assert.ok(removed);
  assert.deepEqual(own('actions: { delete-post: null }').actions, others);
});

test('each engine is recognised from its own pages and no other', () => {
  for (const engine of bundledEngines()) {
    const recognizer = new EngineRecognizer();
    for (const example of loadRules(engine).examples!) recognizer.read(true, exchangeOf(example));
    assert.equal(recognizer.verdict('forum.example')?.engine, engine);
    assert.equal(recognizer.verdict('other.example'), null);
  }
  const recognizer = new EngineRecognizer();
  recognizer.read(
    true,
    exchangeOf({ request: '/viewtopic.php?id=1', response: '<div class="blockpost" id="p1">a</div>' }),
  );
  assert.equal(recognizer.verdict('forum.example'), null);
});
