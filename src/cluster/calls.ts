// RPC from node to node, by plain request and reply: no answer is kept in a stream.
// The asker pulls the answer piece by piece, so a slow reader never makes the other node hold more than one piece.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { headers, type Msg } from '@nats-io/transport-node';
import { ThreadtapError } from '../core/errors.js';
import {
  type RpcResponse,
  type RpcHandler,
  asLines,
  fromLines,
  type RpcRequest,
  type Transport,
} from '../service/rpc.js';
import type { Broker } from './broker.js';

/** A pull that finds nothing to send is answered empty after this long, which shows that the node is alive. */
const PULL_WAIT_MS = 2000;
const PULL_TIMEOUT_MS = 30_000;
const FIRST_PULL_TIMEOUT_MS = 8000;
/** An answer that nobody has pulled for this long is dropped. */
const ABANDONED_MS = 300_000;
const PIECE_BYTES = 2 ** 19;
const MOST_CALLS = 1024;
const LAST_PIECE = 'Threadtap-Last';

interface Pull {
  readonly call: string;
  /** Only in the first. */
  readonly request?: RpcRequest;
  readonly cancel?: true;
}

class Call {
  private readonly aborter = new AbortController();
  private readonly bytes: Readable;
  private complete = false;
  readonly timer: NodeJS.Timeout;

  constructor(answer: RpcHandler, request: RpcRequest, abandoned: () => void) {
    const lines = asLines(answer(request, this.aborter.signal));
    const noteEnd = (): boolean => (this.complete = true);
    this.bytes = Readable.from(
      (async function* (): AsyncGenerator<string> {
        yield* lines;
        noteEnd();
      })(),
      { objectMode: false, highWaterMark: PIECE_BYTES },
    );
    // The asker sees an answer that is cut short.
    this.bytes.on('error', noteEnd);
    this.timer = setTimeout(abandoned, ABANDONED_MS).unref();
  }

  async piece(maxBytes: number): Promise<{ data: Buffer; last: boolean }> {
    const { bytes } = this;
    this.timer.refresh();
    if (bytes.readableLength === 0 && !this.complete) {
      await once(bytes, 'readable', { signal: AbortSignal.timeout(PULL_WAIT_MS) }).catch(() => undefined);
    }
    await new Promise(setImmediate); // rows that are ready go in one piece
    const data = (bytes.read(Math.min(bytes.readableLength, maxBytes)) as Buffer | null) ?? Buffer.alloc(0);
    return { data, last: bytes.errored !== null || (this.complete && bytes.readableLength === 0) };
  }

  end(): void {
    clearTimeout(this.timer);
    this.aborter.abort();
    this.bytes.destroy();
  }
}

/** Serves calls on the node's subject. Gives a function that stops serving. */
export function answerCalls(broker: Broker, node: string, answer: RpcHandler): () => void {
  const calls = new Map<string, Call>();
  const end = (id: string): void => {
    calls.get(id)?.end();
    calls.delete(id);
  };

  async function serve(message: Msg): Promise<void> {
    const { call: id, request, cancel } = message.json<Pull>();
    if (cancel) return end(id);
    if (request !== undefined && calls.size < MOST_CALLS) calls.set(id, new Call(answer, request, () => end(id)));
    const { data, last } = (await calls.get(id)?.piece(Math.min(PIECE_BYTES, broker.payloadBytes))) ?? { last: true };
    const head = headers();
    head.set(LAST_PIECE, String(last));
    if (last) end(id);
    message.respond(data, { headers: head });
  }

  const subscription = broker.connection.subscribe(broker.nodeSubject(node), {
    // A message that is no pull has nobody waiting for its answer.
    callback: (_error, message) => void serve(message).catch(() => undefined),
  });
  return () => {
    subscription.unsubscribe();
    for (const id of calls.keys()) end(id);
  };
}

/** The answer simply ends if the node or the broker goes away. */
export function callNode(broker: Broker, node: string): Transport {
  const { connection } = broker;
  const subject = broker.nodeSubject(node);

  async function* pieces(request: RpcRequest, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    const call = randomUUID();
    const first = Buffer.from(JSON.stringify({ call, request } satisfies Pull));
    if (first.length > broker.payloadBytes)
      throw new ThreadtapError('LIMIT', "the request is larger than the broker's payload limit");
    let last = false;
    try {
      for (let pull = first, timeout = FIRST_PULL_TIMEOUT_MS; !last; timeout = PULL_TIMEOUT_MS) {
        const reply = await connection.request(subject, pull, { timeout }).catch(() => null);
        signal?.throwIfAborted();
        if (reply === null) return;
        last = reply.headers?.get(LAST_PIECE) === 'true';
        pull = Buffer.from(JSON.stringify({ call } satisfies Pull));
        yield reply.data;
      }
    } finally {
      if (!last && !connection.isClosed())
        connection.publish(subject, JSON.stringify({ call, cancel: true } satisfies Pull));
    }
  }
  return (request, signal) => fromLines<RpcResponse>(pieces(request, signal));
}
