import { createRequire } from 'node:module';
import { locateRules, readRuleText } from './files.js';
import type { Rules } from './format.js';
import { precompiled } from './precompiled.js';
import type * as Resolve from './resolve.js';

export { bundledEngines } from './files.js';
export type { Rules } from './format.js';

/** The rules of a bundled engine or a file. Throws a `ThreadtapError` with file, line and cause. */
export function loadRules(nameOrPath: string): Rules {
  const path = locateRules(nameOrPath);
  const text = readRuleText(path);
  // The YAML parser and the schema are loaded only for a file that needs them.
  return precompiled(text) ?? (createRequire(import.meta.url)('./resolve.js') as typeof Resolve).parseRules(text, path);
}
