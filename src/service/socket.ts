// The control socket, by which a command reaches an archive that a daemon holds: operations over a socket in the data folder, as lines of JSON.
import { once } from 'node:events';
import { closeSync, openSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { basename, dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type RpcResponse, type RpcHandler, asLines, fromLines, type RpcRequest, Remote } from './rpc.js';

/** The kernel keeps only this much of a socket's path. */
const MAX_PATH_BYTES = 103;

/** Calls `use` with a name for the socket that fits the kernel's limit, however deep its folder lies. */
async function underShortName<T>(path: string, use: (name: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return use(path);
  const folder = openSync(dirname(path), 'r');
  try {
    return await use(`/proc/self/fd/${folder}/${basename(path)}`);
  } finally {
    closeSync(folder);
  }
}

async function serveConnection(socket: Socket, answer: RpcHandler): Promise<void> {
  const gone = new AbortController();
  socket.on('close', () => gone.abort());
  const requests = fromLines<RpcRequest>(socket);
  const { value: request } = await requests.next();
  if (request === undefined) return;
  // Only a pending read notices that the client has left.
  requests.next().catch(() => socket.destroy());
  await pipeline(asLines(answer(request, gone.signal)), socket);
}

/** Listens in the data folder, whose mode keeps other users out. Gives a function that stops listening. */
export async function listenAtSocket(path: string, answer: RpcHandler): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    serveConnection(socket, answer).catch(() => socket.destroy());
  });
  rmSync(path, { force: true }); // a killed daemon's
  await underShortName(path, (name) => once(server.listen(name), 'listening'));
  return async () => {
    server.close();
    for (const socket of sockets) socket.destroy();
    await once(server, 'close');
    rmSync(path, { force: true });
  };
}

/** Null if nobody listens. */
function dial(path: string): Promise<Socket | null> {
  return underShortName(path, async (name) => {
    const socket = connect(name);
    await once(socket, 'connect');
    return socket;
  }).catch(() => null);
}

async function* ask(path: string, request: RpcRequest, signal?: AbortSignal): AsyncGenerator<RpcResponse> {
  const socket = await dial(path);
  if (socket === null) return;
  const hangUp = (): void => void socket.destroy();
  signal?.addEventListener('abort', hangUp);
  try {
    socket.write(`${JSON.stringify(request)}\n`);
    yield* fromLines<RpcResponse>(socket);
  } catch {
    signal?.throwIfAborted();
  } finally {
    signal?.removeEventListener('abort', hangUp);
    hangUp();
  }
}

/** The daemon that listens at this socket, or null if none does. */
export async function daemonAt(path: string): Promise<Remote | null> {
  const probe = await dial(path);
  probe?.destroy();
  return probe && new Remote(`the daemon that holds ${dirname(path)}`, (request, signal) => ask(path, request, signal));
}
