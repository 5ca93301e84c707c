import { ThreadtapError } from '../core/errors.js';
import type { Part } from '../core/operation.js';
import { Holder, type HolderOptions, type HolderSettings } from './holder.js';

export interface Access {
  readonly part: Part;
  /** Null when a daemon holds the archive. Whoever gets one closes it. */
  readonly holder: Holder | null;
}

/** The archive in `dir`: opened here if it is free, and else through the daemon that holds it. */
export async function holdOrReach(dir: string, settings: HolderSettings, options: HolderOptions): Promise<Access> {
  try {
    const holder = await Holder.open(dir, settings, options);
    return { part: holder.part, holder };
  } catch (error) {
    if (!(error instanceof ThreadtapError && error.code === 'ARCHIVE_LOCKED')) throw error;
    const part = await (await import('./socket.js')).partAtSocket(dir);
    if (part === null) throw error;
    return { part, holder: null };
  }
}
