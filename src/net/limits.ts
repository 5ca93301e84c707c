export const netLimits = {
  /** Connections followed at once, over all workers. One that has carried no data does not count. */
  maxFlows: 50_000,
  /** A connection is forgotten after this long without a packet. */
  flowIdleSeconds: 600,
  /** How long bytes that were acknowledged may still take to appear, before they count as lost. */
  reorderMillis: 400,
  /** Segments that one connection may hold while it waits for earlier ones. */
  maxFlowHeldBytes: 16 << 20,
  /** Held segments, heads and bodies of all connections, over all workers. */
  maxHeldBytes: 192 << 20,
  /** Headers before TCP in one packet: links, tags, tunnels and IP. */
  maxPacketLayers: 32,
  /** IP fragments that may pass while a packet waits for its other pieces. */
  maxFragments: 1024,
};

export type NetLimits = Readonly<typeof netLimits>;
