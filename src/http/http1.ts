import { otherSide, type Side } from '../net/endpoints.js';
import type { FlowFacts, FlowReader } from '../net/flow.js';
import type { Moment, Packet } from '../net/packet.js';
import type { HttpContext } from './context.js';
import { BodyFramer } from './framer.js';
import { HeadScanner, type FoundHead, type Scan } from './head-scanner.js';
import { Request, Response } from './heads.js';
import { Pairing } from './pairing.js';
import { Peer } from './peer.js';
import { Transaction } from './transaction.js';

const LF = 10;

class Direction {
  readonly heads: HeadScanner;
  readonly framer = new BodyFramer();
  /** The exchange whose body is being read. */
  current: Transaction | null = null;
  /** Bytes were lost or not understood before it was known which side is the client. */
  lostBeforeRoles = false;

  constructor(flow: FlowFacts) {
    this.heads = new HeadScanner(flow.account);
    this.heads.resyncing = !flow.fromStart;
  }
}

/** Reads a connection as HTTP/1.x. The first head shows which side is the client. */
export class Http1 implements FlowReader {
  peer: Peer | null = null;
  /** It has become a tunnel or another protocol. */
  private upgraded = false;
  /** The request that upgraded the connection to HTTP/2, in which its response follows. */
  h2cRequest: Transaction | null = null;
  /** The client that a PROXY protocol header named. */
  announced: string | null = null;
  private readonly directions: readonly [Direction, Direction];
  private readonly pairing: Pairing;
  /** The sequence number after the latest bytes of a known request. */
  private requestEnd = 0;

  constructor(
    private readonly flow: FlowFacts,
    private readonly context: HttpContext,
  ) {
    this.directions = [new Direction(flow), new Direction(flow)];
    this.pairing = new Pairing(flow);
  }

  data(side: Side, packet: Packet): void {
    const direction = this.directions[side];
    const base = (packet.seq - packet.at) | 0;
    while (packet.at < packet.end && !this.upgraded) {
      if (direction.current) this.readBody(side, direction.current, packet);
      else {
        const scan = direction.heads.scan(packet, base, this.context.limits.maxHeadBytes);
        if (scan === 'more') return;
        if (scan !== 'head' || !this.readHead(side, direction.heads.take()!, packet, true)) {
          this.stepOverJunk(side, scan, packet);
          continue;
        }
      }
      if (side === this.peer?.side) this.requestEnd = (base + packet.at) | 0;
    }
  }

  gap(side: Side, length: number, moment: Moment): void {
    const direction = this.directions[side];
    const { current, framer } = direction;
    if (current) {
      current.touch(moment);
      const beyond = framer.skip(length, side === this.peer?.side ? current.requestBody : current.responseBody);
      if (!framer.isOpen) this.endMessage(side, current);
      if (beyond === 0) return;
    }
    this.resync(side, current !== null && framer.state === 'broken');
  }

  end(side: Side): void {
    this.readUnfinishedHead(side);
    const { current, framer } = this.directions[side];
    const isClient = side === this.peer?.side;
    if (current) {
      const isWhole = framer.state === 'untilClose' || framer.state === 'trailer';
      if (!isWhole) (isClient ? current.requestBody : current.responseBody).markDamaged('body_unfinished');
      this.endMessage(side, current);
    }
    if (!isClient) this.pairing.giveUp();
  }

  close(): void {
    this.readUnfinishedHead(0);
    this.readUnfinishedHead(1);
    for (const direction of this.directions) {
      direction.current?.abandon();
      direction.current = null;
    }
    this.pairing.giveUp();
  }

  private readUnfinishedHead(side: Side): void {
    const head = this.directions[side].heads.take();
    if (head && !this.upgraded) this.readHead(side, head, head, false);
  }

  /** False if the head is of the wrong kind for its side. */
  private readHead(side: Side, head: FoundHead, moment: Moment, isWhole: boolean): boolean {
    const client = head.status === 0 ? side : otherSide(side);
    const peer = this.peer ?? this.assignRoles(client);
    if (peer.side !== client) return false;
    if (head.status === 0) this.readRequest(peer, head, moment, isWhole);
    else this.readResponse(side, head, moment, isWhole);
    return true;
  }

  private assignRoles(client: Side): Peer {
    this.context.counters.add('http_flows');
    if (this.directions[client].lostBeforeRoles) this.pairing.loseRequests(false);
    if (this.directions[otherSide(client)].lostBeforeRoles) this.pairing.loseResponses(false);
    return (this.peer = new Peer(this.flow, client, this, this.context));
  }

