import { chmod, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ThreadtapError } from '../../core/errors.js';
import { flush } from '../../kv/database.js';
import { folderBytes, FORMAT, generationPath, writeMarker } from '../../kv/folder.js';
import { Generation, storageError } from '../../kv/level.js';
import type { CopyRow } from '../read/rows.js';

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
export async function writeBackup(dir: string, rows: AsyncIterable<CopyRow>): Promise<number> {
  await makeEmptyFolder(dir);
  const partial = join(dir, 'partial');
  try {
    const copy = await Generation.open(dir, partial, true);
    try {
      for await (const { format, entries } of rows) {
        if (format !== FORMAT)
          throw new ThreadtapError(
            'ARCHIVE_FORMAT',
            `the archive has format ${format}: back it up with the threadtap that holds it`,
          );
        await copy.write(
          entries.map(([key, value]) => ({ type: 'put', key, value: Buffer.from(value, 'base64') })),
          false,
        );
      }
      await flush(copy);
    } finally {
      await copy.db.close();
    }
    await rename(partial, generationPath(dir, 1));
    await writeMarker(dir, 1);
    return await folderBytes(generationPath(dir, 1));
  } catch (error) {
    await rm(partial, { recursive: true, force: true });
    throw storageError(error, 'write to', dir);
  }
}
