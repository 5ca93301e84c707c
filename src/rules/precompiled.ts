import { existsSync, readFileSync } from 'node:fs';
import type { Rules } from './format.js';

/** The build checks the bundled files and writes them here, each under its text, so that a start need not. */
export const PRECOMPILED_FILE = new URL('precompiled.json', import.meta.url);

let known: Map<string, Rules> | undefined;

/** The rules of a bundled file, if this is its text as it was built. */
export function precompiled(text: string): Rules | undefined {
  known ??= new Map(
    existsSync(PRECOMPILED_FILE) ? (JSON.parse(readFileSync(PRECOMPILED_FILE, 'utf8')) as [string, Rules][]) : [],
  );
  return known.get(text);
}
