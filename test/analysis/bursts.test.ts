import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Observation } from '#src/forum/observation.js';
import { askActivity, askAlerts, askHot } from '#src/analysis/ask.js';
import { criteriaOf, DEFAULT_TUNING } from '#src/analysis/bursts/tuning.js';
import { burstsIn } from '#src/analysis/bursts/history.js';
import { readSamples } from '#src/analysis/bursts/samples.js';
import { DAY, HOUR, iso, MINUTE } from '#src/core/time.js';
import { SLOT } from '#src/analysis/clock.js';
import { isPrompt, simulate } from '../../bench/bursts-simulation.js';
import { analysed, HOST, MONDAY, view, write } from '../support/analysis.js';
import { attempt, jsonLines, scratch, threadtap } from '../support/cli.js';

const NORMAL = criteriaOf(DEFAULT_TUNING);

let strangers = 0;

/** Different readers, evenly spaced. */
function crowd(thread: string, from: number, minutes: number, perMinute: number): Observation[] {
  return Array.from({ length: minutes * perMinute }, (_, at) =>
    view(from + (at * MINUTE) / perMinute, thread, strangers++),
  );
}

const alerted = async (forum) => (await askAlerts(forum.shards, { kind: 'burst' })).map(({ thread }) => thread).sort();

test('even in a new archive, nine in ten large surges alert within ten minutes, and under a tenth of alerts are false', async () => {
  const { surges, falseAlerts } = await simulate(
    { seed: 1, threads: 40, leastRate: 12, days: 2, surges: 70 },
    scratch(),
  );
  const large = surges.filter(({ factor, views }) => factor === 10 && views >= 100);
  assert.ok(large.length >= 8, `${large.length} large surges`);
  assert.ok(large.filter(isPrompt).length >= 0.9 * large.length);
  assert.ok(
    falseAlerts.length < 0.1 * surges.filter(({ delay }) => delay !== null).length,
    `${falseAlerts.length} false alerts`,
  );
});

test('a surge alerts once, at once, in the log and the hot list', async () => {
  const forum = await analysed(scratch());
  const start = MONDAY + 3 * HOUR;
  await forum.apply([...crowd('1', MONDAY, 220, 1), ...crowd('2', MONDAY, 220, 12), ...crowd('1', start, 40, 15)]);
  const [alert, ...others] = await askAlerts(forum.shards, { host: HOST, thread: '1' });
  assert.deepEqual([others, await alerted(forum)], [[], ['1']]);
  assert.ok(Date.parse(alert.time) > start && Date.parse(alert.time) < start + 3 * MINUTE, alert.time);
  assert.deepEqual(
    forum.logged.map(({ id, message }) => [id, message]),
    [[alert.id, alert.summary]],
  );
  assert.equal(forum.counters.get('burst_alerts'), 1);
  const hot = (await askHot(forum.shards, {})).find(({ thread }) => thread === '1')!;
  assert.deepEqual([hot.bursting, hot.reasons[0].kind], [true, 'burst']);
  await forum.close();
});

test('reloads and crawlers are no burst', async () => {
  const forum = await analysed(scratch());
  const many = (who: (at: number) => number, crawler: boolean) =>
    Array.from({ length: 500 }, (_, at) => view(MONDAY + 2 * HOUR + at * 500, '1', who(at), { crawler }));
  await forum.apply([...crowd('1', MONDAY, 130, 1), ...many(() => 7, false), ...many((at) => at, true)]);
  assert.deepEqual(await alerted(forum), []);
  await forum.close();
});

test('a thread that is minutes old is judged by what new threads usually draw', async () => {
  const forum = await analysed(scratch());
  const born = (id: string, time: number, perMinute: number) => [
    write('PNTB', time, id, id, 'Text'),
    ...crowd(id, time + 1, 30, perMinute),
  ];
  const usual = [1, 2, 3, 4, 5].flatMap((hour) => born(String(hour), MONDAY + hour * HOUR, 2));
  await forum.apply([...crowd('old', MONDAY, 420, 20), ...usual, ...born('99', MONDAY + 6 * HOUR, 30)]);
  const [alert] = await askAlerts(forum.shards, {});
  assert.deepEqual(await alerted(forum), ['99']);
  assert.ok(Date.parse(alert.time) < MONDAY + 6 * HOUR + 5 * MINUTE);
  await forum.close();
});

