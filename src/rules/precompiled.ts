import { existsSync, readFileSync } from 'node:fs';
import { locateRules, readRuleText } from './files.js';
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

/** Like `loadRules`, but loads the YAML parser and the schema only for a file that needs them. */
export async function importRules(nameOrPath: string): Promise<Rules> {
  const path = locateRules(nameOrPath);
  const text = readRuleText(path);
  return precompiled(text) ?? (await import('./resolve.js')).parseRules(text, path);
}
