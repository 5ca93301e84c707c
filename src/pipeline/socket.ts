// The way to an archive that another process holds: operations over a socket in the data folder, as lines of JSON.
import { once } from 'node:events';
import { closeSync, openSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Part } from '../core/operation.js';
import { type Answer, type Answerer, type Question, rowsOf } from './remote.js';

const SOCKET_NAME = 'control.sock';
/** The kernel keeps only this much of a socket's path. */
const MAX_PATH_BYTES = 103;

/** Calls `use` with a name for the socket that fits the kernel's limit, however deep the folder lies. */
async function atSocket<T>(dir: string, use: (path: string) => Promise<T>): Promise<T> {
  const path = resolve(dir, SOCKET_NAME);
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return use(path);
  const folder = openSync(dir, 'r');
  try {
    return await use(`/proc/self/fd/${folder}/${SOCKET_NAME}`);
  } finally {
    closeSync(folder);
  }
}

/** Not readline, which in newer Nodes also breaks lines at U+2028: JSON leaves that as it is. */
async function* jsonLinesOf<Value>(socket: Socket): AsyncGenerator<Value, undefined> {
  let rest = '';
  for await (const chunk of socket.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) yield JSON.parse(line) as Value;
  }
}

async function* asLines(answers: AsyncIterable<Answer>): AsyncGenerator<string> {
  for await (const answer of answers) yield `${JSON.stringify(answer)}\n`;
}

async function converse(socket: Socket, answer: Answerer): Promise<void> {
  const gone = new AbortController();
  socket.on('close', () => gone.abort());
  const questions = jsonLinesOf<Question>(socket);
  const { value: question } = await questions.next();
  if (question === undefined) return;
  // Reading on is what notices that the asker has left.
  questions.next().catch(() => socket.destroy());
  await pipeline(asLines(answer(question, gone.signal)), socket);
}

/** For the process that holds the archive. The folder is private to its user, and so is the socket. Gives the way to stop. */
export async function listenAtSocket(dir: string, answer: Answerer): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    converse(socket, answer).catch(() => socket.destroy());
  });
  // Holding the archive's lock proves that a socket found here is a dead process's.
  const remove = (): void => rmSync(join(dir, SOCKET_NAME), { force: true });
  remove();
  await atSocket(dir, (path) => once(server.listen(path), 'listening'));
  return async () => {
    server.close();
    for (const socket of sockets) socket.destroy();
    await once(server, 'close');
    remove();
  };
}

function dial(dir: string): Promise<Socket> {
  return atSocket(dir, async (path) => {
    const socket = connect(path);
    await once(socket, 'connect');
    return socket;
  });
}

async function* ask(dir: string, question: Question, signal?: AbortSignal): AsyncGenerator<Answer> {
  const socket = await dial(dir).catch(() => null);
  if (socket === null) return;
  const hangUp = (): void => void socket.destroy();
  signal?.addEventListener('abort', hangUp);
  try {
    socket.write(`${JSON.stringify(question)}\n`);
    yield* jsonLinesOf<Answer>(socket);
  } catch {
    signal?.throwIfAborted();
  } finally {
    signal?.removeEventListener('abort', hangUp);
    hangUp();
  }
}

/** The archive in `dir` as its holder serves it, or null if no process does. */
export async function partAtSocket(dir: string): Promise<Part | null> {
  const probe = await dial(dir).catch(() => null);
  if (probe === null) return null;
  probe.destroy();
  return {
    name: dir,
    ask: ({ name }, params, signal) => rowsOf(ask(dir, { name, params }, signal), `the daemon that holds ${dir}`),
  };
}
