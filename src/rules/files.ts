import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ThreadtapError } from '../core/errors.js';
import { readSmallText } from '../core/text-file.js';

const BUNDLED = fileURLToPath(new URL('../../rules/', import.meta.url));

export function bundledEngines(): string[] {
  return readdirSync(BUNDLED)
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => file.slice(0, -'.yaml'.length))
    .sort();
}

/** The path of a bundled engine's file, or of a file named from `folder`. */
export function locateRules(nameOrPath: string, folder = '.'): string {
  const engines = bundledEngines();
  if (engines.includes(nameOrPath.toLowerCase())) return join(BUNDLED, `${nameOrPath.toLowerCase()}.yaml`);
  const path = isAbsolute(nameOrPath) ? nameOrPath : join(folder, nameOrPath);
  if (/[./\\]/.test(nameOrPath) || existsSync(path)) return path;
  throw new ThreadtapError(
    'BAD_RULES',
    `unknown engine "${nameOrPath}": give auto, one of ${engines.join(', ')}, or the path of a rule file`,
  );
}

export const readRuleText = (path: string): string => readSmallText(path, 'rule file');
