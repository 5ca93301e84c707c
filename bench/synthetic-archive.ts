import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { QueryIndex } from '#src/query/query-index.js';
import { Archive } from '#src/archive/archive.js';
import { Analysis } from '#src/analysis/analysis.js';
import { SPAN_MS, START, syntheticObservations } from './synthetic-forum.js';

export const BENCH_FOLDER = join(tmpdir(), 'threadtap-bench');
const COMMIT_ENTRIES = 20_000;

async function build(dir: string, posts: number): Promise<void> {
  const archive = await Archive.open(dir, { create: true });
  const topics = await Analysis.attach(archive);
  for (const observation of syntheticObservations(posts)) {
    archive.apply([observation], { id: 'synthetic' });
    if (archive.uncommitted > COMMIT_ENTRIES) await archive.commit();
  }
  archive.watched(START, START + SPAN_MS);
  await topics.close();
  await archive.close();
}

/**
 * The data folder of a synthetic forum with this many posts, analysed and indexed. It is built once and kept for the
 * next run; a million posts take some minutes and about a gigabyte. Delete the folder to have it built again.
 */
export async function syntheticArchive(posts: number): Promise<string> {
  const dir = join(BENCH_FOLDER, `archive-${posts}`);
  if (!existsSync(dir)) {
    console.error(`Building ${dir}`);
    await mkdir(BENCH_FOLDER, { recursive: true });
    const draft = `${dir}.${process.pid}`;
    try {
      await build(draft, posts);
      await rename(draft, dir);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }
  const archive = await Archive.open(dir);
  await QueryIndex.attach(archive).catchUp(Infinity);
  await archive.close();
  return dir;
}