  private readRequest(peer: Peer, head: FoundHead, moment: Moment, isWhole: boolean): void {
    const { context, pairing } = this;
    const direction = this.directions[peer.side];
    const { framer } = direction;
    if (pairing.size >= context.limits.maxOpenRequests) {
      context.counters.add('too_many_requests');
      pairing.giveUp(1);
      pairing.loseSync();
    }
    const request = new Request(head.time, head.fields, head.method, head.target, peer);
    const transaction = new Transaction(request, head.size, head.seq, head.ack, context);
    transaction.touch(moment);
    if (!isWhole) transaction.requestBody.markDamaged('body_unfinished');
    pairing.add(transaction, head.hasAck);
    direction.current = transaction;
    if (!framer.start(request, 'done')) this.breakMessage(peer.side, transaction, 'bad_length');
    else if (!framer.isOpen) this.endMessage(peer.side, transaction);
  }

  private readResponse(side: Side, head: FoundHead, moment: Moment, isWhole: boolean): void {
    const direction = this.directions[side];
    const { heads, framer } = direction;
    const { status } = head;
    const transaction = this.pairing.find(head.seq, head.ack);
    if (status >= 100 && status < 200 && status !== 101) return;
    if (!transaction) {
      // Without the request it is not known whether a body follows, so the next head is searched for.
      this.context.counters.add('unpaired_response');
      heads.resyncing = true;
      return;
    }
    this.pairing.take();
    const response = new Response(head.time, head.fields, status);
    if (status === 101 && transaction.requestEnded && response.list('upgrade').includes('h2c')) {
      this.h2cRequest = transaction;
      return this.upgrade();
    }
    transaction.answer(response, head.size);
    transaction.touch(moment);
    if (!isWhole) transaction.responseBody.markDamaged('body_unfinished');
    this.endRefusedRequest(otherSide(side), transaction);
    direction.current = transaction;

    const { method } = transaction.request;
    if (status === 101 || (method === 'CONNECT' && status >= 200 && status < 300)) {
      this.endMessage(side, transaction);
      this.context.counters.add('upgraded_flows');
      this.upgrade();
    } else if (method === 'HEAD' || status === 204 || status === 304) this.endMessage(side, transaction);
    else if (!framer.start(response, 'untilClose')) this.breakMessage(side, transaction, 'bad_length');
    else if (!framer.isOpen) this.endMessage(side, transaction);
  }

  private upgrade(): void {
    this.upgraded = true;
    this.close();
  }

  /** A client that asked before sending its body, and got a final answer, may send the body or not. */
  private endRefusedRequest(client: Side, transaction: Transaction): void {
    if (transaction.requestEnded || transaction.requestBody.length > 0 || !transaction.request.header('expect')) return;
    transaction.requestBody.markDamaged('body_unfinished');
    this.endMessage(client, transaction);
    this.directions[client].heads.resyncing = true;
  }

  private readBody(side: Side, transaction: Transaction, packet: Packet): void {
    const { framer } = this.directions[side];
    const isClient = side === this.peer?.side;
    if (isClient) this.pairing.continues(packet.ack);
    transaction.touch(packet);
    framer.read(packet, isClient ? transaction.requestBody : transaction.responseBody);
    if (framer.state === 'broken') this.breakMessage(side, transaction, 'bad_chunk');
    else if (framer.state === 'done') this.endMessage(side, transaction);
  }

  private endMessage(side: Side, transaction: Transaction): void {
    this.directions[side].current = null;
    if (side === this.peer?.side) transaction.endRequest();
    else transaction.endResponse();
  }

  private breakMessage(side: Side, transaction: Transaction, fault: 'bad_length' | 'bad_chunk'): void {
    const body = side === this.peer?.side ? transaction.requestBody : transaction.responseBody;
    if (!body.isWanted) this.context.counters.add(fault);
    body.markDamaged(fault);
    this.endMessage(side, transaction);
    this.resync(side, true);
  }

  /** Where the next message starts is no longer known, nor how many were missed. */
  private resync(side: Side, withinMessage: boolean): void {
    const direction = this.directions[side];
    direction.heads.reset();
    direction.heads.resyncing = true;
    if (!this.peer) direction.lostBeforeRoles = true;
    else if (side === this.peer.side) this.pairing.loseRequests(withinMessage);
    else this.pairing.loseResponses(withinMessage);
  }

  private stepOverJunk(side: Side, scan: Scan, packet: Packet): void {
    const { heads } = this.directions[side];
    const isClient = side === this.peer?.side;
    const wasInSync = !heads.resyncing;
    // Any long line of another protocol may begin like a request.
    if (scan === 'tooLarge' && (this.peer || wasInSync)) this.context.counters.add('head_too_large');
    else if (wasInSync && this.peer) this.context.counters.add('bad_head');
    heads.resyncing = true;

    // A server answers what looks like a request. Stray bytes after a body, it does not.
    if (!this.peer || scan === 'tooLarge' || (isClient && wasInSync && scan === 'malformed')) {
      this.resync(side, false);
    } else if (!isClient) this.pairing.stray(packet.ack, this.requestEnd);
    if (scan === 'malformed') return;

    // A response that can be paired starts a segment, but a pipelined request may start at any line.
    let { at } = packet;
    if (isClient) while (at < packet.end && packet.bytes[at] !== LF) at += 1;
    packet.at = isClient ? at : packet.end;
  }
}
