import { streamSSE } from 'hono/streaming';
import { messageOf } from '../../core/errors.js';
import { BEHAVIORS } from '../../forum/observation.js';
import { followFeed } from '../../analysis/ask.js';
import { refuse } from '../refusal.js';
import { host, name, needsHost, parse, type Route, someOf } from './route.js';

/** Proxies close a connection that is silent for a minute. */
const HEARTBEAT_MS = 15_000;
const RECONNECT_MS = 2000;

/** Events and alerts as they happen, as server-sent events. */
export const streamRoute: Route = (app, context) => {
  let open = 0;
  app.get('/stream', async (c) => {
    const { behavior, ...filter } = parse(
      { host: host.optional(), board: name.optional(), behavior: someOf(BEHAVIORS).optional() },
      c.req.query(),
    );
    needsHost(filter);
    // Hono answers HEAD with the GET route, and nothing would ever read or close that stream.
    if (c.req.method === 'HEAD') return c.body(null, 200, { 'Content-Type': 'text/event-stream' });
    const shards = await context.shards();
    if (open >= context.limits.maxStreams)
      return refuse(c, 'BUSY', `${open} event streams are open, which is the limit`);
    c.header('X-Accel-Buffering', 'no');

    return streamSSE(c, async (stream) => {
      open += 1;
      const ending = new AbortController();
      const end = (): void => ending.abort();
      const signal = AbortSignal.any([ending.signal, c.req.raw.signal]);
      stream.onAbort(end);
      const membersOf = ({ members }: typeof shards): string =>
        members
          .map((shard) => shard.name)
          .sort()
          .join();
      async function beat(): Promise<void> {
        // The client comes back by itself, and then follows the shards that are there now.
        if (membersOf(await context.shards()) !== membersOf(shards)) end();
        else await stream.write(':\n\n');
      }
      const heartbeat = setInterval(() => void beat().catch(end), HEARTBEAT_MS);

      try {
        await stream.writeSSE({
          event: 'ready',
          data: JSON.stringify({ missing: shards.missing }),
          retry: RECONNECT_MS,
        });
        for await (const { type, ...item } of followFeed(shards, filter, signal)) {
          if (behavior && 'behavior' in item && !behavior.includes(item.behavior)) continue;
          await stream.writeSSE({ event: type, data: JSON.stringify(item) });
        }
      } catch (error) {
        if (!signal.aborted)
          await stream.writeSSE({ event: 'failure', data: JSON.stringify({ message: messageOf(error) }) });
      } finally {
        clearInterval(heartbeat);
        end();
        open -= 1;
      }
    });
  });
};
