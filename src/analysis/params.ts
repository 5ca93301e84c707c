import { z } from 'zod';
import { BEHAVIORS } from '../forum/observation.js';
import { ALERT_KINDS } from './alerts/kinds.js';

/** Anything that `periodOf` reads, which also refuses the rest by name. */
const time = z.string().max(100);
const name = z.string().min(1).max(300);
const limit = (usual: number, most: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(most).default(usual);

export const keyword = z.string().regex(/^[^*]{1,200}\*?$/, 'expected a word or phrase, with a * only at its end');

/** Without a host, all hosts. A board takes in its sub-boards. */
const within = { host: name.optional(), board: name.optional() };
const period = { from: time, to: time };
const openPeriod = { from: time.optional(), to: time.optional() };
/** Without `stepSeconds`, the finest that gives a few hundred points. */
const steps = { ...period, stepSeconds: z.literal([60, 300, 3600, 86_400]).optional() };

export const periodParams = z.object({});
export const activityParams = z.object({ ...within, thread: name.optional(), ...steps });
/** Of some threads together. */
export const timelineParams = z.object({
  threads: z.array(z.object({ host: name, thread: name })).max(10_000),
  ...steps,
});
export const hotParams = z.object({ ...within, ...period, limit: limit(20, 100) });
export const topParams = z.object({
  ...within,
  ...period,
  limit: limit(20, 500),
  perBoard: z.int().min(1).max(100).optional(),
});
export const wordsParams = z.object({ ...within, to: time, limit: limit(20, 100) });
/** Newest first. `before` is an alert's id, and `kind` is short for one of `kinds`. */
export const alertsParams = z.object({
  ...within,
  thread: name.optional(),
  kind: z.enum(ALERT_KINDS).optional(),
  kinds: z.array(z.enum(ALERT_KINDS)).optional(),
  watch: name.optional(),
  ...openPeriod,
  before: name.optional(),
  limit: limit(20, 200),
});
export const alertParams = z.object({ id: name });
export const burstThreadsParams = z.object({ id: name, limit: limit(20, 100) });
export const crawlingParams = z.object({ ...within, ...steps, limit: limit(20, 100) });
/** Newest first. `before` is an event's id. */
export const eventsParams = z.object({
  ...within,
  thread: name.optional(),
  behaviors: z.array(z.enum(BEHAVIORS)).default([...BEHAVIORS]),
  ...openPeriod,
  before: name.optional(),
  limit: limit(50, 200),
});
export const feedParams = z.object(within);
/** `around` is a post's number, and picks the page that holds it in place of `offset`. */
export const treeParams = z.object({
  host: name,
  thread: name,
  offset: z.int().min(0).default(0),
  around: z.int().optional(),
  limit: limit(200, 500),
});
/** With `thread`, the one topic that holds that thread of `host`, among the threads of all hosts. */
export const topicsParams = z.object({
  ...within,
  thread: name.optional(),
  ...steps,
  offset: z.int().min(0).default(0),
  limit: limit(20, 50),
});
export const candidatesParams = z.object({ ...within, ...period });
export const watchesParams = z.object({ ...within, ...steps });
export const previewParams = z.object({
  ...within,
  ...openPeriod,
  keywords: z.array(z.string().trim().pipe(keyword)).min(1).max(1000),
  limit: limit(20, 100),
});
