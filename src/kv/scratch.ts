// LevelDB writes whenever it opens. An archive on a full or read-only disk is opened through a scratch folder.
import { rmSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { FORMAT, folderBytes, freeBytes, generationPath, type Marker, roomForCopy, writeMarker } from './folder.js';

/** In memory, so that it has room when the disks have none, and no post reaches another disk. */
const SHARED_MEMORY = '/dev/shm';
/** Enough for LevelDB's log and the table that it becomes. */
const LOG_BYTES = 32 * 2 ** 20;

/** A private folder that opens like the archive in `dir`. Its tables are links, which LevelDB never writes through. */
export async function scratchCopy(dir: string, marker: Marker): Promise<{ path: string; remove: () => void }> {
  const from = resolve(generationPath(dir, marker.generation));
  const needed = LOG_BYTES + (marker.format < FORMAT ? roomForCopy(await folderBytes(from)) : 0);
  const fitsInMemory = (await freeBytes(SHARED_MEMORY).catch(() => 0)) >= needed;
  const path = await mkdtemp(join(fitsInMemory ? SHARED_MEMORY : tmpdir(), 'threadtap-'));
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(path, { recursive: true, force: true });
  };
  process.on('exit', remove);
  const to = generationPath(path, marker.generation);
  await mkdir(to);
  for (const name of await readdir(from))
    await (name.endsWith('.ldb') ? symlink : copyFile)(join(from, name), join(to, name));
  await writeMarker(path, marker);
  return { path, remove };
}
