import type { CountName, Counts, Counters } from '../core/counters.js';

export const captureCounts = {
  totals: {},
  levels: {},
  unreadable: {
    file_cut_short: 'A capture file ends in the middle of a packet.',
    frame_too_large: 'A frame in a capture file is larger than a batch.',
  },
} as const satisfies Counts;

export type CaptureCounters = Counters<CountName<typeof captureCounts>>;
