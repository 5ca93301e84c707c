import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { LOOPBACK } from '../core/networks.js';
import { refuse } from './refusal.js';

/** An IPv6 address has its brackets. */
function isLoopback(hostname: string): boolean {
  return hostname === 'localhost' || LOOPBACK.has(hostname.replace(/^\[(.*)\]$/, '$1'));
}

function hostnameOf(authority: string): string {
  const url = `http://${isIP(authority) === 6 ? `[${authority}]` : authority}`;
  return URL.canParse(url) ? new URL(url).hostname : '';
}

/** A stranger's page can point its own name at 127.0.0.1, but it cannot change the Host that the browser sends. */
export function knownHostsOnly(allowedHosts: readonly string[]): MiddlewareHandler {
  const allowed = new Set(allowedHosts.map(hostnameOf).filter(Boolean));
  return async (c, next) => {
    const hostname = hostnameOf(c.req.header('Host') ?? '');
    if (isLoopback(hostname) || allowed.has(hostname)) return next();
    return refuse(c, 'FORBIDDEN', `this server does not answer to the name "${hostname}"; add it to the allowed hosts`);
  };
}

/** Another site's page could not read an answer, but it could start costly queries and time them. */
export const ownPagesOnly: MiddlewareHandler = async (c, next) => {
  const site = c.req.header('Sec-Fetch-Site');
  if (site === undefined || site === 'same-origin' || site === 'none') return next();
  return refuse(c, 'FORBIDDEN', 'pages of other sites may not call this API');
};
