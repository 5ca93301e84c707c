import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Level } from 'level';
import { collect } from '#src/core/operation.js';
import { Database } from '#src/kv/database.js';
import { kvLimits } from '#src/kv/limits.js';
import { defineTable, jsonCodec } from '#src/kv/table.js';
import type { Upgrade } from '#src/kv/upgrade.js';
import { scratch } from '../support/cli.js';

const DOUBLED = defineTable<number>('yd');

async function formatOne() {
  const dir = join(scratch(), 'data');
  mkdirSync(dir);
  const db = new Level(join(dir, 'level-1'));
  await db.batch(
    Object.entries({ yka: '"as it was"', yke: '', yoa: '1', yob: '2' }).map(([key, value]) => ({
      type: 'put',
      key,
      value,
    })),
  );
  await db.compactRange('', '~');
  await db.close();
  writeFileSync(join(dir, 'archive.json'), '{"format":1,"generation":1}');
  return dir;
}

const doubling = (afterEach = () => undefined as unknown): Upgrade => ({
  replaces: ['yo'],
  async convert(old, next) {
    for await (const [key, value] of old.table({ prefix: 'yo', codec: jsonCodec<number>() }).range()) {
      next.table(DOUBLED).put(key, 2 * value);
      await next.commit();
      afterEach();
    }
  },
});

async function contentsOf(dir: string) {
  const database = await Database.open(dir, false, kvLimits, { upgrade: doubling() });
  const snapshot = await database.snapshot();
  const entries = (await collect(snapshot.everything())).flat().map(([key, value]) => `${key} ${value.toString()}`);
  const damage = await collect(snapshot.damage(new AbortController().signal));
  await snapshot.close();
  await database.close();
  return { entries, damage, files: readdirSync(dir).sort() };
}

const UPGRADED = {
  entries: ['yda 2', 'ydb 4', 'yka "as it was"', 'yke '],
  damage: [],
  files: ['archive.json', 'level-2'],
};

test('an upgrade converts some tables, copies the others, and is done once', async () => {
  const dir = await formatOne();
  assert.deepEqual([await contentsOf(dir), await contentsOf(dir)], [UPGRADED, UPGRADED]);
});

test('an upgrade that is killed or fails leaves format 1 intact, and starts again', async () => {
  const [dir, killed] = [await formatOne(), join(scratch(), 'killed')];
  const upgrade = doubling(() => {
    cpSync(dir, killed, { recursive: true });
    throw new Error('out of luck');
  });
  await assert.rejects(Database.open(dir, false, kvLimits, { upgrade }), /out of luck/);
  assert.deepEqual(readdirSync(dir).sort(), ['archive.json', 'level-1']);
  assert.match(readFileSync(join(killed, 'archive.json'), 'utf8'), /"format":1/);
  assert.deepEqual([await contentsOf(dir), await contentsOf(killed)], [UPGRADED, UPGRADED]);
});

test('damage in format 1 is not hidden by the checksums that the upgrade adds', async () => {
  const dir = await formatOne();
  const path = join(
    dir,
    'level-1',
    readdirSync(join(dir, 'level-1')).find((name) => name.endsWith('.ldb'))!,
  );
  writeFileSync(path, readFileSync(path, 'latin1').replace('it was', 'it has'), 'latin1');
  assert.match((await contentsOf(dir)).damage.join(), /before the upgrade, the file \d+\.ldb was found damaged/);
});
