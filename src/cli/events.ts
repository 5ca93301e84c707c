import type { Behavior } from '../forum/observation.js';
import type { EventListener } from '../service/archive-sink.js';
import type { ProcessMetrics } from '../daemon/process-metrics.js';
import type { ForumEvent } from '../archive/format/records.js';
import { jsonLines, print, printable } from './terminal.js';

export const BEHAVIOR_NAMES: Record<Behavior, readonly [one: string, many: string]> = {
  PNTB: ['new thread', 'new threads'],
  RTB: ['reply', 'replies'],
  ETB: ['edit', 'edits'],
  DTB: ['deletion', 'deletions'],
  GTB: ['view', 'views'],
};

/** Views would bury the rest, so a person gets only their number, in the summary. */
function plainLine({ time, behavior, host, thread, post }: ForumEvent): string {
  if (behavior === 'GTB') return '';
  const ids = [thread === null ? '' : `thread ${thread}`, post === null ? '' : `post ${post}`]
    .filter(Boolean)
    .join(', ');
  return printable(
    `${time.slice(0, 19).replace('T', ' ')}  ${BEHAVIOR_NAMES[behavior][0].padEnd(10)}  ${host}  ${ids}\n`,
  );
}

/** Counts events and prints them. `beforeLines` makes room on the terminal. */
export function eventPrinter(metrics: ProcessMetrics, json: boolean, beforeLines?: () => void): EventListener {
  return async (events) => {
    for (const { behavior } of events) metrics.events[behavior] += 1;
    const text = json ? jsonLines(events) : events.map(plainLine).join('');
    if (text === '') return;
    beforeLines?.();
    await print(text);
  };
}
