// Starts the control socket and the HTTP listeners.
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
import { folderToken, signInLink } from '../server/token.js';
import type { Lifetime } from './lifetime.js';
import type { Vitals } from './metrics.js';
import { createProbes } from './probes.js';
import type { ArchiveManager } from '../service/archive-manager.js';

type Sensing = Partial<Pick<Vitals, 'sensor' | 'problem' | 'remoteProblems'>>;

function probesOf(life: Lifetime, metrics: ProcessMetrics, vitals: Partial<Vitals>): Probes {
  return createProbes({
    metrics,
    reloadError: () => life.reloadError,
    sensor: null,
    problem: () => null,
    remoteProblems: () => [],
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
  /** Null takes the data folder's own. */
  readonly token: string | null;
}

/** Serves other commands at the control socket, and people and Prometheus over HTTP. */
export async function serveArchives(life: Lifetime, serving: Serving): Promise<void> {
  const { log, settings } = life;
  const { archiveManager, metrics, token: given, shards, shard, self, selfOperations, ...sensing } = serving;
  const { dir } = archiveManager;
  const token = given ?? folderToken(dir);
  try {
    const answer = rpcHandler({ shards, shard, self, selfOperations, shardOperations: ARCHIVE_OPERATIONS });
    life.onClose(await listenAtSocket(join(dir, SOCKET_NAME), answer));
  } catch (error) {
    log.warn(
      { cause: messageOf(error) },
      `cannot create the control socket in ${dir}, so other commands must wait for this one to end`,
    );
  }
  const probes = probesOf(life, metrics, { ...sensing, archiveBytes: () => archiveManager.bytes() });
  if (settings.metricsListen !== null) await serveProbes(life, settings.metricsListen, probes);
  const server = await startServer({
    ...settings,
    token,
    sessionFile: join(dir, 'sessions.json'),
    probes,
    shards,
    log,
  });
  life.onClose(() => server.close());
  // Anything but a terminal may be collected as a log, where no token belongs.
  const terminal = [process.stderr, process.stdout].find(({ isTTY }) => isTTY);
  const { host, port } = new URL(server.url);
  const origin = settings.tokenFile === null ? `--data ${dir}` : `--token-file ${settings.tokenFile}`;
  const signIn = `threadtap link ${origin} --listen ${port === '' ? `${host}:80` : host}`;
  log.info({ url: server.url, ...(!terminal && { signIn }) }, 'serving the dashboard');
  terminal?.write(`\nOpen this link to sign in:\n\n    ${signInLink(server.url, token)}\n\n`);
}
