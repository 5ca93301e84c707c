import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { collect } from '#src/core/operation.js';
import { Archive } from '#src/archive/archive.js';
import { makeDelta, undoDelta } from '#src/archive/format/delta.js';
import { defineTable, numberAt, numberKey } from '#src/kv/table.js';
import { wordDiff } from '#src/archive/read/word-diff.js';
import { scratch } from '../support/cli.js';
import { block, newArchive, Script, SOURCE } from '../support/observations.js';

const TABLE = defineTable<number>('za');
const NEIGHBOUR = defineTable<number>('zb');

test('a table reads like a sorted map, whatever is committed, in flight or cached', async () => {
  const key = fc.string({ unit: fc.constantFrom('a', 'b', '\0', '\uffff', '😀', '\u{10ffff}'), maxLength: 3 });
  const range = fc.record(
    { prefix: key, gt: key, gte: key, lt: key, lte: key, reverse: fc.boolean(), limit: fc.nat(5) },
    { requiredKeys: [] },
  );
  const step = fc.record({ act: fc.constantFrom('put', 'put', 'put', 'delete', 'commit', 'range'), key, range });
  const archive = await newArchive({ limits: { tableCacheBytes: 1000 } });
  const [table, model] = [archive.table(TABLE), new Map<string, number>()];
  const order = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));
  archive.table(NEIGHBOUR).put('', -1);
  let count = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 30 }), async (steps) => {
      for (const { act, key, range } of steps) {
        if (act === 'put') for (const target of [table.put.bind(table), model.set.bind(model)]) target(key, count);
        if (act === 'delete') for (const target of [table, model]) target.delete(key);
        if (act === 'commit') void archive.commit();
        count += 1;
        assert.equal(table.get(key), model.get(key));
        if (act !== 'range') continue;
        const { prefix = '', gt, gte, lt, lte, reverse, limit } = range;
        const holds = (bound: string | undefined, key: string, ...signs: number[]) =>
          bound === undefined || signs.includes(order(key, bound));
        const want = [...model]
          .filter(
            ([key]) =>
              key.startsWith(prefix) &&
              holds(gt, key, 1) &&
              holds(gte, key, 0, 1) &&
              holds(lt, key, -1) &&
              holds(lte, key, -1, 0),
          )
          .sort(([a], [b]) => order(a, b) * (reverse ? -1 : 1));
        assert.deepEqual(await collect(table.range(range)), want.slice(0, limit));
      }
    }),
    { seed: 3, numRuns: 600 },
  );
  await archive.close();
});

test('a snapshot holds what was applied before it, and nothing after', async () => {
  const archive = await newArchive();
  archive.table(TABLE).put('a', 1);
  const taking = archive.snapshot();
  archive.table(TABLE).put('a', 2);
  await archive.commit();
  const snapshot = await taking;
  assert.deepEqual([snapshot.table(TABLE).get('a'), await collect(snapshot.table(TABLE).range())], [1, [['a', 1]]]);
  await snapshot.close();
  await archive.close();
});

test('followers hear of each change once, and write in the same batch', async () => {
  const archive = await newArchive();
  const heard: string[] = [];
  archive.follow({
    event: ({ behavior }, seen) => heard.push(`${behavior} from a ${seen.kind}`),
    postChanged: (before, after) => heard.push(`post ${after?.number}: ${before?.versions ?? 0} to ${after?.versions}`),
    beforeCommit: () => archive.table(TABLE).put('heard', heard.length),
  });
  const script = new Script();
  const blocks = [block('11', 'Wide')];
  const observations = [
    script.view('1', blocks),
    script.view('1', blocks),
    script.view('1', structuredClone(blocks)),
    script.edit('1', '11', 'Wider'),
  ];
  archive.apply([...observations, ...observations], SOURCE);
  assert.deepEqual(heard, [
    'post 1: 0 to 1',
    ...Array(3).fill('GTB from a view'),
    'post 1: 1 to 2',
    'ETB from a write',
  ]);
  await archive.close();
  const again = await Archive.open(archive.dir);
  assert.deepEqual([again.table(TABLE).get('heard'), again.readerKey], [6, archive.readerKey]);
  await again.close();
});

