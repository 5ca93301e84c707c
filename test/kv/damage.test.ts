import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Archive } from '#src/archive/archive.js';
import { writeBackup } from '#src/archive/maintenance/backup.js';
import { copy } from '#src/archive/operations.js';
import { Random } from '../../captures/generator/random.js';
import { scratch } from '../support/cli.js';
import { block, exported, faultsOf, newArchive, partOf, Script, SOURCE } from '../support/observations.js';

const random = new Random(14);
const script = new Script();
const words = () => Array.from({ length: 40 }, () => random.int(0, 1e9).toString(36)).join(' ');

async function addThreads(archive: Archive, first: number, count: number) {
  for (let thread = first; thread < first + count; thread++) {
    const blocks = [1, 2, 3].map((n) => block(`${thread}${n}`, words()));
    archive.apply([script.view(String(thread), blocks), script.edit(String(thread), `${thread}2`, words())], SOURCE);
    await archive.commit();
  }
}

// What a kill leaves: older posts in a table file, and newer ones in a log of several blocks.
const first = await newArchive();
await addThreads(first, 1, 12);
await first.close();
const running = await Archive.open(first.dir);
await addThreads(running, 20, 40);
const killed = join(scratch(), 'killed');
cpSync(running.dir, killed, { recursive: true });
const expected = await exported(running);
await running.close();

const files = readdirSync(join(killed, 'level-1'));
const [table, log, manifest] = [/\.ldb$/, /\.log$/, /^MANIFEST/].map((name) => files.find((file) => name.test(file))!);

function damagedCopy(file: string, damage: (path: string, size: number) => void) {
  const dir = join(scratch(), 'data');
  cpSync(killed, dir, { recursive: true });
  const path = join(dir, 'level-1', file);
  damage(path, statSync(path).size);
  return dir;
}

function flip(path: string, at: number, bit = 0) {
  const bytes = readFileSync(path);
  bytes[at]! ^= 1 << bit;
  writeFileSync(path, bytes);
}

/** The faults that `verify` finds. With none, the export must be what it was. */
async function faultsIn(dir: string) {
  const archive = await Archive.open(dir).catch((error) => {
    assert.equal(error.code, 'ARCHIVE_DAMAGED', error.message);
    return null;
  });
  if (!archive) return ['it does not open'];
  try {
    const faults = await faultsOf(archive);
    if (faults.length === 0) assert.deepEqual(await exported(archive), expected);
    return faults;
  } finally {
    await archive.close();
  }
}

test('an archive that was killed has lost nothing', async () => {
  assert.deepEqual(await faultsIn(damagedCopy(log!, () => undefined)), []);
});

test('after any flipped bit, verify fails or the export is unchanged', async () => {
  let noticed = 0;
  for (const [file, flips] of [
    [table!, 40],
    [log!, 25],
    [manifest!, 8],
    ['COMMITS', 2],
  ] as const) {
    for (let n = 0; n < flips; n++) {
      // The ends of a file hold its index, or the last commit.
      const place = (size: number) => random.int(n % 3 === 0 ? Math.max(0, size - 300) : 0, size - 1);
      const dir = damagedCopy(file, (path, size) => flip(path, place(size), random.int(0, 7)));
      if ((await faultsIn(dir)).length > 0) noticed++;
    }
  }
  assert.ok(noticed > 60, `${noticed} flips were noticed`);
});

test('a lost start, middle or tail of the log is reported, and stays reported after new commits', async () => {
  for (const damage of [
    (path: string) => flip(path, 100),
    (path: string, size: number) => flip(path, size >> 1),
    (path: string, size: number) => truncateSync(path, size - 10),
    (path: string) => truncateSync(path, 0),
  ]) {
    const dir = damagedCopy(log!, damage);
    const warnings: string[] = [];
    const note = (_: object, message: string) => void warnings.push(message);
    const archive = await Archive.open(dir, { log: { info: note, warn: note, error: note } });
    await addThreads(archive, 100, 2);
    await archive.close();
    assert.match(warnings.join(), /log was damaged, and changes made after .* were lost/);
    assert.match((await faultsIn(dir))[0]!, /were lost/);
  }
});

test('a backup refuses damage, and a salvage names it and copies the rest', async () => {
  const archive = await Archive.open(damagedCopy(log!, (path, size) => truncateSync(path, size - 10)));
  const [refused, salvaged] = [scratch(), scratch()];
  await assert.rejects(writeBackup(refused, partOf(archive).ask(copy, {})), {
    code: 'ARCHIVE_DAMAGED',
    message: /--salvage/,
  });
  assert.deepEqual(readdirSync(refused), []);

  const faults: string[] = [];
  await writeBackup(salvaged, partOf(archive).ask(copy, { salvage: true }), (fault) => faults.push(fault));
  await archive.close();
  assert.match(faults.join(), /were lost/);
  const rest = await Archive.open(salvaged);
  assert.deepEqual([await faultsOf(rest), await exported(rest)], [[], expected.slice(0, -3)]);
  await rest.close();
});
