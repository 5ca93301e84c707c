import type { ZodType } from 'zod';

/**
 * One thing that can be asked of an archive. It runs in the process that holds the archive, and is asked for directly,
 * through the daemon's socket or across the cluster, so its parameters and rows are plain JSON.
 * A long one yields to the event loop every few milliseconds: capture shares the thread.
 */
export interface Operation<Context, Params, Row> {
  /** `folder.name`, such as `archive.posts`. Each folder lists its own as `operations` in its `operations.ts`. */
  readonly name: string;
  readonly params: ZodType<Params>;
  run(context: Context, params: Params, signal: AbortSignal): AsyncIterable<Row> | Iterable<Row>;
}

/** One archive, wherever it is. */
export interface Shard {
  readonly name: string;
  /** For one partition of a cluster, the folder that it has within a node's, or a backup's. */
  readonly folder?: string;
  ask<Params, Row>(operation: Operation<never, Params, Row>, params: Params, signal?: AbortSignal): AsyncIterable<Row>;
}

/** Everything that can answer now: one shard on one machine, several in a cluster. A site lies whole in one shard. */
export interface ShardSet {
  readonly members: readonly Shard[];
  /** What should have answered and cannot, in words for a person. Callers pass it on. */
  readonly missing: readonly string[];
}

/** The rows of every shard, one shard after another. */
export async function* askAll<Params, Row>(
  shards: ShardSet,
  operation: Operation<never, Params, Row>,
  params: Params,
  signal?: AbortSignal,
): AsyncGenerator<Row> {
  for (const shard of shards.members) yield* shard.ask(operation, params, signal);
}

export async function collect<Row>(rows: AsyncIterable<Row>): Promise<Row[]> {
  const all: Row[] = [];
  for await (const row of rows) all.push(row);
  return all;
}

/** The shard that this process holds. */
export function localShard(name: string, context: object): Shard {
  return {
    name,
    async *ask(operation, params, signal = new AbortController().signal) {
      // An `ArchiveService` has what every folder's operations ask for.
      yield* operation.run(context as never, operation.params.parse(params), signal);
    },
  };
}
