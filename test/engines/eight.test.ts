import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Engine } from '#src/forum/engine.js';
import { forumLimits } from '#src/forum/limits.js';
import { Region } from '#src/markup/region.js';
import { bundledEngines, loadRules } from '#src/rules/load.js';
import { compileValue, holds } from '#src/rules/pick.js';
import { exchangeOf } from '#src/ruletools/examples.js';

const HASH = '0123456789abcdef0123456789abcdef';

test("no example bears another engine's signs", () => {
  const engines = bundledEngines().map((name) => ({ name, rules: loadRules(name) }));
  for (const { name, rules } of engines) {
    const signs = compileValue(rules.signs);
    const bearers = engines.filter(({ rules: { examples = [] } }) =>
      examples.some((one) => holds(signs, Region.of(exchangeOf(one).responseBody.decode()!), { limits: forumLimits })),
    );
    const others = bearers.map((bearer) => bearer.name).filter((other) => other !== name);
    assert.deepEqual(others, [], name);
  }
});

test("each engine's tokens are taken out of pasted links", () => {
  for (const [engine, link, kept] of [
    ['xenforo', `/logout/?t=1767225600%2C${HASH}`, '/logout/'],
    ['xenforo', 'https://video.example/watch?t=90', 'https://video.example/watch?t=90'],
    ['vbulletin', `showthread.php?s=${HASH}&t=3`, 'showthread.php?t=3'],
    ['vbulletin', `login.php?do=logout&logouthash=1767225600-${HASH}`, 'login.php?do=logout'],
    ['vbulletin', 'https://blog.example/?s=valves', 'https://blog.example/?s=valves'],
    ['invision', `/topic/8-a/?do=react&csrfKey=${HASH}`, '/topic/8-a/?do=react'],
    ['woltlab', `index.php?page=Thread&s=${HASH}01234567`, 'index.php?page=Thread'],
    ['bbpress', '/topic/a/?bbp_reply_to=4&_wpnonce=0a1b2c3d4e', '/topic/a/?bbp_reply_to=4'],
    ['discourse', `/session/email-login/${HASH}`, '/session/email-login/'],
    ['vanilla', '/discussion/deletecomment/5/UXWrsFrnrWd8QbXs/', '/discussion/deletecomment/5//'],
  ] as const)
    assert.equal(new Engine(loadRules(engine)).scrub(link), kept, engine);
});
