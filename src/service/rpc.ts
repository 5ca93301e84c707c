// An operation as it travels between processes, whatever carries it.
import { type ErrorCode, messageOf, ThreadtapError } from '../core/errors.js';
import { collect, type Operation, type Shard, type ShardSet } from '../core/operation.js';

export interface RpcRequest {
  /** An operation's name. */
  readonly name: string;
  readonly params?: unknown;
  /** Which of the parts that the process reaches. Without it, the question is for the process itself. */
  readonly part?: string;
}

/** Rows, and then exactly one of the other two, so that an answer cut short is never taken for a whole one. */
export type RpcResponse = { row: unknown } | { done: true } | { error: { code: ErrorCode; message: string } };

export type RpcHandler = (question: RpcRequest, signal: AbortSignal) => AsyncIterable<RpcResponse>;
export type Transport = (question: RpcRequest, signal?: AbortSignal) => AsyncIterable<RpcResponse>;
export type AnyOperation = Operation<never, unknown, unknown>;

/** What a process lets others ask. */
export interface RpcService {
  readonly shards: () => Promise<ShardSet>;
  /** A quicker way to one part than through `reach`. */
  readonly part?: (name: string) => Promise<Shard | undefined>;
  readonly shardOperations: readonly AnyOperation[];
  readonly self: Shard | null;
  readonly selfOperations: readonly AnyOperation[];
}

const LIST_SHARDS = 'service.parts';

interface Listing {
  readonly parts: readonly Omit<Shard, 'ask'>[];
  readonly missing: readonly string[];
}

async function partOf({ part, shards }: RpcService, wanted: string): Promise<Shard | undefined> {
  return part ? part(wanted) : (await shards()).members.find(({ name }) => name === wanted);
}

async function* rowsFor(service: RpcService, question: RpcRequest, signal: AbortSignal): AsyncGenerator {
  if (question.name === LIST_SHARDS) {
    const { members: parts, missing } = await service.shards();
    yield { parts: parts.map(({ name, folder }) => ({ name, folder })), missing } satisfies Listing;
    return;
  }
  const forPart = question.part !== undefined;
  const part = forPart ? await partOf(service, question.part) : service.self;
  const operation = (forPart ? service.shardOperations : service.selfOperations).find(
    ({ name }) => name === question.name,
  );
  if (forPart && !part) throw new ThreadtapError('NETWORK', `${question.part} has just gone away or moved; ask again`);
  if (!part || !operation) {
    throw new ThreadtapError(
      'NOT_FOUND',
      `the running threadtap does not know "${question.name}": restart it with this version`,
    );
  }
  yield* part.ask(operation, question.params, signal);
}

export function rpcHandler(service: RpcService): RpcHandler {
  return async function* (question, signal) {
    try {
      for await (const row of rowsFor(service, question, signal)) yield { row };
      yield { done: true };
    } catch (error) {
      yield { error: { code: error instanceof ThreadtapError ? error.code : 'NETWORK', message: messageOf(error) } };
    }
  };
}

/** Another process, as the asker sees it. Asked itself, it is the `self` of its service. */
export class Remote implements Shard {
  constructor(
    /** Who it is, for a sentence. */
    readonly name: string,
    private readonly transport: Transport,
  ) {}

  ask<Params, Row>({ name }: Operation<never, Params, Row>, params: Params, signal?: AbortSignal): AsyncIterable<Row> {
    return this.rows({ name, params }, signal);
  }

  async shards(): Promise<ShardSet> {
    const [listing] = await collect(this.rows<Listing>({ name: LIST_SHARDS }));
    return { members: listing!.parts.map((part) => this.part(part)), missing: listing!.missing };
  }

  part(part: Omit<Shard, 'ask'>): Shard {
    return { ...part, ask: ({ name }, params, signal) => this.rows({ name, params, part: part.name }, signal) };
  }

  private async *rows<Row>(question: RpcRequest, signal?: AbortSignal): AsyncGenerator<Row> {
    for await (const answer of this.transport(question, signal)) {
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
