import { Hono } from 'hono';
import { analysisRoutes } from './analysis.js';
import { archiveRoutes } from './archive.js';
import { questionRoutes } from './questions.js';
import type { ApiContext } from './route.js';
import { sensorRoutes } from './sensor.js';
import { streamRoute } from './stream.js';

export function apiRoutes(context: ApiContext): Hono {
  const app = new Hono();
  for (const route of [...sensorRoutes, ...archiveRoutes, ...analysisRoutes, ...questionRoutes, streamRoute])
    route(app, context);
  return app;
}
