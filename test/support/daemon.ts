import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { jsonLines, PROGRAM, ROOT } from './cli.js';

/** A test, or anything else that can clean up at its end. */
export interface Scope {
  after(cleanUp: () => unknown): void;
}

/** Polls until `look` gives something. The deadline only keeps a failing test from hanging. */
export async function until<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** Starts a program that the test's end kills, if it is still there. */
export function background(t: Scope, [program, ...args]: string[], env = {}) {
  const child = spawn(program!, args, {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  const ended = once(child, 'close');
  /** Gives the exit status. */
  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    return (await ended)[0];
  }
  t.after(() => stop('SIGKILL'));
  return { child, output, ended, stop };
}

/** Starts `run`, `serve` or `archive`, and waits until it serves. `prefix` is a command to run it under. */
export async function startDaemon(t: Scope, args: string[], { prefix = [] as string[], env = {} } = {}) {
  const { THREADTAP_TOKEN } = (env = { THREADTAP_TOKEN: 'correct-horse-battery-staple', ...env }) as Record<
    string,
    string
  >;
  const listen = args.includes('--listen') ? [] : ['--listen', '127.0.0.1:0'];
  const daemon = background(t, [...prefix, process.execPath, PROGRAM, ...args, ...listen], env);
  const wholeLines = (text: string) => text.slice(0, text.lastIndexOf('\n') + 1);
  const logs = () => jsonLines(wholeLines(daemon.output.stderr).replace(/^[^{].*$/gm, ''));
  /** The `count`th log line whose message matches. */
  const logged = (message: RegExp, count = 1) =>
    until(`the log line ${message}`, () => {
      const line = logs().filter(({ msg }) => message.test(msg))[count - 1];
      if (!line && daemon.child.exitCode !== null) throw new Error(`the daemon ended: ${daemon.output.stderr}`);
      return line;
    });
  const { url } = await logged(
    args[0] === 'run' && args.includes('--nats') ? /serving metrics/ : /serving the dashboard/,
  );
  const api = (path: string) =>
    fetch(`${url}api/v1${path}`, { headers: { Authorization: `Bearer ${THREADTAP_TOKEN}` } });
  return {
    ...daemon,
    url: url as string,
    api,
    logs,
    logged,
    events: () => jsonLines(wholeLines(daemon.output.stdout)),
  };
}

/** The value of one series of a `/metrics` page, such as `threadtap_events_total{behavior="GTB"}`. */
export function series(metrics: string, name: string) {
  const line = metrics.split('\n').find((one) => one.startsWith(`${name} `));
  return line === undefined ? undefined : Number(line.slice(name.length));
}
