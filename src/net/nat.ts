import { LRUCache } from 'lru-cache';
import { DESTINATION, ENDPOINT_WORDS, FlowKey, PORT, sameAddress, sameEndpoint, SOURCE } from './endpoints.js';
import { SLOTS, type Endpoints, type Side } from './endpoints.js';
import { ACK, distance, RST, SYN, type Packet } from './packet.js';

/** The low bits of a slot. `SEEN` is shifted left by the side; the other bits are the address pair's check. */
const SEEN = 1;
const ALIASED = 4;
const FLAGS = 7;

/** How long, and among how many others, a connection's first packet waits for its translated counterpart. */
const MATCH_MILLIS = 10_000;
/** One host passes a packet on at once, so a later one with the same numbers is another client's. */
const COPY_MILLIS = 5;
const OPENINGS = 1 << 12;
/** How far the unmatched one of a packet's two numbers may lie from its counterpart. */
const IN_FLIGHT_BYTES = 1 << 20;
/** An alias takes about 200 bytes. */
const MAX_ALIASES = 1 << 16;

/** The first packet that was seen between two endpoints. */
class Opening {
  readonly endpoints = new Int32Array(2 * ENDPOINT_WORDS);
  seq = 0;
  ack = 0;
  flags = 0;
  hopLimit = 0;
  time = -Infinity;
}

interface Alias {
  /** The address pair under which the connection is followed. Its source is this alias's `side`. */
  readonly endpoints: readonly number[];
  readonly side: Side;
  /** Of the packet that was matched, so that a copy of a SYN is not taken for a new connection. */
  readonly seq: number;
}

/**
 * Gives one address pair to a connection that NAT shows under several: before and after translation, as on a container
 * host, or under another address in each direction. NAT leaves sequence numbers alone, so the first packet of each new
 * pair is compared with other recent first packets. Every worker runs this on every segment, before flows are shared out.
 */
export class NatTable {
  private readonly slots = new Int32Array(SLOTS);
  /** By sequence number, and also by acknowledgement number. */
  private readonly openings = Array<Opening | undefined>(OPENINGS).fill(undefined);
  private aliases: LRUCache<number, Alias> | undefined;
  private readonly other = new FlowKey();

  /**
   * Rewrites `endpoints` and `key` if the segment belongs to a connection that was first seen under other addresses.
   * The sequence number of a SYN must already have been moved past it.
   */
  translate(packet: Packet, endpoints: Int32Array, key: FlowKey, now: number): void {
    const state = this.stateOf(key);
    if (!(state & (SEEN << key.side)) || packet.flags & SYN) this.noteFirst(packet, endpoints, key, now);
    const alias = this.slots[key.slot]! & ALIASED ? this.aliases!.get(key.id) : undefined;
    if (!alias) return;
    const source = key.side === alias.side ? SOURCE : DESTINATION;
    for (let word = 0; word < ENDPOINT_WORDS; word++) {
      endpoints[SOURCE + word] = alias.endpoints[source + word]!;
      endpoints[DESTINATION + word] = alias.endpoints[DESTINATION - source + word]!;
    }
    key.set(endpoints);
  }

  /** Whether both directions between these endpoints have been captured. */
  hasSeenBothWays(endpoints: Endpoints): boolean {
    const both = SEEN | (SEEN << 1);
    return (this.stateOf(this.other.set(endpoints)) & both) === both;
  }

  private stateOf({ slot, check }: FlowKey): number {
    const word = this.slots[slot]!;
    return ((word ^ check) & ~FLAGS) === 0 ? word & FLAGS : 0;
  }

  private noteFirst(packet: Packet, endpoints: Int32Array, key: FlowKey, now: number): void {
    const before = isFirstSyn(packet.flags) ? 0 : this.stateOf(key) & ~ALIASED;
    const isAnswer = (before & (SEEN << (1 - key.side))) !== 0;
    let alias = this.aliases?.get(key.id);
    const isRestart = packet.flags & SYN && packet.seq !== alias?.seq;
    if (!isAnswer && !(packet.flags & RST) && (!alias || isRestart)) {
      alias = this.match(packet, endpoints, key.side, now);
      if (alias) (this.aliases ??= new LRUCache({ max: MAX_ALIASES })).set(key.id, alias);
      else {
        this.aliases?.delete(key.id);
        this.remember(packet, endpoints, now);
      }
    }
    this.slots[key.slot] = (key.check & ~FLAGS) | before | (SEEN << key.side) | (alias ? ALIASED : 0);
  }

