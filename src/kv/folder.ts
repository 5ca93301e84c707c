import { chmod, mkdir, open, readdir, readFile, rename, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf, ThreadtapError } from '../core/errors.js';

/** The version of everything under an archive's folder, the tables of other layers included. */
export const FORMAT = 2;

const MARKER = 'archive.json';
const GENERATION = /^level-\d+$/;

export function generationPath(dir: string, generation: number): string {
  return join(dir, `level-${generation}`);
}

/** What `archive.json` holds. */
export interface Marker {
  readonly format: number;
  /** Which LevelDB folder is current. */
  readonly generation: number;
}

/** Null when `dir` has no marker. Refuses a format that it does not know. */
export async function readMarker(dir: string): Promise<Marker | null> {
  let marker: { format?: unknown; generation?: unknown } | null;
  try {
    marker = JSON.parse(await readFile(join(dir, MARKER), 'utf8')) as typeof marker;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    if (codeOf(error) === 'ENOTDIR') throw new ThreadtapError('ARCHIVE_FORMAT', `${dir} is not a folder`);
    const code = error instanceof SyntaxError ? 'ARCHIVE_DAMAGED' : 'NO_FILE';
    throw new ThreadtapError(code, `cannot read ${join(dir, MARKER)}: ${messageOf(error)}`);
  }
  if (typeof marker?.format === 'number' && marker.format > FORMAT) {
    throw new ThreadtapError(
      'ARCHIVE_FORMAT',
      `the archive in ${dir} has format ${marker.format}, and this threadtap reads up to format ${FORMAT}: upgrade threadtap`,
    );
  }
  if ((marker?.format !== FORMAT && marker?.format !== 1) || typeof marker.generation !== 'number')
    throw new ThreadtapError('ARCHIVE_FORMAT', `${join(dir, MARKER)} does not describe a threadtap archive`);
  return { format: marker.format, generation: marker.generation };
}

/** Replaces the marker in one step that survives a power cut. */
export async function writeMarker(dir: string, marker: Marker): Promise<void> {
  const draft = join(dir, `${MARKER}.new`);
  const file = await open(draft, 'w', 0o600);
  try {
    await file.writeFile(`${JSON.stringify(marker)}\n`);
    await file.sync();
  } finally {
    await file.close();
  }
  await rename(draft, join(dir, MARKER));
  const folder = await open(dir);
  await folder.sync().finally(() => folder.close());
}

/** Makes `dir` ready for a new archive. It may hold only what a fresh volume or an interrupted start leaves. */
export async function prepareFolder(dir: string): Promise<void> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const harmless = ['lost+found', `${MARKER}.new`, 'level-1'];
  const foreign = (await readdir(dir)).find((name) => !harmless.includes(name) && !name.startsWith('.'));
  if (foreign !== undefined) {
    throw new ThreadtapError(
      'ARCHIVE_FORMAT',
      `${dir} is not a threadtap archive, and holds other files (${foreign}): name a new or empty folder`,
    );
  }
  await chmod(dir, 0o700);
}

/** Removes every LevelDB folder but the current one, whose lock the caller holds. */
export async function removeOtherGenerations(dir: string, generation: number): Promise<void> {
  for (const name of await readdir(dir)) {
    const path = join(dir, name);
    if (GENERATION.test(name) && path !== generationPath(dir, generation)) await rm(path, { recursive: true });
  }
}

/** LevelDB's account of its compactions names keys and grows without end. It is of use only after a failure. */
export async function removeDiagnostics(path: string): Promise<void> {
  await Promise.all(['LOG', 'LOG.old'].map((name) => rm(join(path, name), { force: true })));
}

export async function folderBytes(dir: string): Promise<number> {
  // LevelDB may remove a file between the listing and the look at it.
  const sizes = (await readdir(dir)).map((name) =>
    stat(join(dir, name)).then(
      ({ size }) => size,
      () => 0,
    ),
  );
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

export async function freeBytes(dir: string): Promise<number> {
  const { bavail, bsize } = await statfs(dir);
  return bavail * bsize;
}

/** What it takes to copy a LevelDB of this size, with its logs and compactions and the commits made meanwhile. */
export function roomForCopy(bytes: number): number {
  return bytes * 1.25 + Math.min(bytes * 4 + 2 ** 18, 64 * 2 ** 20);
}
