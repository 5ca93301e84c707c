// A daemon's ways in, each open for the rest of its life.
import { join } from 'node:path';
import { messageOf } from '../core/errors.js';
import { SOCKET_NAME } from '../service/held-folder.js';
import type { ProcessMetrics } from './process-metrics.js';
import { ARCHIVE_OPERATIONS } from '../service/operations.js';
import { rpcHandler, type RpcService } from '../service/rpc.js';
import { listenAtSocket } from '../service/socket.js';
import type { Probes } from '../server/health.js';
import type { ListenAddress } from '../core/addresses.js';
import { startProbeServer } from '../server/probes.js';
import { startServer } from '../server/server.js';
import type { Lifetime } from './lifetime.js';
import type { Vitals } from './metrics.js';
import { createProbes } from './probes.js';
import type { ArchiveManager } from '../service/archive-manager.js';

type Sensing = Partial<Pick<Vitals, 'links' | 'problem'>>;

function probesOf(life: Lifetime, metrics: ProcessMetrics, vitals: Partial<Vitals>): Probes {
  const settingsAreCurrent = (): boolean => life.settingsAreCurrent;
  return createProbes({
    metrics,
    settingsAreCurrent,
    links: () => null,
    problem: () => null,
    archiveBytes: null,
    ...vitals,
  });
}

async function serveProbes(life: Lifetime, listen: ListenAddress, probes: Probes): Promise<void> {
  const server = await startProbeServer({ listen, probes });
  life.onClose(() => server.close());
  life.log.info({ url: `${server.url}metrics` }, 'serving metrics');
}

/** For a sensor that holds no archive. */
export function serveMetricsAlone(life: Lifetime, metrics: ProcessMetrics, sensing: Sensing): Promise<void> {
  return serveProbes(life, life.settings.metricsListen ?? life.settings.listen, probesOf(life, metrics, sensing));
}

export interface Serving extends Omit<RpcService, 'shardOperations'>, Sensing {
  readonly archiveManager: ArchiveManager;
  readonly metrics: ProcessMetrics;
  readonly token: string | null;
}

/** Other commands at the socket, and people and Prometheus over HTTP. */
export async function serveArchives(life: Lifetime, serving: Serving): Promise<void> {
  const { log, settings } = life;
  const { archiveManager, metrics, token, shards, part, self, selfOperations, ...sensing } = serving;
  try {
    const answer = rpcHandler({ shards, part, self, selfOperations, shardOperations: ARCHIVE_OPERATIONS });
    life.onClose(await listenAtSocket(join(archiveManager.dir, SOCKET_NAME), answer));
  } catch (error) {
    log.warn(
      { cause: messageOf(error) },
      'the data folder takes no socket, so other commands must wait for this one to end',
    );
  }
  const probes = probesOf(life, metrics, { ...sensing, archiveBytes: () => archiveManager.bytes() });
  if (settings.metricsListen !== null) await serveProbes(life, settings.metricsListen, probes);
  const server = await startServer({ ...settings, token, probes, shards, log });
  life.onClose(() => server.close());
  log.info({ url: server.url }, 'serving the dashboard');
}
