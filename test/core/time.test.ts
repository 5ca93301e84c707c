import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boundsOf, endOfMinute, inPeriod, iso, parseTime, periodOf } from '#src/core/time.js';

test('times are read as people write them', () => {
  for (const text of [
    '2026-01-05T09:30',
    ' 2026/1/5 9:30:00 UTC ',
    '2026-01-05t10:30+01',
    '2026-01-05T10:30:00 01:00',
    '2026-01-05 04:00:00,000 -0530',
    '1767605400',
    '1767605400000',
  ])
    assert.equal(iso(parseTime(text)), '2026-01-05T09:30:00.000Z', text);
  assert.equal(iso(parseTime('2026')), '2026-01-01T00:00:00.000Z');
  assert.equal(iso(parseTime('2026-02')), '2026-02-01T00:00:00.000Z');
  for (const text of ['', '01/02/2026', '2026-02-30', '2026-13', '2026-01-05T25:00', 'yesterday', '12'])
    assert.ok(Number.isNaN(parseTime(text)), text);
});

test('a period is whole minutes, and adjoining ones share none', () => {
  const minutes = (from, to) =>
    Object.values(boundsOf(periodOf({ from: `2026-01-05T${from}`, to: `2026-01-05T${to}` }))).map((t) =>
      t.slice(11, 19),
    );
  assert.deepEqual(minutes('09:00', '10:00'), ['09:00:00', '10:00:00']);
  assert.deepEqual(minutes('09:00:30', '09:59:59.999'), ['09:00:00', '10:00:00']);
  assert.deepEqual(minutes('09:00', '09:00'), ['09:00:00', '09:01:00']);
  const ten = parseTime('2026-01-05T10:00');
  assert.ok(!inPeriod(periodOf({ to: ten }), ten));
  assert.ok(inPeriod(periodOf({ from: ten }), ten));
  assert.ok(inPeriod(periodOf({ to: endOfMinute(ten) }), ten));
  assert.throws(() => minutes('10:00', '09:00'), /ends before it begins/);
  assert.throws(() => periodOf({ to: 'soon' }), /to: expected a time/);
});
