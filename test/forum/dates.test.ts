import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HOUR } from '#src/core/time.js';
import { readClock, readDate } from '#src/forum/dates.js';

const twoHoursEast = () => 2 * HOUR;

test('a date is read as forums write it', () => {
  for (const [written, order] of [
    ['2025-03-04T06:06:00+01:00'],
    ['2025-03-04T05:06Z'],
    ['1741064760'],
    ['1741064760000'],
    ['发表于 2025年3月4日 07:06'],
    ['Mar 04, 2025, 07:06 AM'],
    ['March 4th, 2025, 7:06 a.m.'],
    ['« Reply #12 on: March 04, 2025, 07:06:00 AM »'],
    ['Tue 4 March 2025 7:06'],
    ['Di 4. Mär 2025, 07:06'],
    ['Mar 4 Mars 2025 07:06'],
    ['4 de marzo de 2025, 07:06'],
    ['4 марта 2025, 07:06'],
    ['04.03.2025, 07:06', 'mdy'],
    ['03-04-2025, 07:06', 'mdy'],
    ['04/03/25\u00a007:06', 'dmy'],
  ] as const)
    assert.equal(readDate(written, { order }, twoHoursEast), '2025-03-04T05:06:00.000Z', written);
  for (const [written, iso] of [
    ['Mar 04, 2025, 12:06 AM', '2025-03-03T22:06:00.000Z'],
    ['Mar 04, 2025, 12:06 PM', '2025-03-04T10:06:00.000Z'],
    ['24/03/2025 07:06', '2025-03-24T05:06:00.000Z'],
    ['24/03/2025, 19h46', '2025-03-24T17:46:00.000Z'],
    ['11-24-99, 05:36 PM', '1999-11-24T15:36:00.000Z'],
    ['2024-02-29 23:59:59', '2024-02-29T21:59:59.000Z'],
  ] as const)
    assert.equal(readDate(written, {}, twoHoursEast), iso, written);
});

test('what cannot be a date, or may be either of two, is none', () => {
  for (const written of [
    '2026-02-31 25:61',
    '2026-02-31 10:00',
    '2025-02-29 10:00',
    '2026-02-03 24:00',
    '2026-02-03 10:60',
    '2026-02-03 10:00:60',
    '2025-13-40 07:06',
    '2026-00-10 07:06',
    '2026-02-31T10:00:00Z',
    '2026-02-03T25:00:00Z',
    'Apr 31, 2026, 10:00',
    '03-04-2025, 07:06',
    '4 jui 2025 07:06',
    '4 pages 2025 07:06',
    'Today at 07:06',
    '3 hours ago',
  ])
    assert.equal(readDate(written, {}, twoHoursEast), null, written);
  assert.equal(
    readDate('2025-03-04 07:06', {}, () => null),
    null,
  );
});

test("a page's clock tells its zone", () => {
  for (const [written, hours] of [
    ['Now: 2025-03-04 10:36', 5.5],
    ['GMT+8, 2025-3-4 13:06', 8],
    ['The time now is 12:06 AM.', -5],
    ['All times are GMT +1. The time now is 07:06.', 2],
    ['All times are GMT -10. The time now is 07:06 PM.', -10],
    ['All times are GMT +14. The time now is 07:06 PM.', 14],
    ['All times are UTC+05:30', 5.5],
    ['All times are UTC - 6 hours [ DST ]', -5],
    ['All times are UTC', 0],
  ] as const)
    assert.equal(readClock({}, written, Date.parse('2025-03-04T05:06:50Z')).offset, hours * HOUR, written);
  assert.equal(readClock({ zone: '-03:00' }, undefined, null).offset, -3 * HOUR);
});

test("a page's clock tells whether its dates start with the day or the month", () => {
  for (const [written, now, order] of [
    ['04-03-2025, 07:06', '2025-03-04', 'dmy'],
    ['03-04-2025, 07:06', '2025-03-04', 'mdy'],
    ['24/03/2025, 07:06', '2025-03-24', 'dmy'],
    ['03/24/2025, 07:06', '2025-03-24', 'mdy'],
    ['03-03-2025, 07:06', '2025-03-03', undefined],
    ['Mar 04, 2025, 07:06', '2025-03-04', undefined],
  ] as const) {
    const clock = readClock({}, written, Date.parse(`${now}T05:06:00Z`));
    assert.deepEqual([clock.order, clock.offset], [order, 2 * HOUR], written);
  }
});

test("today and yesterday are the reader's, and unknown on a page from a cache", () => {
  const read = (written: string, now: string) => {
    const clock = readClock({}, `All times are GMT -5. The time now is ${now}.`, Date.parse('2025-03-04T02:10:20Z'));
    return readDate(written, clock, () => clock.offset);
  };
  assert.equal(read('Today, 08:05 PM', '09:10 PM'), '2025-03-04T01:05:00.000Z');
  assert.equal(read('Gestern, 20:05', '21:10'), '2025-03-03T01:05:00.000Z');
  assert.equal(read('Сегодня в 00:30', '21:10'), '2025-03-03T05:30:00.000Z');
  assert.equal(read('Today, 08:05 PM', '08:32 PM'), null);
  assert.equal(read('03-13-2024, 08:05 PM', '08:32 PM'), '2024-03-14T01:05:00.000Z');
});
