import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ThreadtapError } from '../core/errors.js';
import type { Remote } from './rpc.js';

export const SOCKET_NAME = 'control.sock';

/** The daemon that holds this data folder, or null if none does. */
export async function daemonHolding(dir: string): Promise<Remote | null> {
  return existsSync(join(dir, SOCKET_NAME)) ? (await import('./socket.js')).daemonAt(join(dir, SOCKET_NAME)) : null;
}

/** A node's folder has no lock of its own, and holds none until a partition has had something to store. */
export async function refuseHeldFolder(dir: string): Promise<void> {
  if (await daemonHolding(dir)) throw new ThreadtapError('ARCHIVE_LOCKED', `${dir} is held by another process`);
}
