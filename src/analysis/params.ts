import { z } from 'zod';

const time = z.iso.datetime({ offset: true });
const name = z.string().min(1).max(300);
const limit = (usual: number, most: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(most).default(usual);

/** Without a host, all hosts. */
const host = name.optional();
/** `to` is included. Without `stepSeconds`, the finest that gives a few hundred points. */
const period = { from: time, to: time, stepSeconds: z.literal([60, 300, 3600, 86_400]).optional() };

export const periodParams = z.object({});
/** Of all hosts, of one, or of one thread. */
export const activityParams = z.object({ host, thread: name.optional(), ...period });
/** Of some threads together. */
export const timelineParams = z.object({
  threads: z.array(z.object({ host: name, thread: name })).max(10_000),
  ...period,
});
export const spreadParams = z.object({ host, thread: name.optional(), ...period });
export const rankingParams = z.object({ host, at: time, limit: limit(20, 100) });
/** Newest first. `before` is an alert's id. */
export const alertsParams = z.object({
  host,
  thread: name.optional(),
  kind: z.enum(['burst', 'watch']).optional(),
  watch: name.optional(),
  from: time.optional(),
  to: time.optional(),
  before: name.optional(),
  limit: limit(20, 200),
});
export const eventsParams = z.object({ host, limit: limit(50, 100) });
export const feedParams = z.object({ host });
export const treeParams = z.object({
  host: name,
  thread: name,
  offset: z.int().min(0).default(0),
  limit: limit(200, 500),
});
export const topicsParams = z.object({ host, ...period, limit: limit(20, 50) });
export const watchesParams = z.object({ host, ...period });
