import { chmod, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, ThreadtapError } from '../../core/errors.js';
import { folderBytes, FORMAT, generationPath, writeMarker } from '../../kv/folder.js';
import { Generation, put, storageError } from '../../kv/level.js';
import type { Snapshot } from '../../kv/snapshot.js';

/** Some of an archive's entries, with values in Base64, or a fault that was found in it. */
export type BackupRow =
  { format: number; entries: readonly (readonly [key: string, value: string])[] } | { fault: string };

/** An archive's faults, and then its sound entries. Unless `salvage` is set, the first fault ends it. */
export async function* backupRows(
  snapshot: Snapshot,
  salvage: boolean,
  signal: AbortSignal,
): AsyncGenerator<BackupRow> {
  let isDamaged = false;
  for await (const fault of snapshot.damage(signal)) {
    if (!salvage) {
      throw new ThreadtapError(
        'ARCHIVE_DAMAGED',
        `the archive is damaged: ${fault}. Restore an earlier backup, or copy what is sound with --salvage`,
      );
    }
    isDamaged = true;
    yield { fault };
  }
  try {
    for await (const batch of snapshot.everything()) {
      signal.throwIfAborted();
      yield { format: FORMAT, entries: batch.map(([key, value]) => [key, value.toString('base64')]) };
    }
  } catch (error) {
    // LevelDB steps over a block that it cannot parse, and reports it only at the end.
    if (!isDamaged || codeOf(error) !== 'ARCHIVE_DAMAGED') throw error;
  }
}

/** Refuses a folder that holds anything, so that no backup ever overwrites. */
export async function makeEmptyFolder(dir: string): Promise<void> {
  try {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    if ((await readdir(dir)).some((name) => name !== 'lost+found'))
      throw new ThreadtapError('BAD_INPUT', `${dir} is not empty: name a new or empty folder`);
    await chmod(dir, 0o700);
  } catch (error) {
    throw storageError(error, 'write to', dir);
  }
}

/** Makes an archive in `dir` from another's entries, and gives its size. It is an archive only once it is complete. */
export async function writeBackup(
  dir: string,
  rows: AsyncIterable<BackupRow>,
  onFault?: (fault: string) => void,
): Promise<number> {
  await makeEmptyFolder(dir);
  const partial = join(dir, 'partial');
  try {
    const copy = await Generation.open(dir, partial, { create: true });
    try {
      for await (const row of rows) {
        if ('fault' in row) {
          onFault?.(row.fault);
          continue;
        }
        const { format, entries } = row;
        if (format !== FORMAT)
          throw new ThreadtapError(
            'ARCHIVE_FORMAT',
            `the archive has format ${format}: back it up with the threadtap that holds it`,
          );
        await copy.write(entries.map(([key, value]) => put(key, Buffer.from(value, 'base64'))));
      }
      await copy.flush();
    } finally {
      await copy.db.close();
    }
    await rename(partial, generationPath(dir, 1));
    await writeMarker(dir, { format: FORMAT, generation: 1 });
    return await folderBytes(generationPath(dir, 1));
  } catch (error) {
    await rm(partial, { recursive: true, force: true });
    throw storageError(error, 'write to', dir);
  }
}
