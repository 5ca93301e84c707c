import { Broker } from '#src/cluster/broker.js';
import { DEFAULT_CLUSTER } from '#src/cluster/settings.js';
import { jsonLines, scratch, threadtap } from '../support/cli.js';
import { startDaemon, until } from '../support/daemon.js';

export const partitions = (flags: string[]) => jsonLines(threadtap('partitions', ...flags, '--json').stdout);

export async function connected(t, url: string) {
  const broker = await Broker.connect({ ...DEFAULT_CLUSTER, partitions: 4, servers: url.split(',') });
  t.after(() => broker.close());
  return broker;
}

export const drained = (broker: Broker) =>
  until(
    'the stream to drain',
    async () => (await broker.manager.streams.info(broker.stream).catch(() => null))?.state.messages === 0,
  );

export async function startNode(t, flags: string[], name: string, owned: string, data = scratch()) {
  return {
    data,
    ...(await startDaemon(t, ['archive', ...flags, '--data', data, '--node', name, '--partitions', owned, '--json'])),
  };
}
