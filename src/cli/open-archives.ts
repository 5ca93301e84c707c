// How a command that runs once gets at a data folder: by opening it, or through the daemon that holds it.
import type { ShardSet } from '../core/operation.js';
import { ArchiveSink, type EventListener } from '../service/archive-sink.js';
import { offlineNode, refuseNodeFolder } from '../cluster/folder.js';
import { partitionName } from '../cluster/partitions.js';
import { ArchiveService, type ServiceOptions, type ServiceSettings } from '../service/archive-service.js';
import { daemonHolding } from '../service/held-folder.js';
import type { Destination, Sink } from '../sensor/sink.js';

type Options = Pick<ServiceOptions, 'counters' | 'log' | 'readOnly'>;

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

export async function openArchives(
  dir: string,
  settings: ServiceSettings,
  options: Options,
): Promise<{ shards: ShardSet; close: () => Promise<void> }> {
  const services: ArchiveService[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(services.map((service) => service.close()));
  };
  const daemon = await daemonHolding(dir);
  if (daemon !== null) return { shards: await daemon.shards(), close };

  const { folders, missing } = archivesIn(dir);
  try {
    for (const folder of folders)
      services.push(await ArchiveService.open(dir, settings, { ...options, folder, create: false }));
  } catch (error) {
    await close();
    throw error;
  }
  return { shards: { members: services.map(({ shard }) => shard), missing }, close };
}

/** Where a replay stores. */
export async function openSink(
  dir: string,
  settings: ServiceSettings,
  options: Options,
  tell: EventListener,
): Promise<OpenSink> {
  refuseNodeFolder(dir);
  const daemon = await daemonHolding(dir);
  if (daemon !== null) {
    const sink = await (
      await import('../service/daemon-sink.js')
    ).daemonSink(daemon, dir, settings.policy.exclude, tell);
    return { sink, destination: 'daemon', close: () => Promise.resolve() };
  }
  const service = await ArchiveService.open(dir, settings, { ...options, create: true });
  await service.expire();
  return { sink: new ArchiveSink(service, tell), destination: 'archive', close: () => service.close() };
}
