import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { withRules } from '../../config/sites.js';
import { givenToken } from '../../server/token.js';
import { ThreadtapError } from '../../core/errors.js';
import { Lifetime } from '../../daemon/lifetime.js';
import { serveArchives, serveMetricsAlone } from '../../daemon/serve.js';
import { ArchiveManager } from '../../service/archive-manager.js';
import { LiveSensor } from '../../daemon/live-sensor.js';
import { ArchiveSink } from '../../service/archive-sink.js';
import { refuseNodeFolder } from '../../cluster/folder.js';
import { ProcessMetrics } from '../../daemon/process-metrics.js';
import { REPLAY_OPERATIONS } from '../../service/operations.js';
import type { Sink } from '../../sensor/sink.js';
import { archiveFlags } from '../archives.js';
import { daemonLog } from '../daemon-log.js';
import { eventPrinter } from '../events.js';
import { examples, repeated } from '../flags.js';
import {
  dataFolder,
  natsFlag,
  publishes,
  requireSites,
  sensorFlags,
  serverFlags,
  type SettingFlags,
  settingsFrom,
} from '../settings.js';
import { summary } from '../summary.js';
import { tell } from '../terminal.js';

type Flags = SettingFlags & { json?: boolean };
type OpenSink = (metrics: ProcessMetrics, watch: LiveSensor) => Promise<Sink>;

/** Refuses wrong usage now, and opens the archive later: only once the interfaces have proved usable. */
function storing(life: Lifetime, json: boolean): OpenSink {
  const dir = dataFolder(life.settings);
  const token = givenToken(life.settings);
  refuseNodeFolder(dir);
  return async (metrics, watch) => {
    const archiveManager = new ArchiveManager(life, dir, metrics);
    const service = await archiveManager.open(undefined, true);
    const shards = { members: [service.shard], missing: [] };
    await serveArchives(life, {
      archiveManager,
      metrics,
      token,
      shards: async () => shards,
      sensor: watch,
      self: service.shard,
      selfOperations: REPLAY_OPERATIONS,
    });
    return new ArchiveSink(service, eventPrinter(metrics, json));
  };
}

function publishing(life: Lifetime): OpenSink {
  const { nats: cluster, interfaces } = life.settings;
  const stateHome = process.env.XDG_STATE_HOME || join(homedir(), '.local/state');
  const spool = cluster.spool ?? join(stateHome, 'threadtap', `spool-${cluster.name}-${interfaces.join('-')}`);
  return async (metrics, watch) => {
    const { Publisher } = await import('../../cluster/publisher.js');
    const sensor = `${hostname()} ${spool}`;
    const publisher = new Publisher({
      cluster,
      sensor,
      spool,
      limits: () => life.current.limits,
      exclusions: () => life.current.policy.exclude,
      problems: () => watch.verdict.problems,
      counters: metrics.own,
      log: life.log,
    });
    life.onClose(() => publisher.close());
    await publisher.start();
    await serveMetricsAlone(life, metrics, { sensor: watch });
    return publisher;
  };
}

async function run(life: Lifetime, flags: Flags): Promise<void> {
  const { settings, log } = life;
  if (settings.interfaces.length === 0)
    throw new ThreadtapError('USAGE', 'name what to watch: --interface NAME, or "interfaces" in the config file');
  requireSites(settings);
  const destination = publishes(flags, settings) ? 'cluster' : 'archive';
  const openSink = destination === 'cluster' ? publishing(life) : storing(life, flags.json ?? false);

  const metrics = new ProcessMetrics();
  const watch = new LiveSensor(life, metrics, await withRules(settings), {
    config: flags.site ? null : (flags.config ?? null),
    data: destination === 'cluster' ? null : settings.data,
  });
  const capture = await watch.open();
  const { chosen } = await watch.run(capture, await openSink(metrics, watch));

  const text = summary({ metrics, seconds: process.uptime(), destination, verdict: watch.verdict, chosen });
  if (process.stderr.isTTY) tell(text);
  else
    log.info(
      { packets: metrics.get('capture_packets'), events: metrics.events, summary: text },
      'the capture has ended',
    );
}

export function define(command: Command): void {
  command
    .option(
      '-i, --interface <name>',
      'a network interface to watch; repeats, as a tap has one for each direction',
      repeated,
    )
    .option('--filter <bpf>', 'capture only what this tcpdump filter passes (default: everything)');
  natsFlag(serverFlags(archiveFlags(sensorFlags(command))), 'publish to this broker, in place of storing')
    .option(
      '--spool <dir>',
      'with --nats, where observations wait while the broker is away (default: under ~/.local/state)',
    )
    .addHelpText(
      'after',
      `${examples(
        'threadtap run --interface eth1 --site forum.example --data ./data',
        "threadtap run -i lo --filter 'tcp port 9000' --site forum.example=smf --data ./data",
        'threadtap run --config /etc/threadtap/threadtap.yaml',
      )}\n\nSIGHUP reloads the config and the rules. SIGTERM stores what has been captured, and exits.`,
    )
    .action((flags: Flags) =>
      Lifetime.live(
        () => settingsFrom(flags),
        daemonLog(),
        (life) => run(life, flags),
      ),
    );
}
