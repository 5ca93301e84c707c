import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { HOSTS, writeWeek } from '../../captures/week/week.js';
import { jsonLines, scratch, threadtap } from '../support/cli.js';

function builtInAlerts(stories: boolean) {
  const [capture, data] = [join(scratch(), 'week.pcap'), scratch()];
  writeWeek(capture, undefined, stories);
  threadtap('replay', capture, ...HOSTS.flatMap((host) => ['--site', `${host}=phpbb`]), '--data', data);
  const alerts = jsonLines(threadtap('alerts', '--data', data, '--limit', '100', '--json').stdout);
  return {
    bursts: alerts.filter(({ kind }) => kind === 'burst'),
    others: alerts.filter(({ kind }) => kind !== 'burst'),
  };
}

test("the built-in alerts are quiet in the demo's ordinary week", () => {
  const { bursts, others } = builtInAlerts(false);
  assert.deepEqual(others, []);
  assert.ok(bursts.length < 7, `${bursts.length} bursts`);
});

test("the demo's week holds a link swap, a rewritten post and a scraper wave that is no burst", () => {
  const { bursts, others } = builtInAlerts(true);
  const [link, rewrite, crawl] = others;
  assert.deepEqual(
    others.map(({ kind }) => kind),
    ['link', 'rewrite', 'crawl'],
  );
  assert.deepEqual(
    [link.removed, link.added],
    [['https://spokes.example/calculator'], ['https://pills.example/offer']],
  );
  assert.deepEqual([rewrite.author, crawl.crawler], ['rusty_heron', 'disguised']);
  assert.deepEqual(
    bursts.filter(({ time }) => time >= crawl.from && time < crawl.to),
    [],
  );
  assert.ok(bursts.some(({ thread }) => thread === null));
});
