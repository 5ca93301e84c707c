import type { Command } from 'commander';
import { givenToken } from '../../server/token.js';
import { Lifetime } from '../../daemon/lifetime.js';
import { identify, type NodeFlags } from '../../cluster/node/identity.js';
import { ArchiveNode } from '../../cluster/node/node.js';
import { serveArchives } from '../../daemon/serve.js';
import { ArchiveManager } from '../../service/archive-manager.js';
import { ProcessMetrics } from '../../daemon/process-metrics.js';
import { archiveFlags } from '../archives.js';
import { nodeName, partitionsFlag, requireBroker } from '../cluster-flags.js';
import { daemonLog } from '../daemon-log.js';
import { eventPrinter } from '../events.js';
import { examples } from '../flags.js';
import { dataFolder, natsFlag, serverFlags, type SettingFlags, settingsFrom } from '../settings.js';

type Flags = SettingFlags & NodeFlags & { json?: boolean };

async function archive(life: Lifetime, flags: Flags): Promise<void> {
  const { settings } = life;
  const { untilIdle = false, json = false } = flags;
  requireBroker(settings);
  const token = untilIdle ? null : givenToken(settings);
  const metrics = new ProcessMetrics();
  const archiveManager = new ArchiveManager(life, dataFolder(settings), metrics);
  const identity = await identify(archiveManager.dir, settings.nats, flags);
  const node = await ArchiveNode.start(life, {
    ...identity,
    archiveManager,
    metrics,
    untilIdle,
    tell: eventPrinter(metrics, json),
  });
  if (!untilIdle) {
    await serveArchives(life, {
      archiveManager,
      metrics,
      token,
      shards: () => node.shards(),
      shard: (name) => node.shard(name),
      problem: () => node.problem,
      // While the broker is away every sensor is silent, and that is no fault of theirs.
      remoteProblems: () => (node.problem === null ? node.sensors.problems() : []),
      self: null,
      selfOperations: [],
    });
  }
  await Promise.race([life.stopped, node.failed, ...(untilIdle ? [node.drained()] : [])]);
  const messages = metrics.get('bad_stream_message');
  if (messages > 0) life.log.warn({ messages }, 'messages that were no batches of observations have been dropped');
  life.log.info({ observations: metrics.get('consumed_observations'), events: metrics.events }, 'stored');
}

export function define(command: Command): void {
  serverFlags(archiveFlags(natsFlag(command, 'the broker that the sensors publish to')))
    .option(
      '--node <name>',
      "this node's name in the cluster, which its folder keeps (default: after the machine)",
      nodeName,
    )
    .option(
      '--partitions <list>',
      'claim these if they are free, such as 0-7,12, or none (default: at the first start, all that are free)',
      partitionsFlag,
    )
    .option('--until-idle', 'end once the stream is drained, and serve nothing')
    .option('--json', 'print every event as a line of JSON')
    .addHelpText(
      'after',
      examples(
        'threadtap archive --nats nats://127.0.0.1:4222 --data ./node --until-idle',
        'threadtap archive --config /etc/threadtap/cluster.yaml --node east --partitions 0-7',
      ),
    )
    .action((flags: Flags) =>
      Lifetime.live(
        () => settingsFrom(flags),
        daemonLog(),
        (life) => archive(life, flags),
      ),
    );
}
