// An operation as it travels between processes, whatever carries it.
import { type ErrorCode, messageOf, ThreadtapError } from '../core/errors.js';
import type { Operation, Part } from '../core/operation.js';

export interface Question {
  readonly name: string;
  readonly params: unknown;
}

/** Rows, and then exactly one of the other two, so that an answer cut short is never taken for a whole one. */
export type Answer = { row: unknown } | { done: true } | { error: { code: ErrorCode; message: string } };

export type Answerer = (question: Question, signal: AbortSignal) => AsyncIterable<Answer>;

export type AnyOperation = Operation<never, unknown, unknown>;

/** Answers questions for `part`, with these operations and no others. */
export function answerer(part: Part, operations: readonly AnyOperation[]): Answerer {
  return async function* ({ name, params }, signal) {
    try {
      const operation = operations.find((known) => known.name === name);
      if (operation === undefined) {
        throw new ThreadtapError(
          'NOT_FOUND',
          `${part.name} is held by a threadtap that does not know "${name}": restart it with this version`,
        );
      }
      for await (const row of part.ask(operation, params, signal)) yield { row };
      yield { done: true };
    } catch (error) {
      yield { error: { code: error instanceof ThreadtapError ? error.code : 'NETWORK', message: messageOf(error) } };
    }
  };
}

/** The asker's side: the rows, or the error that the other process met. */
export async function* rowsOf<Row>(answers: AsyncIterable<Answer>, who: string): AsyncGenerator<Row> {
  for await (const answer of answers) {
    if ('done' in answer) return;
    if ('error' in answer) throw new ThreadtapError(answer.error.code, answer.error.message);
    yield answer.row as Row;
  }
  throw new ThreadtapError('NETWORK', `${who} went away before it had answered`);
}
