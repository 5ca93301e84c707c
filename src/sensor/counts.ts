import type { Counts } from '../core/counters.js';

export const sensorCounts = {
  totals: {
    capture_packets: 'Packets captured.',
    capture_bytes: 'Bytes of the packets captured.',
    capture_dropped_packets: 'Packets that the kernel dropped because the sensor was behind.',
    worker_restarts: 'Worker threads that died and were replaced.',
  },
  levels: {
    queued_batches: 'Batches of frames that wait for the workers or the archive.',
    shedding: '1 while the sensor is so far behind that it skips views.',
  },
  unreadable: {
    never_shown_public: 'A write or a page may have been private, and nothing showed its thread to be public.',
    internal_error: 'An exchange set off a fault in threadtap itself.',
  },
} as const satisfies Counts;
