import type { Hono } from 'hono';
import { z } from 'zod';
import { ThreadtapError } from '../../core/errors.js';
import type { ShardSet } from '../../core/operation.js';
import { iso, parseTime, TIME_EXAMPLES } from '../../core/time.js';
import type { ApiResponse, RouteAnswers } from '../answers.js';
import type { Probes } from '../health.js';
import type { ServerLimits } from '../../config/server-limits.js';

export interface ApiContext {
  readonly shards: () => Promise<ShardSet>;
  readonly probes: Probes;
  readonly limits: ServerLimits;
}

/** The shards that a request can reach, and a signal that fires when its client leaves. */
export interface RequestContext {
  readonly shards: ShardSet;
  readonly signal: AbortSignal;
}

export type Route = (app: Hono, context: ApiContext) => void;
export type ResultPage<Data> = Omit<ApiResponse<Data>, 'missing'>;

export const name = z.string({ error: 'is required' }).min(1, 'is empty').max(300, 'is longer than 300 characters');
/** A site's name, as all output gives it. An operator's own name for a site may have capitals. */
export const host = name;

export const time = z
  .string()
  .transform(parseTime)
  .pipe(z.number(`must be ${TIME_EXAMPLES}`))
  .transform(iso);

export function whole(least: number, most: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number(error).min(least, error).max(most, error));
}

export const ordinal = whole(0, Number.MAX_SAFE_INTEGER);

export const limit = (usual: number, most: number): z.ZodType<number> => whole(1, most).default(usual);

export const oneOf = <const Names extends readonly string[]>(names: Names): z.ZodEnum<z.util.ToEnum<Names[number]>> =>
  z.enum(names, `must be one of ${names.join(', ')}`);

/** Names with commas between them. */
export const someOf = <const Names extends readonly string[]>(names: Names): z.ZodType<Names[number][], string> =>
  z
    .string()
    .transform((text) => text.split(','))
    .pipe(z.array(oneOf(names)));

/** Refuses a parameter that the route does not know, so that a misspelt filter is not silently ignored. */
export function parse<Shape extends z.ZodRawShape>(
  shape: Shape,
  given: unknown,
): z.output<z.ZodObject<Shape, z.core.$strict>> {
  const result = z.strictObject(shape).safeParse(given);
  if (result.success) return result.data;
  const known = Object.keys(shape).join(', ') || 'none';
  const faults = result.error.issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? `unknown parameter ${issue.keys.join(', ')} (this route takes ${known})`
      : `${String(issue.path[0] ?? 'the request')} ${issue.message}`,
  );
  throw new ThreadtapError('BAD_INPUT', faults.join('; '));
}

export function get<Path extends keyof RouteAnswers, Shape extends z.ZodRawShape>(
  path: Path,
  shape: Shape,
  answer: (
    params: z.output<z.ZodObject<Shape, z.core.$strict>>,
    request: RequestContext,
    context: ApiContext,
  ) => Promise<ResultPage<RouteAnswers[Path]>>,
): Route {
  return (app, context) =>
    app.get(path, async (c) => {
      const params = parse(shape, c.req.query());
      needsHost(params);
      const shards = await context.shards();
      const page: ResultPage<unknown> = await answer(params, { shards, signal: c.req.raw.signal }, context);
      return c.json({ ...page, missing: shards.missing });
    });
}

/** Takes rows that were asked for with one to spare, which tells whether another page follows. */
export function pageOf<Row>(rows: Row[], size: number, cursorOf: (row: Row) => string): ResultPage<Row[]> {
  const data = rows.slice(0, size);
  return { data, next: rows.length > size ? cursorOf(data.at(-1)!) : null };
}

/** Ids are a site's own, so they mean nothing without it. */
export function needsHost(given: { host?: string; board?: string; thread?: string }): void {
  for (const id of ['board', 'thread'] as const)
    if (given[id] !== undefined && given.host === undefined)
      throw new ThreadtapError('BAD_INPUT', `${id} needs a host`);
}
