import { Hono } from 'hono';
import type { Reach } from '../core/operation.js';
import type { Probes } from './health.js';
import type { ServerLimits } from './limits.js';

export interface ApiContext {
  readonly reach: () => Promise<Reach>;
  readonly probes: Probes;
  readonly limits: ServerLimits;
  readonly needsToken: boolean;
}

export function apiRoutes({ probes }: ApiContext): Hono {
  return new Hono().get('/health', (c) => c.json({ data: probes.health(), missing: [] }));
}
