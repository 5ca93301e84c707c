import { ThreadtapError } from '../../core/errors.js';
import type { QueryLimits } from '../limits.js';
import { Pacer } from '../../core/pacer.js';

/** The time and memory of one query. */
export class Budget extends Pacer {
  private deadline: number;
  private held = 0;
  /** What to do about a query that takes too long. */
  advice = 'narrow it, and see its plan with --explain';

  constructor(
    readonly limits: QueryLimits,
    readonly signal?: AbortSignal,
  ) {
    super();
    this.deadline = performance.now() + limits.maxQuerySeconds * 1000;
  }

  override async pause(): Promise<void> {
    await super.pause();
    this.signal?.throwIfAborted();
    if (performance.now() > this.deadline)
      throw new ThreadtapError(
        'LIMIT',
        `the query took more than ${this.limits.maxQuerySeconds} s (maxQuerySeconds); ${this.advice}`,
      );
  }

  /** A negative amount gives memory back. */
  hold(bytes: number): void {
    this.held += bytes;
    if (this.held > this.limits.maxQueryBytes)
      throw new ThreadtapError(
        'LIMIT',
        `the query needs more than ${this.limits.maxQueryBytes} bytes (maxQueryBytes) to sort or group; add a limit, or narrow it`,
      );
  }

  /** Passes batches on, and stops the clock while their reader has them. */
  async *timed<T>(batches: AsyncIterable<T>): AsyncGenerator<T> {
    for await (const batch of batches) {
      const handedOver = performance.now();
      yield batch;
      this.deadline += performance.now() - handedOver;
    }
  }
}
