import type { Hono } from 'hono';
import { z } from 'zod';
import { ThreadtapError } from '../../core/errors.js';
import type { ShardSet } from '../../core/operation.js';
import type { ApiResponse, Routes } from '../answers.js';
import type { Probes } from '../health.js';
import type { ServerLimits } from '../../config/server-limits.js';

export interface ApiContext {
  readonly shards: () => Promise<ShardSet>;
  readonly probes: Probes;
  readonly limits: ServerLimits;
  readonly needsToken: boolean;
}

/** One request's way to the archives. The signal fires when the client leaves. */
export interface Asking {
  readonly shards: ShardSet;
  readonly signal: AbortSignal;
}

export type Route = (app: Hono, context: ApiContext) => void;
export type ResultPage<Data> = Omit<ApiResponse<Data>, 'missing'>;

export const name = z.string({ error: 'is required' }).min(1, 'is empty').max(300, 'is longer than 300 characters');
/** A site's name, as all output gives it. An operator's own name for a site may have capitals. */
export const host = name;

export const time = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], {
    error: 'must be a date or time such as 2026-01-05 or 2026-01-05T09:30:00Z',
  })
  .transform((text) => new Date(text).toISOString());

export function whole(least: number, most: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number(error).min(least, error).max(most, error));
}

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

export function get<Path extends keyof Routes, Shape extends z.ZodRawShape>(
  path: Path,
  shape: Shape,
  answer: (
    params: z.output<z.ZodObject<Shape, z.core.$strict>>,
    asking: Asking,
    context: ApiContext,
  ) => Promise<ResultPage<Routes[Path]>>,
): Route {
  return (app, context) =>
    app.get(path, async (c) => {
      const params = parse(shape, c.req.query());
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

/** A thing that no part holds may still lie in a part that is missing. */
export function notFound(what: string, { missing }: ShardSet): ThreadtapError {
  return missing.length === 0
    ? new ThreadtapError('NOT_FOUND', `the archive has no ${what}`)
    : new ThreadtapError('NETWORK', `${what} may be in a part of the cluster that is missing: ${missing.join('; ')}`);
}
