import { Hono } from 'hono';
import { alertRoutes } from './alerts.js';
import { analysisRoutes } from './analysis.js';
import { archiveRoutes } from './archive.js';
import { exportRoute } from './export.js';
import { queryRoutes } from './query.js';
import type { ApiContext } from './route.js';
import { sensorRoutes } from './sensor.js';
import { streamRoute } from './stream.js';

export function apiRoutes(context: ApiContext): Hono {
  const app = new Hono();
  for (const route of [
    ...sensorRoutes,
    ...archiveRoutes,
    ...analysisRoutes,
    ...alertRoutes,
    ...queryRoutes,
    exportRoute,
    streamRoute,
  ])
    route(app, context);
  return app;
}
