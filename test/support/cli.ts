import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PROGRAM = join(ROOT, 'dist/bin/threadtap.js');

const scratchRoot = mkdtempSync(join(tmpdir(), 'threadtap-'));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new empty folder, removed when the test file ends. */
export const scratch = () => mkdtempSync(join(scratchRoot, 't'));

export const jsonLines = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Runs the built program to its end, whatever its exit status. */
export function attempt(args: string[], options: { input?: Buffer | string; nodeFlags?: string[] } = {}) {
  return spawnSync(process.execPath, [...(options.nodeFlags ?? []), PROGRAM, ...args], {
    cwd: ROOT,
    encoding: 'utf8',
    input: options.input,
    maxBuffer: 2 ** 30,
    timeout: 300_000,
  });
}

/** Runs the built program, and throws unless it succeeds. */
export function threadtap(...args: string[]) {
  const run = attempt(args);
  if (run.status !== 0)
    throw new Error(`threadtap ${args.join(' ')} exited ${run.status ?? run.signal}: ${run.stderr}`);
  return run;
}
