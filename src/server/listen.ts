import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { codeOf, messageOf, ThreadtapError } from '../core/errors.js';
import type { ListenAddress } from '../core/addresses.js';

export interface RunningServer {
  /** Where a browser finds it, with the port that it really took. */
  readonly url: string;
  /** Ends open streams too. */
  close(): Promise<void>;
}

const LISTEN_FAULTS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'another program listens there; choose another port',
  EADDRNOTAVAIL: 'this machine has no such address',
  EACCES: 'this user may not use that port; choose one above 1023',
  ENOTFOUND: 'that name is unknown',
};

/** Where a browser on this machine finds a server. */
export function serverUrl({ host, port }: ListenAddress): string {
  return `http://${authority(host === '0.0.0.0' || host === '::' ? 'localhost' : host, port)}/`;
}

const authority = (host: string, port: number): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;

export async function listenOn({ host, port }: ListenAddress, app: Hono): Promise<RunningServer> {
  const listener = getRequestListener(app.fetch);
  const server = createServer((request, response) => void listener(request, response));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const fault = LISTEN_FAULTS[codeOf(error) ?? ''] ?? messageOf(error);
    throw new ThreadtapError('NETWORK', `cannot listen on ${authority(host, port)}: ${fault}`, { cause: error });
  }
  // Only a server on a Unix socket has a string for an address.
  const bound = server.address() as AddressInfo;
  return {
    url: serverUrl({ host, port: bound.port }),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
