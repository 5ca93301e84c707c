import { z } from 'zod';
import { ALERT_KINDS } from '../../analysis/alerts/kinds.js';
import { askAlert, askAlerts, askBurstThreads, askWatchPreview } from '../../analysis/ask.js';
import { keyword } from '../../analysis/params.js';
import { notFound } from '../../export/thread.js';
import { scope } from './period.js';
import { get, limit, name, pageOf, type Route, someOf } from './route.js';

const keywords = z
  .string('is required')
  .transform((text) => text.split(',').flatMap((word) => word.trim() || []))
  .pipe(z.array(keyword).min(1, 'is empty').max(100, 'may hold 100 at most'));

export const alertRoutes: readonly Route[] = [
  get(
    '/alerts',
    {
      ...scope,
      thread: name.optional(),
      kind: someOf(ALERT_KINDS).optional(),
      watch: name.optional(),
      cursor: name.optional(),
      limit: limit(20, 100),
    },
    async ({ kind: kinds, cursor: before, limit: size, ...filter }, { shards, signal }) =>
      pageOf(await askAlerts(shards, { ...filter, kinds, before, limit: size + 1 }, signal), size, ({ id }) => id),
  ),

  get('/alert', { id: name }, async (params, { shards, signal }) => {
    const alert = await askAlert(shards, params, signal);
    if (!alert) throw notFound('such alert', shards);
    return { data: alert };
  }),

  get('/burst', { id: name, limit: limit(20, 100) }, async (params, { shards, signal }) => {
    const burst = await askBurstThreads(shards, params, signal);
    if (!burst) throw notFound('such burst', shards);
    return { data: burst };
  }),

  get('/preview', { ...scope, keywords, limit: limit(20, 100) }, async (params, { shards, signal }) => ({
    data: await askWatchPreview(shards, params, signal),
  })),
];
