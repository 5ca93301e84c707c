import { locateRules, readRuleText } from './files.js';
import type { Rules } from './format.js';
import { precompiled } from './precompiled.js';
import { parseRules } from './resolve.js';

export { bundledEngines } from './files.js';
export type { Rules } from './format.js';

/** The rules of a bundled engine or a file. Throws a `ThreadtapError` with file, line and cause. */
export function loadRules(nameOrPath: string): Rules {
  const path = locateRules(nameOrPath);
  const text = readRuleText(path);
  return precompiled(text) ?? parseRules(text, path);
}
