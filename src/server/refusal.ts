import type { Context, ErrorHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, messageOf, ThreadtapError } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { QueryError } from '../query/language/syntax.js';

const STATUSES = {
  BAD_INPUT: 400,
  BAD_QUERY: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  LIMIT: 422,
  BUSY: 429,
  INTERNAL: 500,
  UNAVAILABLE: 503,
} as const satisfies Record<string, ContentfulStatusCode>;

export type RefusalCode = keyof typeof STATUSES;

/** The body of every answer that is no success. */
export interface Refusal {
  /** `line` and `column` count from 1, and point at a fault in a query. */
  error: { code: RefusalCode; message: string; line?: number; column?: number };
}

const CODES: Partial<Record<ErrorCode, RefusalCode>> = {
  USAGE: 'BAD_INPUT',
  BAD_INPUT: 'BAD_INPUT',
  BAD_QUERY: 'BAD_QUERY',
  NOT_FOUND: 'NOT_FOUND',
  LIMIT: 'LIMIT',
};

export function refuse(c: Context, code: RefusalCode, message: string): Response {
  return c.json({ error: { code, message } } satisfies Refusal, STATUSES[code]);
}

export function answerErrors(log: Log): ErrorHandler {
  return (error, c) => {
    if (error instanceof QueryError) {
      const { message, line, column } = error;
      return c.json({ error: { code: 'BAD_QUERY', message, line, column } } satisfies Refusal, STATUSES.BAD_QUERY);
    }
    if (error instanceof ThreadtapError) return refuse(c, CODES[error.code] ?? 'UNAVAILABLE', error.message);
    // The path has no query string, so what someone searched for stays out of the log.
    if (!c.req.raw.signal.aborted) log.error({ path: c.req.path, error: messageOf(error) }, 'a request failed');
    return refuse(c, 'INTERNAL', 'the server failed; its log has the cause');
  };
}
