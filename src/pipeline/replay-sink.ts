import { holdOrReach } from './access.js';
import { ArchiveSink, type EventListener } from './archive-sink.js';
import type { HolderOptions, HolderSettings } from './holder.js';
import type { Sink } from './sink.js';

export interface OpenSink {
  readonly sink: Sink;
  /** Whether this process does the storing. */
  readonly stored: boolean;
  readonly close: () => Promise<void>;
}

/** Where a replay stores: into the archive itself, or through the daemon that holds it. */
export async function openSink(
  dir: string,
  settings: HolderSettings,
  options: HolderOptions,
  tell: EventListener,
): Promise<OpenSink> {
  const { part, holder } = await holdOrReach(dir, settings, options);
  if (holder === null) {
    const sink = await (await import('./daemon-sink.js')).daemonSink(part, tell);
    return { sink, stored: false, close: () => Promise.resolve() };
  }
  await holder.archive.expire(Date.now());
  return { sink: new ArchiveSink(holder, tell), stored: true, close: () => holder.close() };
}