test('a new thread can burst in the first minutes of a new archive, and a busy old one does not', async () => {
  const forum = await analysed(scratch());
  await forum.apply([
    ...crowd('old', MONDAY, 60, 30),
    write('PNTB', MONDAY, '1', '1', 'Text'),
    ...crowd('1', MONDAY + 1, 5, 40),
  ]);
  assert.deepEqual(await alerted(forum), ['1']);
  await forum.close();
});

test('a thread is expected to be busier while its whole site is', async () => {
  const start = MONDAY + 2 * DAY;
  const expectedAfter = async (pace: number) => {
    const forum = await analysed(scratch());
    await forum.apply([
      ...crowd('1', MONDAY, 48 * 60 + 180, 0.5),
      ...crowd('2', MONDAY, 48 * 60, 2),
      ...crowd('2', start, 180, 2.5 * pace - 0.5),
      ...crowd('1', start + 3 * HOUR, 1, 600),
    ]);
    const [{ expected }] = await askAlerts(forum.shards, { host: HOST, thread: '1' });
    await forum.close();
    return expected;
  };
  const [usual, busy] = [await expectedAfter(1), await expectedAfter(1.6)];
  assert.ok(busy > 1.15 * usual, `${busy} against ${usual}`);
});

test('a thread does not burst when its site is back from being half down', async () => {
  const forum = await analysed(scratch());
  const down = MONDAY + 3 * DAY;
  await forum.apply([
    ...crowd('1', MONDAY, 72 * 60, 5),
    ...crowd('1', down, 180, 0.5),
    ...crowd('1', down + 3 * HOUR, 30, 5),
  ]);
  assert.deepEqual(await alerted(forum), []);
  await forum.close();
});

test("an idle thread that is posted to is judged by what such posts usually draw, not by the site's new threads", async () => {
  const alertedWhere = async (usualPerMinute: number) => {
    const forum = await analysed(scratch());
    const posted = (behavior: 'PNTB' | 'RTB', id: string, time: number, perMinute: number) => [
      write(behavior, time, id, `${id}-${time}`, 'Text'),
      ...crowd(id, time + 1, 30, perMinute),
    ];
    const hours = [1, 2, 3, 4, 5, 6, 7, 8];
    await forum.apply([
      ...crowd('old', MONDAY, 11 * 60, 10),
      ...[...hours, 99].map((id) => view(MONDAY, String(id), id)),
      ...hours.flatMap((hour) => posted('PNTB', `new${hour}`, MONDAY + hour * HOUR, 3)),
      ...hours.flatMap((hour) => posted('RTB', String(hour), MONDAY + (hour + 0.75) * HOUR, usualPerMinute)),
      ...posted('RTB', '99', MONDAY + 10 * HOUR, 3),
    ]);
    const threads = await alerted(forum);
    await forum.close();
    return threads;
  };
  assert.deepEqual([await alertedWhere(0.2), await alertedWhere(3)], [['99'], []]);
});

test('on a site whose new threads differ widely, one more popular thread is no burst', async () => {
  const forum = await analysed(scratch());
  const perMinute = [...Array.from({ length: 40 }, (_, at) => (at % 10 === 9 ? 1.5 : 0.3)), 6];
  await forum.apply([
    ...crowd('old', MONDAY, 22 * 60, 5),
    ...perMinute.flatMap((rate, at) => {
      const time = MONDAY + HOUR + at * 30 * MINUTE;
      return [write('PNTB', time, String(at), String(at), 'Text'), ...crowd(String(at), time + 1, 30, rate)];
    }),
  ]);
  assert.deepEqual(await alerted(forum), []);
  await forum.close();
});

test('downtime is no silence to learn from', async () => {
  const dir = scratch();
  let forum = await analysed(dir);
  await forum.apply(crowd('1', MONDAY, 180, 10));
  await forum.close();
  forum = await analysed(dir);
  for (let time = MONDAY + 3 * HOUR; time < MONDAY + 20 * DAY; time += HOUR) forum.analysis.advance(time);
  await forum.apply(crowd('1', MONDAY + 20 * DAY, 60, 10));
  assert.deepEqual(await alerted(forum), []);
  await forum.apply(crowd('1', MONDAY + 20 * DAY + HOUR, 10, 100));
  assert.deepEqual(await alerted(forum), ['1', null]);
  await forum.close();
});

