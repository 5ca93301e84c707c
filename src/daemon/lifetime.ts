import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Settings } from '../config/settings.js';
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { Lifecycle, Reloader } from '../core/lifecycle.js';

const READ_ONLY_AT_START = [
  'data',
  'interfaces',
  'filter',
  'workers',
  'listen',
  'metricsListen',
  'tokenFile',
  'allowedHosts',
  'nats',
] as const;

/** Handles the signals that stop or reload a daemon, and closes what it opened. */
export class Lifetime implements Lifecycle<Settings> {
  /** Resolves on SIGTERM or SIGINT. A second one ends the process at once. */
  readonly stopped: Promise<void>;
  /** Why the last reload was rejected; null if it was not. */
  reloadError: string | null = null;
  /** As last reloaded. */
  current: Settings;
  private readonly reloaders: Reloader<Settings>[] = [];
  private readonly closers: (() => void | Promise<void>)[] = [];

  /** Runs a daemon, and closes all that it opened however it ends. */
  static async live(read: () => Promise<Settings>, log: Log, work: (life: Lifetime) => Promise<void>): Promise<void> {
    const life = new Lifetime(await read(), read, log);
    const failures: unknown[] = [];
    await work(life).catch((error: unknown) => failures.push(error));
    for (const close of life.closers.reverse()) {
      await Promise.resolve()
        .then(close)
        .catch((error: unknown) => failures.push(error));
    }
    // The first failure is the cause of any that follow.
    if (failures.length > 0) throw failures[0];
    log.info({}, 'stopped');
  }

  private constructor(
    /** As they were at the start. */
    readonly settings: Settings,
    private readonly read: () => Promise<Settings>,
    readonly log: Log,
  ) {
    this.current = settings;
    this.stopped = new Promise((resolve) => {
      const stop = (): void => {
        process.off('SIGTERM', stop).off('SIGINT', stop);
        resolve();
      };
      process.on('SIGTERM', stop).on('SIGINT', stop);
    });
    // In turn, or an earlier reload that is slow would undo a later one.
    const inTurn = pLimit(1);
    process.on('SIGHUP', () => void inTurn(() => this.reload()));
  }

  /** What is opened last is closed first. */
  onClose(close: () => void | Promise<void>): void {
    this.closers.push(close);
  }

  onReload(reloader: Reloader<Settings>): void {
    this.reloaders.push(reloader);
  }

  private async reload(): Promise<void> {
    try {
      const settings = await this.read();
      for (const apply of await Promise.all(this.reloaders.map((check) => check(settings)))) await apply();
      this.current = settings;
      this.reloadError = null;
      const keys = READ_ONLY_AT_START.filter((key) => !isDeepStrictEqual(settings[key], this.settings[key]));
      if (keys.length > 0) this.log.warn({ keys }, 'these settings change only at a restart');
      this.log.info({ sites: settings.sites.length }, 'reloaded the config and the rules');
    } catch (error) {
      this.reloadError = messageOf(error);
      this.log.error({ cause: messageOf(error) }, 'the new config or rules are bad, so the old ones stay in force');
    }
  }
}
