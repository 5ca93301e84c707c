import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { reportText } from '#src/cli/output/report-text.js';
import { buildReport } from '#src/report/report.js';
import { BAD_LINK, moderatedForum, WORKSHOP } from '../support/dashboard-story.js';
import { hour, openPart } from '../support/dashboard.js';

const part = await openPart('here', moderatedForum());
after(part.close);
const report = (request: object = {}) => buildReport({ members: [part], missing: [] }, { limit: 10, ...request });

test('a report is of the week that ends with the data, or that one bound gives', async () => {
  const bounds = async (request: object) => {
    const { from, to, previous } = await report(request);
    return [previous.from, previous.to, from, to];
  };
  const weeksUpTo = (end: number) => [hour(end - 336), hour(end - 168), hour(end - 168), hour(end)];
  assert.deepEqual(await bounds({ to: hour(24) }), weeksUpTo(24));
  assert.deepEqual(await bounds({ from: hour(0) }), weeksUpTo(168));
  assert.deepEqual(await bounds({}), weeksUpTo(47 + 55 / 60));
});

test('it gives the totals, the top threads by board, the bursts and what was edited and removed', async () => {
  const week = await report();
  const { readers: _readers, ...totals } = week.totals;
  assert.deepEqual(totals, { views: 770, crawlerViews: 12, threads: 4, replies: 4, edits: 2, deletions: 2 });
  assert.deepEqual(
    week.boards.map(({ name, threads }) => [name, ...threads.map(({ thread }) => thread)]),
    [
      ['Wheels', '1', '3'],
      ['Market', '4', '2'],
    ],
  );
  assert.deepEqual(
    week.edited.entries.map(({ kind, post }) => `${kind} ${post}`),
    ['title null', 'edit 11', 'edit 10', 'edit 21'],
  );
  const text = reportText(week, 'Report');
  assert.match(
    text,
    /Bursts\n[^]*All of workshop.example[^]*Removed\n[^]*thread was deleted by warden[^]*These are stolen/,
  );
  assert.ok(text.includes(`{+${BAD_LINK}+}`));

  const market = await report({ host: WORKSHOP, board: '7', limit: 1 });
  assert.deepEqual(
    [market.totals.views, market.removed.entries.length, market.removed.more, market.edited.more],
    [60, 1, true, false],
  );
});

test('totals are compared only with a period that the sensor watched as well', async () => {
  const alike = await report({ from: hour(38), to: hour(48) });
  assert.match(reportText(alike, ''), /Views +330 +121 +↑ 173%/);
  const afterDowntime = await report({ from: hour(26), to: hour(36) });
  assert.deepEqual([afterDowntime.watched, afterDowntime.previous.watched.toFixed(1)], [1, '0.4']);
  assert.doesNotMatch(reportText(afterDowntime, ''), /[↑↓]/);
  assert.match(reportText(afterDowntime, ''), /40% of the one before, so the two are not compared/);
});
