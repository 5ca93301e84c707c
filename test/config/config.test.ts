import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { readConfig } from '#src/config/file.js';
import { LAYER_LIMITS } from '#src/config/layers.js';
import { Forum } from '../../captures/generator/forum.js';
import { attempt, jsonLines, scratch, threadtap } from '../support/cli.js';

function config(text: string) {
  const path = join(scratch(), 'threadtap.yaml');
  writeFileSync(path, text);
  return path;
}

const SITE = 'sites:\n  - host: forum.example\n    rules: phpbb\n';

test('aliases and path prefixes make sites, exclusions hold, and paths are taken from beside the file', () => {
  const cars = new Forum({ host: 'www.club.example', folder: '/cars/' });
  const { capture } = cars;
  cars.start('mira', 'Tyres', 'About tyres.');
  const hidden = cars.start('mira', 'Staff', 'Only for staff.');
  new Forum({ host: 'club.example', folder: '/boats/', capture, seed: 2 }).start('yuki', 'Sails', 'About sails.');
  new Forum({ host: 'club.example', folder: '/unlisted/', capture, seed: 3 }).start('yuki', 'No', 'Not read.');
  const path = config(`
data: archive
sites:
  - { name: cars, host: club.example, aliases: WWW.club.example, pathPrefix: /cars, rules: phpbb, exclude: { threads: ${hidden.id} } }
  - { name: boats, host: club.example, pathPrefix: /boats/, rules: phpbb }
`);
  threadtap('replay', cars.save(join(scratch(), 'a.pcap')), '--config', path);
  const posts = jsonLines(threadtap('export', '--data', join(dirname(path), 'archive')).stdout);
  assert.deepEqual(posts.map(({ host, title }) => `${host} ${title}`).sort(), ['boats Sails', 'cars Tyres']);
});

test('flags override the file', () => {
  const data = scratch();
  const path = config('data: unused\nsites: [{ host: other.example, rules: smf }]');
  threadtap('replay', 'captures/sample.pcap', '--config', path, '--site', 'forum.example=phpbb', '--data', data);
  assert.ok(jsonLines(threadtap('export', '--data', data).stdout).length > 0);
});

test('a file as people save it reads like a clean one', () => {
  const clean = readConfig(
    config(`${SITE}interfaces: [eth1]\ntrustedProxies: [127.0.0.1/32]\nlisten: 127.0.0.1:8080\n`),
  );
  const lived = `\ufeff${SITE.replace('forum.example', 'Forum.Example.:443')}\n\ninterfaces: eth1\ntrustedProxies: 127.0.0.1\nlisten: 8080\nretention:\n  # days: 30\nlimits:\nanalysis:\n`;
  assert.deepEqual(readConfig(config(lived.replaceAll('\n', '\r\n'))), clean);
});

test('an exclusion is read in each spelling that has one meaning, and refused by name otherwise', () => {
  const read = (boards: string, site = SITE) =>
    readConfig(config(`${site}    exclude:\n      boards: ${boards}`)).policy.exclude;
  for (const boards of ['7, 8', '[7 8]', '["07", 8]', '"7;8"', '[7, "8"]'])
    for (const site of [SITE, 'sites:\n  - host: forum.example\n'])
      assert.deepEqual(read(boards, site), [{ site: 'forum.example', boards: ['7', '8'], threads: [] }], boards);
  for (const [boards, message] of [
    ['[f7]', /:5: .*"f7" is not an id.*did you mean 7/],
    ['[7, Staff]', /"Staff" is not an id.*not its name/],
    ['[0]', /"0" is not an id/],
    ['[7.5]', /"7.5" is not an id/],
    ['[","]', /names no id/],
    ['[12345678901234567890]', /in quotes/],
  ] as const)
    assert.throws(() => read(boards), { code: 'BAD_CONFIG', message });
  const words = config('format: 1\nextends: phpbb\nids: words\n');
  assert.deepEqual(read('[Staff, "07"]', SITE.replace('phpbb', words))[0]!.boards, ['Staff', '07']);
});

test('a fault is told with its line and cause', () => {
  const cases: [string, RegExp][] = [
    [`${SITE}retension: { days: 3 }`, /:4: retension: no such key/],
    [`${SITE}limits:\n  maxFlows: -1`, /:5: limits\.maxFlows: /],
    [
      `${SITE}trustedProxies:\n  - 10.0.0.0/8\n  - 10.0.0.0/33`,
      /:6: .*"10\.0\.0\.0\/33" is not an address or a network/,
    ],
    [`${SITE}listen: localhost`, /:4: listen: .*ADDRESS:PORT/],
    [`${SITE}  - { host: forum.example, rules: smf, pathPrefix: /b }`, /:4: .*two sites are called forum\.example/],
    [`${SITE}  - { host: forum.example, rules: smf, name: b }`, /:4: .*two sites are at forum\.example\//],
    [SITE.replace('phpbb', 'phbb'), /:3: sites\.0\.rules: unknown engine "phbb"/],
    ['sites:\n  - host: a.example\n\trules: smf', /:3: /],
  ];
  for (const [text, message] of cases) assert.throws(() => readConfig(config(text)), { code: 'BAD_CONFIG', message });
});

test('check passes a good file, and refuses bad rules and a weak token', () => {
  assert.match(threadtap('check', config(SITE)).stdout, /is good\.\n {2}forum\.example: phpBB/);
  const withOwnRules = config(SITE.replace('phpbb', 'own.yaml'));
  writeFileSync(join(dirname(withOwnRules), 'own.yaml'), 'format: 1\nextends: phpbb\nvews: {}\n');
  for (const [path, message] of [
    [withOwnRules, /own\.yaml:3: vews/],
    [config(`${SITE}tokenFile: ${config('short')}`), /16 or more/],
    ['missing.yaml', /no config file missing\.yaml/],
  ] as const) {
    const { status, stderr } = attempt(['check', path]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test('no two layers give a limit the same name', () => {
  const names = LAYER_LIMITS.flatMap((limits) => Object.keys(limits));
  assert.deepEqual(names, [...new Set(names)]);
});