test('an old file is counted, and neither alerts nor teaches', async () => {
  const forum = await analysed(scratch());
  await forum.apply(crowd('1', MONDAY, 120, 1));
  await forum.apply(crowd('1', MONDAY - 3 * DAY, 20, 100));
  assert.deepEqual([await alerted(forum), forum.counters.get('late_events')], [[], 2000]);
  const old = await askActivity(forum.shards, { from: iso(MONDAY - 3 * DAY), to: iso(MONDAY - 2 * DAY) });
  assert.equal(old.totals.views, 2000);
  await forum.apply(crowd('1', MONDAY + 2 * HOUR, 10, 10));
  assert.deepEqual(await alerted(forum), ['1', null]);
  await forum.close();
});

test('a capture dated in the far future does not make all later events late', async () => {
  const forum = await analysed(scratch());
  await forum.apply(crowd('1', Date.UTC(2200, 0, 1), 1, 1));
  await forum.apply([...crowd('1', MONDAY, 130, 1), ...crowd('1', MONDAY + 2 * HOUR, 10, 10)]);
  assert.deepEqual([await alerted(forum), forum.logged.length], [['1', null], 2]);
  await forum.close();
});

/** Nights of 20 and days of 200, with some wobble. */
function week(step = SLOT) {
  return Array.from({ length: (7 * DAY) / step }, (_, row) => {
    const level = 110 - 90 * Math.cos((2 * Math.PI * row * step) / DAY);
    return { time: MONDAY + row * step, count: Math.round(((level * step) / SLOT) * (1 + 0.2 * Math.sin(row * row))) };
  });
}

for (const step of [MINUTE, SLOT, HOUR]) {
  test(`an afternoon's count is a burst at night, in rows of ${step / MINUTE} minutes`, () => {
    const rows = week(step);
    assert.deepEqual([...burstsIn(rows, NORMAL)], []);
    const night = MONDAY + 5 * DAY;
    for (const row of rows) if (row.time >= night && row.time < night + HOUR) row.count = (200 * step) / SLOT;
    const [burst, ...others] = burstsIn(rows, NORMAL);
    assert.ok(burst.time >= night && burst.time <= night + SLOT);
    assert.deepEqual(others, []);
  });
}

test('a series that often spikes alerts only for its largest spikes', () => {
  const rows = week().map(({ time }) => ({ time, count: 20 }));
  const spikes = [900, 700, 400, 500, 300, 1200];
  for (const [day, count] of spikes.entries()) rows[(day + 1) * 288].count = count;
  const found = (sensitivity) =>
    [...burstsIn(rows, criteriaOf({ ...DEFAULT_TUNING, sensitivity }))].map(({ count }) => count - 20);
  assert.deepEqual([found('low'), found('normal'), found('high')], [[900, 1200], [900, 1200], spikes]);
});

test('a spike that keeps coming back at the same size alerts once', () => {
  const rows = week().map(({ time }, row) => ({ time, count: row % 100 === 99 ? 200 + (row % 7) : 5 }));
  assert.equal([...burstsIn(rows, NORMAL)].length, 1);
});

test('a rise that lasts for hours is a burst, and tells of its own slots', () => {
  const rows = week();
  const start = MONDAY + 5 * DAY + 8 * HOUR;
  for (const row of rows) if (row.time >= start && row.time < start + 6 * HOUR) row.count *= 2;
  const [burst, ...others] = burstsIn(rows, NORMAL);
  const own = rows.filter(({ time }) => time <= burst.time && time > burst.time - burst.minutes * MINUTE);
  assert.deepEqual([burst.count, others], [own.reduce((sum, { count }) => sum + count, 0), []]);
  assert.ok(burst.time > start && burst.time < start + 3 * HOUR && burst.count > 1.5 * burst.expected);
});

test('a slow rise days after a huge spike tells of its own hours', () => {
  const rows = Array.from({ length: 21 * 288 }, (_, row) => ({ time: MONDAY + row * SLOT, count: 100 }));
  rows[3 * 288].count = 200_000;
  const start = MONDAY + 20 * DAY;
  for (const row of rows) if (row.time >= start) row.count = 250;
  const [burst] = [...burstsIn(rows, { ...NORMAL, halfLifeDays: 1 })].filter(({ time }) => time >= start);
  assert.ok(burst.minutes < 6 * 60 && burst.count > 2 * burst.expected, JSON.stringify(burst));
});

