// An operation as it travels between processes, whatever carries it.
import { type ErrorCode, messageOf, ThreadtapError } from '../core/errors.js';
import { collect, type Operation, type Shard, type ShardSet } from '../core/operation.js';

export interface RpcRequest {
  /** An operation's name. */
  readonly name: string;
  readonly params?: unknown;
  /** The shard that it is for. Without one, it is for the process itself. */
  readonly shard?: string;
}

/** Rows, and then exactly one of the other two, so that an answer cut short is never taken for a whole one. */
export type RpcResponse = { row: unknown } | { done: true } | { error: { code: ErrorCode; message: string } };

export type RpcHandler = (request: RpcRequest, signal: AbortSignal) => AsyncIterable<RpcResponse>;
export type Transport = (request: RpcRequest, signal?: AbortSignal) => AsyncIterable<RpcResponse>;
export type AnyOperation = Operation<never, unknown, unknown>;

/** What a process lets others ask. */
export interface RpcService {
  readonly shards: () => Promise<ShardSet>;
  /** Finds one shard without listing them all. */
  readonly shard?: (name: string) => Promise<Shard | undefined>;
  readonly shardOperations: readonly AnyOperation[];
  readonly self: Shard | null;
  readonly selfOperations: readonly AnyOperation[];
}

const LIST_SHARDS = 'service.shards';

interface Listing {
  readonly members: readonly Omit<Shard, 'ask'>[];
  readonly missing: readonly string[];
}

async function shardOf({ shard, shards }: RpcService, wanted: string): Promise<Shard | undefined> {
  return shard ? shard(wanted) : (await shards()).members.find(({ name }) => name === wanted);
}

async function* rowsFor(service: RpcService, request: RpcRequest, signal: AbortSignal): AsyncGenerator {
  if (request.name === LIST_SHARDS) {
    const { members, missing } = await service.shards();
    yield { members: members.map(({ name, folder }) => ({ name, folder })), missing } satisfies Listing;
    return;
  }
  const forShard = request.shard !== undefined;
  const shard = forShard ? await shardOf(service, request.shard) : service.self;
  const operation = (forShard ? service.shardOperations : service.selfOperations).find(
    ({ name }) => name === request.name,
  );
  if (forShard && !shard)
    throw new ThreadtapError('NETWORK', `${request.shard} has just gone away or moved; ask again`);
  if (!shard || !operation) {
    throw new ThreadtapError(
      'NOT_FOUND',
      `the running threadtap does not know "${request.name}": restart it with this version`,
    );
  }
  yield* shard.ask(operation, request.params, signal);
}

export function rpcHandler(service: RpcService): RpcHandler {
  return async function* (request, signal) {
    try {
      for await (const row of rowsFor(service, request, signal)) yield { row };
      yield { done: true };
    } catch (error) {
      yield { error: { code: error instanceof ThreadtapError ? error.code : 'NETWORK', message: messageOf(error) } };
    }
  };
}

/** The client of another process's `RpcService`. Its own `ask` reaches that service's `self`. */
export class Remote implements Shard {
  constructor(
    /** Names the process in error messages. */
    readonly name: string,
    private readonly transport: Transport,
  ) {}

  ask<Params, Row>({ name }: Operation<never, Params, Row>, params: Params, signal?: AbortSignal): AsyncIterable<Row> {
    return this.rows({ name, params }, signal);
  }

  async shards(): Promise<ShardSet> {
    const [listing] = await collect(this.rows<Listing>({ name: LIST_SHARDS }));
    return { members: listing!.members.map((shard) => this.shard(shard)), missing: listing!.missing };
  }

  shard(shard: Omit<Shard, 'ask'>): Shard {
    return { ...shard, ask: ({ name }, params, signal) => this.rows({ name, params, shard: shard.name }, signal) };
  }

  private async *rows<Row>(request: RpcRequest, signal?: AbortSignal): AsyncGenerator<Row> {
    for await (const answer of this.transport(request, signal)) {
      if ('done' in answer) return;
      if ('error' in answer) throw new ThreadtapError(answer.error.code, answer.error.message);
      yield answer.row as Row;
    }
    throw new ThreadtapError('NETWORK', `${this.name} does not answer`);
  }
}

export async function* asLines(values: AsyncIterable<unknown>): AsyncGenerator<string> {
  for await (const value of values) yield `${JSON.stringify(value)}\n`;
}

/** Not readline, which in newer Nodes also breaks lines at U+2028: JSON leaves that as it is. */
export async function* fromLines<Value>(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Value, undefined> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) yield JSON.parse(line) as Value;
  }
}
