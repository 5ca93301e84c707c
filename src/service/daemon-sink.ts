import { collect, type Shard } from '../core/operation.js';
import type { EventListener } from './archive-sink.js';
import { deliver, readReaderKey } from './operations.js';
import type { Sink } from '../sensor/sink.js';

/** Stores through the daemon that holds the archive. */
export async function daemonSink(daemon: Shard, tell: EventListener): Promise<Sink> {
  const [key] = await collect(daemon.ask(readReaderKey, null));
  return {
    readerKey: Buffer.from(key!, 'hex'),
    async accept(delivery) {
      for await (const events of daemon.ask(deliver, delivery)) await tell(events);
    },
    flush: () => Promise.resolve(),
  };
}
