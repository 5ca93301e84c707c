import { readFileSync, statSync } from 'node:fs';
import { codeOf, messageOf, ThreadtapError } from './errors.js';

const MAX_FILE_BYTES = 2 ** 20;

/** A file that a person wrote, in UTF-8. `kind` names it in errors. */
export function readSmallText(path: string, kind: string): string {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error('it is larger than 1 MiB');
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw new ThreadtapError('NO_FILE', `there is no ${kind} ${path}`);
    throw new ThreadtapError('BAD_INPUT', `cannot read the ${kind} ${path}: ${messageOf(error)}`);
  }
}
