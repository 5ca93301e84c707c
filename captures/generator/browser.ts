import { type Agent, browserAt, script } from './agents.js';
import type { Step } from './model.js';
import type { Capture } from './packets.js';

export interface Client {
  /** The client's address. */
  client?: string;
  /** A whole URL. */
  referrer?: string;
  /** The name of a program, or all of its headers. Without either, a browser that goes with the address. */
  userAgent?: string | Agent;
}

export interface Server {
  readonly host: string;
  /** Starts and ends with a slash. */
  readonly folder: string;
  readonly gzip: boolean;
  readonly segmentBytes: number;
}

/** Plays the steps down one connection, as a browser and a web server would, and returns the time at which it closed. */
export function browse(
  capture: Capture,
  { host, folder, gzip, segmentBytes }: Server,
  steps: readonly Step[],
  { client, referrer, userAgent, session, time }: Client & { session?: string; time: number },
): number {
  const connection = capture.connect({ client, time, segmentBytes });
  const agent = typeof userAgent === 'string' ? script(userAgent) : (userAgent ?? browserAt(client ?? ''));
  for (const [request, response] of steps) {
    const target = folder + request.target;
    const compress = gzip && typeof response.body === 'string';
    const sent = {
      ...agent,
      'Accept-Encoding': gzip ? 'gzip' : undefined,
      Referer: referrer,
      Cookie: session && `forum_sid=${session}`,
    };
    connection.exchange(
      { ...request, host, target, headers: { ...sent, ...request.headers } },
      {
        ...response,
        headers: { Date: new Date(connection.time).toUTCString(), ...response.headers },
        gzip: compress,
        chunkBytes: compress ? 8192 : undefined,
      },
    );
    if (response.headers?.['Content-Type']?.includes('html')) referrer = `http://${host}${target}`;
    connection.wait(5);
  }
  return connection.close().time;
}
