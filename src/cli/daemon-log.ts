import { pino } from 'pino';
import type { Log } from '../core/log.js';
import { tell, terminalLog, withFields } from './terminal.js';

/** On standard error: lines of JSON for a log collector, and plain ones for a person at a terminal. */
export function daemonLog(): Log {
  if (process.stderr.isTTY) return { ...terminalLog, info: (fields, message) => tell(withFields(fields, message)) };
  return pino(
    { base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    process.stderr,
  );
}
