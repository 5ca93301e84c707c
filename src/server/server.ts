import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import type { Log } from '../core/log.js';
import type { ShardSet } from '../core/operation.js';
import { Access } from './access.js';
import { apiRoutes } from './routes/api.js';
import type { Probes } from './health.js';
import { knownHostsOnly, ownPagesOnly } from './hosts.js';
import { type ServerLimits, serverLimits } from '../config/server-limits.js';
import type { ListenAddress } from '../core/addresses.js';
import { listenOn, type RunningServer } from './listen.js';
import { pageRoutes } from './pages.js';
import { probeRoutes } from './probes.js';
import { answerErrors, refuse } from './refusal.js';

export interface ServerOptions {
  readonly listen: ListenAddress;
  readonly token: string;
  /** Keeps browsers signed in across a restart. */
  readonly sessionFile?: string;
  /** Names to answer to besides loopback's. Without such a list, the server answers to any. */
  readonly allowedHosts?: readonly string[];
  /** Called for every request, as the shards of a cluster come and go. */
  readonly shards: () => Promise<ShardSet>;
  readonly probes: Probes;
  readonly log: Log;
  readonly limits?: ServerLimits;
}

const API = '/api/v1';
const SELF = ["'self'"];
const NONE = ["'none'"];

const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    fontSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    // With no policy allowed, no script can turn a string into markup, even by mistake.
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  xFrameOptions: 'DENY',
  // TLS is the business of whatever proxy stands in front.
  strictTransportSecurity: false,
});

/** Serves the dashboard, the API, `/metrics` and `/healthz`. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { listen, token, sessionFile, allowedHosts = [], shards, probes, log, limits = serverLimits } = options;
  const access = new Access(token, limits.sessionSeconds, sessionFile);

  const app = new Hono();
  app.onError(answerErrors(log));
  app.notFound((c) => refuse(c, 'NOT_FOUND', `there is no route ${c.req.method} ${c.req.path}`));
  app.use(strictHeaders, (c, next) => {
    c.header('Cache-Control', 'no-store');
    return next();
  });
  app.route('/', probeRoutes(probes));
  if (allowedHosts.length > 0) app.use(knownHostsOnly(allowedHosts));

  app.use('/api/*', ownPagesOnly);
  app.route(API, access.routes());
  app.use(
    '/api/*',
    access.guard,
    bodyLimit({
      maxSize: limits.maxRequestBytes,
      onError: (c) => refuse(c, 'TOO_LARGE', `a request body may have at most ${limits.maxRequestBytes} bytes`),
    }),
  );
  app.route(API, apiRoutes({ shards, probes, limits }));
  app.all('/api/*', (c) => c.notFound());

  app.route('/', await pageRoutes(access));
  return listenOn(listen, app);
}