  private remember(packet: Packet, endpoints: Int32Array, now: number): void {
    for (const number of numbersOf(packet)) {
      const opening = (this.openings[placeOf(number)] ??= new Opening());
      opening.endpoints.set(endpoints);
      opening.seq = packet.seq;
      opening.ack = packet.ack;
      opening.flags = packet.flags;
      opening.hopLimit = packet.hopLimit;
      opening.time = now;
    }
  }

  private match(packet: Packet, endpoints: Int32Array, side: Side, now: number): Alias | undefined {
    for (const number of numbersOf(packet)) {
      const opening = this.openings[placeOf(number)];
      if (!opening || now - opening.time > MATCH_MILLIS) continue;
      const isCopy = continues(opening, packet.seq, packet.ack, packet.flags & ACK, ACK);
      if (!isCopy && !continues(opening, packet.ack, packet.seq, ACK, packet.flags & ACK)) continue;
      const words = [...opening.endpoints];
      const first = isCopy ? words : [...words.slice(DESTINATION), ...words.slice(SOURCE, DESTINATION)];
      const client = clientOf(packet, first);
      const isTranslation = isCopy
        ? this.isTranslatedCopy(first, endpoints, client, packet.hopLimit < opening.hopLimit, now - opening.time)
        : this.isTranslatedAnswer(first, endpoints, client);
      if (isTranslation) return { endpoints: first, side, seq: packet.seq };
    }
    return undefined;
  }

  /**
   * Load generators and simple stacks start every connection at the same number, so the addresses must also differ as
   * NAT makes them differ: in the server alone, or in the client's address, with its port kept or a router passed.
   */
  private isTranslatedCopy(
    first: Endpoints,
    second: Endpoints,
    client: number,
    wasRouted: boolean,
    delay: number,
  ): boolean {
    if (sameAddress(first, client, second, client)) return differsInServerAlone(first, second, client);
    return wasRouted || (delay <= COPY_MILLIS && this.keepsClientPort(first, second, client));
  }

  /** An answer has only its numbers to vouch for it, so one of its two ends must be unchanged. */
  private isTranslatedAnswer(first: Endpoints, second: Endpoints, client: number): boolean {
    if (sameAddress(first, client, second, client)) return differsInServerAlone(first, second, client);
    const server = DESTINATION - client;
    return sameEndpoint(first, server, second, server) && this.keepsClientPort(first, second, client);
  }

  private keepsClientPort(first: Endpoints, second: Endpoints, client: number): boolean {
    return first[client + PORT] === second[client + PORT] && !this.hasSeenBothWays(first);
  }
}

function differsInServerAlone(first: Endpoints, second: Endpoints, client: number): boolean {
  const server = DESTINATION - client;
  return sameEndpoint(first, client, second, client) && !sameEndpoint(first, server, second, server);
}

const isFirstSyn = (flags: number): boolean => (flags & (SYN | ACK)) === SYN;
const numbersOf = ({ seq, ack, flags }: Packet): number[] => (flags & ACK ? [seq, ack] : [seq]);
const placeOf = (number: number): number => (Math.imul(number, 0x9e3779b1) >>> 16) & (OPENINGS - 1);

/** Whether `own` and `peer` are where the opening's sender and its receiver stand: one exactly, and the other nearly. */
function continues(opening: Opening, own: number, peer: number, hasPeer: number, hasOwn: number): boolean {
  if (!hasOwn) return false;
  if (!(opening.flags & ACK) || !hasPeer) return own === opening.seq;
  const [ownBy, peerBy] = [Math.abs(distance(opening.seq, own)), Math.abs(distance(opening.ack, peer))];
  return Math.min(ownBy, peerBy) === 0 && Math.max(ownBy, peerBy) < IN_FLIGHT_BYTES;
}

/** Where the client stands in a segment's endpoints. Without a handshake, it is taken to have the higher port. */
function clientOf({ flags }: Packet, endpoints: Endpoints): number {
  if (flags & SYN) return flags & ACK ? DESTINATION : SOURCE;
  return endpoints[SOURCE + PORT]! > endpoints[DESTINATION + PORT]! ? SOURCE : DESTINATION;
}
