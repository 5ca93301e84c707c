import type { CountName, Counts, Counters } from '../core/counters.js';

export const netCounts = {
  totals: {
    other_packets: 'Packets that carry no TCP.',
    tcp_segments: 'TCP segments with payload, duplicates included.',
    tcp_duplicate_segments: 'TCP segments whose payload had been seen before.',
    tcp_bytes: 'TCP payload bytes seen, each counted once.',
    tcp_lost_bytes: 'TCP payload bytes that were sent but not captured.',
    flows: 'TCP connections that carried data.',
    one_sided_flows: 'TCP connections of which only one direction was captured.',
  },
  levels: {
    open_flows: 'TCP connections being followed.',
    held_bytes: 'Bytes held for segments out of order and for unfinished messages.',
  },
  unreadable: {
    unknown_link_type: 'A frame has a link type that is not supported.',
    bad_packet: 'A link, tunnel, IP or TCP header is malformed or incomplete.',
    truncated_frame: 'The capture kept only the start of a frame.',
    tunnel_too_deep: 'A packet has more layers than maxPacketLayers.',
    fragments_incomplete: 'A fragmented IP packet never became whole.',
    tcp_gap: 'Bytes of a connection were sent but not captured.',
    tcp_out_of_window: 'A segment lies far outside its connection.',
    flow_backlog: 'A connection stopped waiting for missing bytes at maxFlowHeldBytes.',
    too_many_flows: 'A connection was dropped at maxFlows.',
    memory_full: 'A connection was dropped at maxHeldBytes.',
  },
} as const satisfies Counts;

export type NetCounters = Counters<CountName<typeof netCounts>>;

/** The share of TCP payload that the capture missed, from 0 to 1. */
export function estimatedLoss(counts: { get(name: 'tcp_bytes' | 'tcp_lost_bytes'): number }): number {
  const lost = counts.get('tcp_lost_bytes');
  return lost === 0 ? 0 : lost / (lost + counts.get('tcp_bytes'));
}
