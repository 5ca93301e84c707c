import { createHash, timingSafeEqual } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { refuse } from './refusal.js';
import { Sessions } from './sessions.js';

/** Browsers keep no cookie for longer. */
const LONGEST_COOKIE_SECONDS = 400 * 86_400;

function sameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** Browsers share cookies between the ports of one host, so each port has a name of its own. */
const cookieName = (c: Context): string => `threadtap-session${new URL(c.req.url).port}`;

const sessionOf = (c: Context): string => getCookie(c, cookieName(c)) ?? '';

/** A script sends the token itself. A browser trades it for a cookie that names a session on the server. */
export class Access {
  private readonly sessions: Sessions;
  /** Responses under way, with their sessions. An event stream or an export ends when its session does. */
  private readonly open = new Map<ServerResponse, string>();

  constructor(
    private readonly token: string,
    private readonly sessionSeconds: number,
    sessionFile?: string,
  ) {
    this.sessions = new Sessions(token, sessionFile);
  }

  admits(c: Context): boolean {
    return this.bearsToken(c) || this.sessions.has(sessionOf(c));
  }

  readonly guard: MiddlewareHandler<{ Bindings: HttpBindings }> = async (c, next) => {
    if (!this.admits(c)) return demandToken(c);
    const { outgoing } = c.env;
    if (!this.bearsToken(c))
      this.open.set(
        outgoing.once('close', () => this.open.delete(outgoing)),
        sessionOf(c),
      );
    return next();
  };

  /** Signing in and out. */
  routes(): Hono {
    return new Hono()
      .post('/session', (c) => {
        if (!this.bearsToken(c)) return demandToken(c);
        this.sessions.end(sessionOf(c));
        setCookie(c, cookieName(c), this.sessions.begin(this.sessionSeconds), {
          httpOnly: true,
          sameSite: 'Strict',
          secure: c.req.header('Origin')?.startsWith('https:') ?? false,
          maxAge: Math.min(this.sessionSeconds, LONGEST_COOKIE_SECONDS),
        });
        return c.body(null, 204);
      })
      .delete('/session', (c) => {
        const ended = sessionOf(c);
        for (const [response, session] of this.open) if (session === ended) response.destroy();
        this.sessions.end(ended);
        deleteCookie(c, cookieName(c));
        return c.body(null, 204);
      });
  }

  private bearsToken(c: Context): boolean {
    const given = /^Bearer +(\S+)$/i.exec(c.req.header('Authorization') ?? '')?.[1];
    return given !== undefined && sameSecret(given, this.token);
  }
}

function demandToken(c: Context): Response {
  c.header('WWW-Authenticate', 'Bearer realm="threadtap"');
  return refuse(c, 'UNAUTHORIZED', 'the token is missing or wrong; send it as "Authorization: Bearer TOKEN"');
}
