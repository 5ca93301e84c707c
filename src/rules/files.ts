import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { codeOf, messageOf, ThreadtapError } from '../core/errors.js';

const BUNDLED = fileURLToPath(new URL('../../rules/', import.meta.url));
const MAX_FILE_BYTES = 2 ** 20;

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
    `unknown engine "${nameOrPath}": give one of ${engines.join(', ')}, or the path of a rule file`,
  );
}

export function readRuleText(path: string): string {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error('it is larger than 1 MiB');
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw new ThreadtapError('NO_FILE', `there is no rule file ${path}`);
    throw new ThreadtapError('BAD_RULES', `cannot read the rule file ${path}: ${messageOf(error)}`);
  }
}
