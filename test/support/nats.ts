import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { scratch } from './cli.js';
import { background, type Scope, until } from './daemon.js';
import { lacking } from './namespace.js';

export const noBroker = lacking('nats-server');

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Real NATS servers on loopback, which keep their ports and their data over a restart. */
export async function startBrokers(t: Scope, { count = 1, config = '', jetStream = '', prefix = [] as string[] } = {}) {
  const ports = await freePorts(2 * count);
  const routes = ports.slice(count).map((port) => `"nats://127.0.0.1:${port}"`);
  const servers = ports.slice(0, count).map((port, n) => {
    const dir = scratch();
    const cluster =
      count > 1 ? `cluster { name: test, listen: "127.0.0.1:${ports[count + n]}", routes: [${routes.join(',')}] }` : '';
    writeFileSync(
      join(dir, 'nats.conf'),
      `server_name: n${n}\nlisten: "127.0.0.1:${port}"\njetstream { store_dir: "${dir}", ${jetStream} }\n${cluster}\n${config}`,
    );
    let running: ReturnType<typeof background>;
    return {
      name: `n${n}`,
      dir,
      url: `nats://127.0.0.1:${port}`,
      log: () => running.output.stderr,
      kill: () => running.stop('SIGKILL'),
      start() {
        running = background(t, [...prefix, 'nats-server', '-c', join(dir, 'nats.conf')]);
        return until('the broker', () => running.output.stderr.includes('Server is ready'));
      },
    };
  });
  await Promise.all(servers.map((server) => server.start()));
  if (count > 1) await until('a leader', () => servers.every((server) => /metadata leader/.test(server.log())));
  return { servers, url: servers.map(({ url }) => url).join(',') };
}
