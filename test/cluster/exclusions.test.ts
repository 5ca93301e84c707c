import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ExclusionFilter } from '#src/cluster/exclusion-filter.js';
import { keepSensorOrder } from '#src/cluster/order.js';
import type { Observation } from '#src/forum/observation.js';
import { block, Script, SITE } from '../support/observations.js';

const script = new Script();
const STAFF = {
  board: '9',
  boards: [
    { id: '7', name: 'Staff' },
    { id: '9', name: 'Hiring' },
  ],
  title: 'Salaries',
};

function filtered(...observations: Observation[]) {
  const filter = new ExclusionFilter();
  return observations.map((observation) => filter.pass(observation, [{ site: SITE, boards: ['7'], threads: ['50'] }]));
}

test('a sensor publishes only the ids of a thread in an excluded sub-board, and only once', () => {
  const page = () => script.view('1', [block('11', 'Hidden words')], STAFF);
  const [notice, ...rest] = filtered(
    page(),
    page(),
    script.view('1', [block('12', 'A fragment')]),
    script.reply('1', '13', 'Claims another board', { board: '2' }),
    script.edit(null, '11', 'Names only its post'),
    script.start('2', '21', 'A new thread', { board: '9' }),
    script.reply('2', '22', 'Its first reply'),
    script.reply('50', '501', 'In an excluded thread'),
  );
  assert.deepEqual(rest, Array(7).fill(null));
  assert.deepEqual([notice!.kind, (notice as { board: string }).board], ['view', '9']);
  assert.doesNotMatch(JSON.stringify(notice), /Hidden|Staff|Hiring|Salaries|mira|hash/);
});

test('any of the boards that a thread lies in keeps it from being published, until a page shows it without', () => {
  const tagged = { board: '2', otherBoards: ['3', '7'] };
  const untagged = script.view('1', [block('11', 'Public now')], { board: '2', otherBoards: ['3'] });
  const [notice, ...rest] = filtered(
    script.view('1', [block('11', 'Hidden words')], tagged),
    script.view('1', [block('11', 'Hidden words')], tagged),
    script.reply('1', '12', 'Hidden reply'),
    script.start('2', '21', 'Hidden opening', tagged),
    script.reply('2', '22', 'Hidden reply'),
    untagged,
  );
  assert.deepEqual(rest, [null, null, null, null, untagged]);
  assert.deepEqual((notice as { otherBoards?: string[] }).otherBoards, tagged.otherBoards);
  assert.doesNotMatch(JSON.stringify(notice), /Hidden/);
});

test('other boards and sites pass, and so does a thread once it has moved out', () => {
  const passing = [
    script.view('1', [block('11', 'Moved')], { board: '2' }),
    script.reply('1', '12', 'Public now'),
    script.reply('3', '31', 'Its board is not known'),
    script.view('1', [], { ...STAFF, site: 'other.example' }),
  ];
  assert.deepEqual(filtered(script.view('1', [], STAFF), ...passing).slice(1), passing);
});

test("a sensor's own order outranks its clock, and sensors interleave by time", () => {
  const seen = (source: string, sequence: number, rank: number) => ({ source, sequence, rank, bytes: 1 });
  const items = [
    seen('a', 2, 10),
    seen('a', 0, 30),
    seen('b', 0, 20),
    seen('a', 1, 10),
    seen('b', 1, 9e12),
    seen('b', 2, 25),
  ];
  keepSensorOrder(items);
  const order = items.sort((x, y) => x.rank - y.rank).map(({ source, sequence }) => source + sequence);
  assert.deepEqual(order, ['a0', 'a1', 'b0', 'b1', 'a2', 'b2']);
});
