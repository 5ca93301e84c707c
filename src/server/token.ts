// The archive holds deleted and members-only posts, and any program on the machine can reach loopback.
import { randomBytes } from 'node:crypto';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../config/settings.js';
import { messageOf, ThreadtapError } from '../core/errors.js';
import { readSmallText } from '../core/text-file.js';

const MIN_TOKEN_LENGTH = 16;
const TOKEN_FILE = 'token';

function checked(token: string, origin: string): string {
  if (token.length >= MIN_TOKEN_LENGTH && /^[\x21-\x7e]+$/.test(token)) return token;
  throw new ThreadtapError(
    'USAGE',
    `the token in ${origin} needs ${MIN_TOKEN_LENGTH} or more ASCII characters and no spaces; make one with: openssl rand -hex 24`,
  );
}

const tokenIn = (path: string): string => checked(readSmallText(path, 'token file').trim(), path);

/** The token that the operator chose, or null. It is never a flag, which every user could see. */
export function givenToken({ tokenFile }: Pick<Settings, 'tokenFile'>): string | null {
  if (tokenFile !== null) return tokenIn(tokenFile);
  return process.env.THREADTAP_TOKEN ? checked(process.env.THREADTAP_TOKEN, 'THREADTAP_TOKEN') : null;
}

/** The data folder's own token, which is made at its first use. */
export function folderToken(dir: string): string {
  const path = join(dir, TOKEN_FILE);
  try {
    if (!existsSync(path)) {
      writeFileSync(`${path}.new`, `${randomBytes(24).toString('hex')}\n`, { mode: 0o600, flush: true });
      renameSync(`${path}.new`, path);
    }
  } catch (error) {
    throw new ThreadtapError('NO_FILE', `cannot make ${path}: ${messageOf(error)}`);
  }
  return tokenIn(path);
}

/** The same for a command that may run as another user, and so must not make the file. */
export function storedToken(dir: string): string {
  const path = join(dir, TOKEN_FILE);
  if (existsSync(path)) return tokenIn(path);
  throw new ThreadtapError(
    'NOT_FOUND',
    `cannot find ${path}: "run" and "serve" make it, and only their user can read it`,
  );
}

/** The token is in the fragment, which a browser sends to no server or proxy. */
export function signInLink(url: string, token: string): string {
  return `${url}#token=${encodeURIComponent(token)}`;
}
