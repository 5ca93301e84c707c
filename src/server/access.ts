import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { ThreadtapError } from '../core/errors.js';
import { isLoopback } from './hosts.js';
import type { ListenAddress } from '../core/addresses.js';
import { refuse } from './refusal.js';

const MIN_TOKEN_LENGTH = 16;
/** Browsers keep no cookie for longer. */
const LONGEST_COOKIE_SECONDS = 400 * 86_400;

/** Throws unless the archive may be served there with that token. */
export function checkExposure(listen: ListenAddress, token: string | null | undefined): void {
  const advice = 'make one with: openssl rand -hex 24';
  if (token === null || token === undefined) {
    if (isLoopback(listen.host)) return;
    throw new ThreadtapError(
      'USAGE',
      `listening on ${listen.host} needs a token, as the archive holds deleted and members-only posts; ${advice}`,
    );
  }
  if (token.length < MIN_TOKEN_LENGTH || !/^[\x21-\x7e]+$/.test(token))
    throw new ThreadtapError(
      'USAGE',
      `the token needs ${MIN_TOKEN_LENGTH} or more ASCII characters and no spaces; ${advice}`,
    );
}

function sameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** Browsers share cookies between the ports of one host, so each port has a name of its own. */
const cookieName = (c: Context): string => `threadtap-session${new URL(c.req.url).port}`;

/** A script sends the token itself. A browser trades it for a cookie that holds only a signed date of expiry. */
export class Access {
  constructor(
    private readonly token: string | null,
    private readonly sessionSeconds: number,
  ) {}

  get needsToken(): boolean {
    return this.token !== null;
  }

  admits(c: Context): boolean {
    if (this.token === null || this.bearsToken(c)) return true;
    const session = getCookie(c, cookieName(c)) ?? '';
    const expires = Number.parseInt(session, 10);
    return expires > Date.now() && sameSecret(session, this.sessionUntil(expires));
  }

  demandToken(c: Context): Response {
    c.header('WWW-Authenticate', 'Bearer realm="threadtap"');
    return refuse(c, 'UNAUTHORIZED', 'the token is missing or wrong; send it as "Authorization: Bearer TOKEN"');
  }

  /** Signing in and out. */
  routes(): Hono {
    return new Hono()
      .post('/session', (c) => {
        if (this.token === null) return c.body(null, 204);
        if (!this.bearsToken(c)) return this.demandToken(c);
        setCookie(c, cookieName(c), this.sessionUntil(Date.now() + this.sessionSeconds * 1000), {
          httpOnly: true,
          sameSite: 'Strict',
          secure: c.req.header('Origin')?.startsWith('https:') ?? false,
          maxAge: Math.min(this.sessionSeconds, LONGEST_COOKIE_SECONDS),
        });
        return c.body(null, 204);
      })
      .delete('/session', (c) => {
        deleteCookie(c, cookieName(c));
        return c.body(null, 204);
      });
  }

  private bearsToken(c: Context): boolean {
    const given = /^Bearer +(\S+)$/i.exec(c.req.header('Authorization') ?? '')?.[1];
    return given !== undefined && this.token !== null && sameSecret(given, this.token);
  }

  private sessionUntil(expires: number): string {
    const signature = createHmac('sha256', this.token ?? '').update(`session ${expires}`);
    return `${expires}.${signature.digest('base64url')}`;
  }
}
