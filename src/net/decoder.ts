import type { FrameBatch } from '../capture/batch.js';
import type { Clock } from './clock.js';
import type { NetCounters } from './counts.js';
import { ENDPOINT_WORDS } from './endpoints.js';
import { Fragments } from './fragments.js';
import { ip, tcp, type IpContext } from './ip.js';
import type { NetLimits } from './limits.js';
import * as links from './links.js';
import { Packet, type Layer, type DecodeResult } from './packet.js';
import * as tunnels from './tunnels.js';

const LAYERS: Record<Exclude<Layer, DecodeResult>, (packet: Packet, route: IpContext) => Layer> = {
  ethernet: links.ethernet,
  llc: links.llc,
  vlan: links.vlan,
  vnTag: links.vnTag,
  backboneTag: links.backboneTag,
  mpls: links.mpls,
  pppoe: links.pppoe,
  ppp: links.ppp,
  ciscoHdlc: links.ciscoHdlc,
  loopback: links.loopback,
  sll: links.sll,
  sll2: links.sll2,
  nflog: links.nflog,
  radio: links.radio,
  ppi: links.ppi,
  wifi: links.wifi,
  ip,
  udp: tunnels.udp,
  gre: tunnels.gre,
  erspan2: tunnels.erspan2,
  erspan3: tunnels.erspan3,
  vxlan: tunnels.vxlan,
  vxlanGpe: tunnels.vxlanGpe,
  teredo: tunnels.teredo,
  ayiya: tunnels.ayiya,
  geneve: tunnels.geneve,
  gtp: tunnels.gtp,
  tzsp: tunnels.tzsp,
  tcp,
};

/** Finds the innermost TCP segment of each frame, in place. */
export class Decoder implements IpContext {
  /** The latest segment, and its source and destination. */
  readonly packet = new Packet();
  readonly endpoints = new Int32Array(2 * ENDPOINT_WORDS);
  readonly fragments: Fragments;

  constructor(
    private limits: NetLimits,
    readonly clock: Clock,
    private readonly counters: NetCounters,
  ) {
    this.fragments = new Fragments(limits.maxFragments, counters);
  }

  configure(limits: NetLimits): void {
    this.limits = limits;
    this.fragments.maxFragments = limits.maxFragments;
  }

  /** False if the frame holds no segment; the reason is counted. */
  decode(batch: FrameBatch, frame: number): boolean {
    const { packet } = this;
    const length = batch.length[frame]!;
    const cut = Math.min(Math.max(0, batch.wireLength[frame]! - length), 1 << 20);
    packet.bytes = batch.bytes;
    packet.at = batch.offset[frame]! | 0;
    packet.end = (packet.at + length) | 0;
    packet.missing = cut | 0;
    packet.time = batch.time[frame]!;

    let layer = links.linkLayer(batch.linkType[frame]!);
    // The usual path is spelt out so that it is compiled as one piece.
    if (layer === 'ethernet') layer = links.ethernet(packet);
    if (layer === 'ip') layer = ip(packet, this);
    if (layer === 'tcp') layer = tcp(packet, this);
    for (let depth = 2; layer !== 'segment'; depth++) {
      if (layer === 'fragment' || layer === 'other' || layer === 'bad' || layer === 'unknownLink') {
        this.count(layer, cut > 0);
        return false;
      }
      if (depth > this.limits.maxPacketLayers) {
        this.counters.add('tunnel_too_deep');
        return false;
      }
      layer = LAYERS[layer](packet, this);
    }
    if (packet.missing > 0) this.counters.add('truncated_frame');
    return true;
  }

  private count(outcome: DecodeResult, wasCut: boolean): void {
    if (outcome === 'other') this.counters.add('other_packets');
    else if (outcome === 'unknownLink') this.counters.add('unknown_link_type');
    else if (wasCut) this.counters.add('truncated_frame');
    else if (outcome === 'bad') this.counters.add('bad_packet');
  }
}
