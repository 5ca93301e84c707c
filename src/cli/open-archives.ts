// How a command that runs once gets at a data folder: by opening it, or through the daemon that holds it.
import type { Reach } from '../core/operation.js';
import { ArchiveSink, type EventListener } from '../service/archive-sink.js';
import { offlineNode, refuseNodeFolder } from '../cluster/folder.js';
import { partitionName } from '../cluster/partitions.js';
import { Holder, type HolderOptions, type HolderSettings } from '../service/archive-service.js';
import { daemonHolding } from '../service/held-folder.js';
import type { Destination, Sink } from '../sensor/sink.js';

type Options = Pick<HolderOptions, 'tally' | 'log'>;

export interface OpenSink {
  readonly sink: Sink;
  readonly destination: Destination;
  readonly close: () => Promise<void>;
}

/** The archives in a data folder: itself, or the partitions of a node. */
export function archivesIn(dir: string): { folders: (string | undefined)[]; missing: string[] } {
  const node = offlineNode(dir);
  return { folders: node?.stored.map(partitionName) ?? [undefined], missing: node?.missing ?? [] };
}

export async function reachArchives(
  dir: string,
  settings: HolderSettings,
  options: Options,
): Promise<{ reach: Reach; close: () => Promise<void> }> {
  const holders: Holder[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(holders.map((holder) => holder.close()));
  };
  const daemon = await daemonHolding(dir);
  if (daemon !== null) return { reach: await daemon.reach(), close };

  const { folders, missing } = archivesIn(dir);
  try {
    for (const folder of folders) holders.push(await Holder.open(dir, settings, { ...options, folder, create: false }));
  } catch (error) {
    await close();
    throw error;
  }
  return { reach: { parts: holders.map(({ part }) => part), missing }, close };
}

/** Where a replay stores. */
export async function openSink(
  dir: string,
  settings: HolderSettings,
  options: Options,
  tell: EventListener,
): Promise<OpenSink> {
  refuseNodeFolder(dir);
  const daemon = await daemonHolding(dir);
  if (daemon !== null) {
    const sink = await (await import('../service/daemon-sink.js')).daemonSink(daemon, tell);
    return { sink, destination: 'daemon', close: () => Promise.resolve() };
  }
  const holder = await Holder.open(dir, settings, { ...options, create: true });
  await holder.archive.expire(Date.now());
  return { sink: new ArchiveSink(holder, tell), destination: 'archive', close: () => holder.close() };
}