test('a slow rise that is a burst on a steady site is none on a site whose days differ as much', () => {
  const start = MONDAY + 6 * DAY + 8 * HOUR;
  const alertsWith = (days: number[]) => {
    const rows = week();
    for (const row of rows) row.count *= row.time >= start ? 1.7 : days[Math.floor((row.time - MONDAY) / DAY)];
    return [...burstsIn(rows, NORMAL)].filter(({ time }) => time >= start).length;
  };
  assert.deepEqual([alertsWith([1, 1, 1, 1, 1, 1, 1]), alertsWith([1.3, 0.7, 1.3, 0.7, 1.3, 0.7, 1])], [1, 0]);
});

test("the weekly rhythm is learnt: a weekday's count is a burst on a quiet Sunday", () => {
  const isSunday = (time: number) => new Date(time).getUTCDay() === 0;
  const rows = Array.from({ length: 5 * 7 * 24 }, (_, row) => {
    const time = MONDAY + row * HOUR;
    return { time, count: Math.round((isSunday(time) ? 60 : 400) * (1 + 0.1 * Math.sin(row * row))) };
  });
  const lastWeeks = () =>
    [...burstsIn(rows, NORMAL)].map(({ time }) => time).filter((time) => time > MONDAY + 21 * DAY);
  assert.deepEqual(lastWeeks(), []);
  for (const row of rows.slice(-12, -9)) row.count = 400;
  assert.deepEqual(lastWeeks().map(isSunday), [true]);
});

test('a file reads the same however it was saved', () => {
  const clean = [
    { time: MONDAY, count: 4 },
    { time: MONDAY + SLOT, count: 1200 },
  ];
  for (const text of [
    '2026-01-05 00:00:00,4\n2026-01-05 00:05:00,1200',
    '\ufeffTimestamp;Value\r\n\r\n2026-01-05T00:00Z; 4\r\n;\r\n"2026-01-05T01:05:00+01:00";"1200.0"\r\n',
    'Views by time\nvalue\tnote\ttime\n1200\tlater\t1767571500\n4\t\t1767571200000\n\tdown\t2026/1/6',
  ])
    assert.deepEqual(readSamples(Buffer.from(text), 'file'), clean);
});

test("thousands and decimals are read by the marks of the file's country", () => {
  const read = (delimiter: string, ...values: string[]) =>
    readSamples(
      Buffer.from(values.map((value, at) => `2026-01-05 00:0${at}${delimiter}${value}\n`).join('')),
      'file',
    ).map(({ count }) => count);
  assert.deepEqual(read(';', '4', '1.698', '2.000.001'), [4, 1698, 2_000_001]);
  assert.deepEqual(read(';', '1.698'), [1698]);
  assert.deepEqual(read(';', '1.698,5', '0,25', '1,698', '1\u202f698'), [1698.5, 0.25, 1.698, 1698]);
  assert.deepEqual(read(';', '1.698', '2.5', "1'698"), [1.698, 2.5, 1698]);
  assert.deepEqual(read(',', '1.698', '"1,698"'), [1.698, 1698]);
  assert.throws(() => read(';', '1,698'), /line 1: "1,698" could be a whole number or a decimal one/);
  assert.throws(() => read('\t', '1.698'), /could be a whole number/);
  assert.throws(() => read(';', '2,5', '2.5'), /line 2: "2.5" is no count/);
});

test('a row that is unclear is refused by its line', () => {
  for (const [row, message] of [
    ['01/02/2026 00:00,4', /line 2: "01\/02\/2026 00:00" is no time/],
    ['2026-02-30 00:00,4', /line 2: .* is no time/],
    ['2026-01-05 00:00,-4', /line 2: "-4" is no count/],
    ['2026-01-05 00:00,1,200', /line 2 has more than 2 columns/],
    ['2026-01-05 00:00,"1', /Quote Not Closed/],
  ] as const)
    assert.throws(() => readSamples(Buffer.from(`timestamp,value\n${row}`), 'file'), { code: 'BAD_INPUT', message });
});

test('the bursts command prints alerts, and one line for a file that it cannot read', () => {
  const rows = week();
  rows[1000].count = 5000;
  const file = join(scratch(), 'counts.csv');
  writeFileSync(file, `timestamp,value\n${rows.map(({ time, count }) => `${iso(time)},${count}\n`).join('')}`);
  assert.deepEqual(
    jsonLines(threadtap('bursts', file, '--json').stdout).map(({ time }) => time),
    [iso(rows[1000].time)],
  );
  assert.equal(threadtap('bursts', file, '--min-count', '9000').stdout, '');
  const missing = attempt(['bursts', `${file}.gone`]);
  assert.equal(missing.status, 1);
  assert.match(missing.stderr, /^threadtap: cannot read .*\n$/);
});
