import type { Exclusion } from '../archive/exclusions.js';
import { collect, type Shard } from '../core/operation.js';
import type { EventListener } from './archive-sink.js';
import { deliver, readReaderKey } from './operations.js';
import type { Sink } from '../sensor/sink.js';

/** Stores through the daemon that holds the archive in `folder`. The replay's own exclusions go along. */
export async function daemonSink(
  daemon: Shard,
  folder: string,
  exclude: readonly Exclusion[],
  tell: EventListener,
): Promise<Sink> {
  const [key] = await collect(daemon.ask(readReaderKey, null));
  return {
    readerKey: Buffer.from(key!, 'hex'),
    folder,
    async accept(delivery) {
      for await (const events of daemon.ask(deliver, { ...delivery, exclude })) await tell(events);
    },
    flush: () => Promise.resolve(),
  };
}
