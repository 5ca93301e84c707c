import type { Command } from 'commander';
import { ThreadtapError } from '../../core/errors.js';
import { collect } from '../../core/operation.js';
import { take } from '../../cluster/node/operations.js';
import { type PartitionState, remoteNode, remotePeer, survey } from '../../cluster/node/survey.js';
import { Broker, brokerFailure } from '../../cluster/broker.js';
import { Owners } from '../../cluster/owners.js';
import { readSites } from '../../archive/operations.js';
import { nodeName, partitionsFlag, requireBroker } from '../cluster-flags.js';
import { examples } from '../flags.js';
import { natsFlag, type SettingFlags, settingsFrom } from '../settings.js';
import { jsonLine, print, printable, tell } from '../terminal.js';

const SITES_SHOWN = 3;

async function withCluster(
  flags: SettingFlags,
  work: (broker: Broker, states: PartitionState[]) => Promise<void>,
): Promise<void> {
  const settings = await settingsFrom(flags);
  requireBroker(settings);
  const broker = await Broker.connect(settings.nats, { create: false });
  try {
    const owners = await (await Owners.open(broker)).all();
    await work(broker, await survey(owners, (node) => remotePeer(broker, node)));
  } catch (error) {
    brokerFailure(error);
  } finally {
    await broker.close();
  }
}

async function list(broker: Broker, states: readonly PartitionState[], json: boolean): Promise<void> {
  const stream = await broker.manager.streams.info(broker.stream, { subjects_filter: broker.observationSubject('*') });
  const width = Math.max(4, ...states.map(({ node }) => node?.length ?? 0));
  const line = (...[partition, node, state, waiting, posts, sites]: (string | number)[]): string =>
    `${String(partition).padStart(9)}  ${String(node).padEnd(width)}  ${String(state).padEnd(11)}  ${String(waiting).padStart(7)}  ${String(posts).padStart(9)}  ${sites}`.trimEnd();
  if (!json) await print(`${line('partition', 'node', 'state', 'waiting', 'posts', 'sites')}\n`);
  for (const { partition, node, state, shard } of states) {
    const waiting = stream.state.subjects?.[broker.observationSubject(partition)] ?? 0;
    const held = shard === null ? [] : await collect(shard.ask(readSites, {}));
    const posts = state === 'served' ? held.reduce((sum, site) => sum + site.posts, 0) : null;
    const sites = held.map(({ host }) => host);
    const some =
      sites.slice(0, SITES_SHOWN).join(', ') +
      (sites.length > SITES_SHOWN ? ` and ${sites.length - SITES_SHOWN} more` : '');
    await print(
      json
        ? jsonLine({ partition, node, state, waiting, posts, sites })
        : `${printable(line(partition, node ?? '-', state, waiting, posts ?? '-', some))}\n`,
    );
  }
}

async function move(
  broker: Broker,
  { partition, node, state }: PartitionState,
  to: string,
  withoutData: boolean,
): Promise<void> {
  if (node === to) return tell(`Partition ${partition} is on ${to} already.`);
  if (withoutData && (state === 'served' || state === 'moving')) {
    throw new ThreadtapError(
      'USAGE',
      `node ${node} is running, so partition ${partition} can move with its data: leave out --without-data`,
    );
  }
  if (!withoutData && state === 'unreachable') {
    throw new ThreadtapError(
      'NETWORK',
      `node ${node} has partition ${partition} and does not answer: start it or, if it is lost for good, add --without-data`,
    );
  }
  await collect(remoteNode(broker, to).ask(take, { partition, withoutData }));
  tell(`Partition ${partition} is now on ${to}.`);
}

const clusterFlags = (command: Command): Command =>
  natsFlag(command, "the cluster's broker").option('-c, --config <file>', 'a config file that names the broker');

export function define(command: Command): void {
  command.addHelpText(
    'after',
    examples(
      'threadtap partitions --nats nats://127.0.0.1:4222',
      'threadtap partitions move 12-15 --to north --config /etc/threadtap/cluster.yaml',
    ),
  );
  clusterFlags(command.command('list', { isDefault: true }))
    .description('print each partition with its node, its sites, and the messages that wait for it')
    .option('--json', 'print one JSON object for each')
    .action((flags: SettingFlags & { json?: boolean }) =>
      withCluster(flags, (broker, states) => list(broker, states, flags.json ?? false)),
    );
  clusterFlags(command.command('move'))
    .description('copy partitions to a running node, which then stores them')
    .argument('<list>', 'such as 7 or 12-15', partitionsFlag)
    .requiredOption('--to <node>', 'the node that takes them', nodeName)
    .option('--without-data', "their node is lost: start from a backup in the new node's folder, or from nothing")
    .action((partitions: number[], flags: SettingFlags & { to: string; withoutData?: boolean }) =>
      withCluster(flags, async (broker, states) => {
        if (partitions.some((partition) => partition >= states.length))
          throw new ThreadtapError('USAGE', `the partitions are 0 to ${states.length - 1}`);
        for (const partition of partitions)
          await move(broker, states[partition]!, flags.to, flags.withoutData ?? false);
      }),
    );
}
