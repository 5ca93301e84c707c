import { once } from 'node:events';
import type { Log } from '../core/log.js';
import { safeJson } from '../export/json.js';

/** Controls, and the marks that reorder text, could let a stranger's post steer the terminal. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text that is safe to show in a terminal. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '\ufffd');
}

/** One line of JSON, with the controls that JSON lets through escaped as well. */
export function jsonLine(value: unknown): string {
  return jsonLines([value]);
}

export function jsonLines(values: readonly unknown[]): string {
  return values.map((value) => `${safeJson(value)}\n`).join('');
}

/** Writes to standard output, and waits while the reader is behind. False once the reader has gone. */
export async function print(text: string): Promise<boolean> {
  if (!process.stdout.writable) return false;
  if (process.stdout.write(text)) return true;
  return once(process.stdout, 'drain').then(
    () => true,
    () => false,
  );
}

/** Progress and summaries go to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function complain(message: string): void {
  tell(`threadtap: ${message}`);
}

export function warn(message: string): void {
  complain(`warning: ${message}`);
}

export function withFields(fields: Record<string, unknown>, message: string): string {
  const pairs = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return pairs.length > 0 ? `${message} (${pairs.join(' ')})` : message;
}

/** For a command that a person waits for: only what went wrong. */
export const terminalLog: Log = {
  info: () => undefined,
  // An alert's sentence says all that its fields do.
  warn: (fields, message) => warn('kind' in fields ? message : withFields(fields, message)),
  error: (fields, message) => complain(withFields(fields, message)),
};
