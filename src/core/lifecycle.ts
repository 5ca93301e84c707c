import type { Log } from './log.js';

/** Checks new settings, and throws if they are bad. The function that it returns puts them in force. */
export type Reloader<Settings> = (settings: Settings) => Promise<() => void | Promise<void>>;

/** What a daemon offers to its parts: its settings, and hooks for a reload and for shutdown. */
export interface Lifecycle<Settings> {
  /** The settings as they were at the start. */
  readonly settings: Settings;
  /** The settings as last reloaded. */
  readonly current: Settings;
  readonly log: Log;
  /** Hooks run in the reverse order of their registration. */
  onClose(close: () => void | Promise<void>): void;
  onReload(reloader: Reloader<Settings>): void;
}