test('periods of watching merge where they touch, and what is between them stays a gap', async () => {
  const archive = await newArchive();
  for (const [from, to] of [
    [50, 60],
    [10, 20],
    [10, 30],
    [30.5, 35],
    [55, 70],
  ])
    archive.watched(from * 1000, to * 1000);
  assert.deepEqual(await archive.reads.periods(), [
    { from: 10_000, to: 35_000 },
    { from: 50_000, to: 70_000 },
  ]);
  assert.equal((await archive.reads.periods(40_000)).length, 1);
  await archive.close();
});

test('the folder is private, and held by one at a time', async () => {
  const archive = await newArchive();
  assert.equal(statSync(archive.dir).mode & 0o777, 0o700);
  await assert.rejects(Archive.open(archive.dir), { code: 'ARCHIVE_LOCKED' });
  await archive.close();
});

test('a newer format, and a folder that is no archive, are refused untouched', async () => {
  const [newer, foreign] = [scratch(), scratch()];
  writeFileSync(join(newer, 'archive.json'), '{"format":99,"generation":1}');
  mkdirSync(join(newer, 'level-1'));
  writeFileSync(join(foreign, 'thesis.txt'), '');
  await assert.rejects(Archive.open(newer, { create: true }), {
    code: 'ARCHIVE_FORMAT',
    message: /format 99.*upgrade/,
  });
  await assert.rejects(Archive.open(foreign, { create: true }), { code: 'ARCHIVE_FORMAT', message: /thesis/ });
  await assert.rejects(Archive.open(join(foreign, 'thesis.txt'), { create: true }), { message: /not a folder/ });
  await assert.rejects(Archive.open(join(foreign, 'missing')), { code: 'NOT_FOUND' });
  assert.deepEqual([readdirSync(join(newer, 'level-1')), readdirSync(foreign)], [[], ['thesis.txt']]);
});

test('number keys sort by value and read back', () => {
  fc.assert(
    fc.property(
      fc.maxSafeNat(),
      fc.nat(),
      (a, b) => numberKey(a) < numberKey(b) === a < b && numberAt(`x${numberKey(a)}1`, 1) === a,
    ),
    { seed: 1 },
  );
});

const piece = fc.oneof(
  fc.constantFrom(' ', '\n', 'a ', '茶', '👩‍🔬', 'the same long passage, over and over again. '),
  fc.string({ unit: 'grapheme' }),
);
const texts = fc.array(fc.tuple(piece, fc.nat(5)), { maxLength: 80, size: 'max' }).map((pieces) =>
  [0, 1].map((side) =>
    pieces
      .filter(([, drop]) => drop !== side)
      .map(([text]) => text)
      .join(''),
  ),
);

test('a delta gives back its text, within and past the bound on its search', () => {
  fc.assert(
    fc.property(texts, fc.constantFrom(100, 2 ** 16), ([before, after], bound) => {
      const base = Buffer.from(before);
      assert.equal(undoDelta(base, makeDelta(base, Buffer.from(after), bound)).toString(), after);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a word diff holds both texts', () => {
  const holdsBoth = ([before, after]: string[]) => {
    const parts = wordDiff(before, after);
    const without = (left: string) =>
      parts
        .filter(({ kind }) => kind !== left)
        .map(({ text }) => text)
        .join('');
    assert.deepEqual([without('added'), without('removed')], [before, after]);
  };
  fc.assert(fc.property(texts, holdsBoth), { seed: 1, numRuns: 200 });
  holdsBoth(['a b '.repeat(9000), 'b c c '.repeat(9000)]);
  holdsBoth([`${'a\n'.repeat(200_000)}b`, `c${'a\n'.repeat(200_000)}`]);
});

test('a word diff marks words, phrases and Chinese characters', () => {
  const marked = (before: string, after: string) =>
    wordDiff(before, after)
      .map(({ kind, text }) => ({ same: text, added: `{${text}}`, removed: `[${text}]` })[kind])
      .join('');
  assert.equal(marked('It leaves at nine.', 'It leaves at ten.'), 'It leaves at [nine]{ten}.');
  assert.equal(
    marked('So utterly a waste, sorry', 'So certainly a bargain, sorry'),
    'So [utterly a waste]{certainly a bargain}, sorry',
  );
  assert.equal(marked('八十度的水就可以', '九十度的水才可以'), '[八]{九}十度的水[就]{才}可以');
});
