import type { Side } from '../net/endpoints.js';
import type { FlowReader } from '../net/flow.js';
import type { Moment, Packet } from '../net/packet.js';
import type { MessageBody } from './body.js';
import type { HttpContext } from './context.js';
import { ListedFields, type Fields } from './fields.js';
import { Message, Request, Response } from './heads.js';
import { HeaderDecoder } from './hpack.js';
import * as frames from './http2-frames.js';
import { FrameParser, type FrameHandler } from './http2-frames.js';
import { HTTP2_PREFACE } from './opening.js';
import type { Peer } from './peer.js';
import { Transaction } from './transaction.js';

/** What the two header tables and their decoders cost when empty. */
const OVERHEAD_BYTES = 4000;

/** A header block under way, with the frame that began it. */
interface Block extends Pick<FrameParser, 'type' | 'flags' | 'stream' | 'seq' | 'ack' | 'time'> {
  text: string;
  charged: number;
}

/** Reads cleartext HTTP/2 with prior knowledge or after `Upgrade: h2c`. Streams carry their own ids, so pairing needs no care. */
export class Http2 implements FlowReader, FrameHandler {
  private readonly streams = new Map<number, Transaction>();
  private readonly up = new FrameParser(this, HTTP2_PREFACE.length);
  private readonly down = new FrameParser(this, 0);
  private readonly decoders = [new HeaderDecoder(), new HeaderDecoder()] as const;
  private readonly blocks: [Block | null, Block | null] = [null, null];
  private latestStream = 0;
  /** The moment of the bytes being read. */
  private readonly now = { time: 0, order: 0 };
  private givenUp = false;

  constructor(
    private readonly peer: Peer,
    private readonly context: HttpContext,
    /** The HTTP/1.1 request that upgraded the connection. It becomes stream 1 (RFC 7540, section 3.2). */
    upgrading?: Transaction,
  ) {
    if (upgrading) this.streams.set((this.latestStream = 1), upgrading);
    else context.counters.add('http2_flows');
    peer.flow.account.charge(OVERHEAD_BYTES);
  }

  data(side: Side, packet: Packet): void {
    this.now.time = packet.time;
    this.now.order = packet.order;
    if (!this.givenUp) (side === this.peer.side ? this.up : this.down).read(packet);
  }

  /** Only a gap within a body can be stepped over. Any other may have changed the header table. */
  gap(side: Side, length: number, found: Moment): void {
    Object.assign(this.now, found);
    const frame = side === this.peer.side ? this.up : this.down;
    if (!frame.canSkip(length)) return this.giveUp('http2_gap');
    const body = this.bodyOf(frame);
    body?.markDamaged('body_gap');
    if (body) body.length += length;
    frame.skip(length);
  }

  end(side: Side): void {
    if (side !== this.peer.side) this.close();
  }

  close(): void {
    this.givenUp = true;
    for (const transaction of this.streams.values()) transaction.abandon();
    this.streams.clear();
  }

  content(frame: FrameParser, bytes: Buffer, start: number, end: number): void {
    if (frame.type === frames.DATA) return this.bodyOf(frame)?.add(bytes, start, end);
    const block = this.blockOf(frame);
    if (!block) return;
    if (block.text.length + end - start > this.context.limits.maxHeadBytes) return this.giveUp('head_too_large');
    block.text += bytes.toString('latin1', start, end);
    block.charged += end - start + 64;
    this.peer.flow.account.charge(end - start + 64);
  }

  endFrame(frame: FrameParser): void {
    const block = this.blockOf(frame);
    if (block) {
      if (frame.flags & frames.END_HEADERS) this.endBlock(frame === this.up, block);
    } else if (frame.type === frames.DATA) this.proceed(frame === this.up, frame);
    else if (frame.type === frames.RST_STREAM) this.abandon(frame.stream);
  }

  private bodyOf(frame: FrameParser): MessageBody | undefined {
    const transaction = this.streams.get(frame.stream);
    if (frame === this.up) return transaction?.requestEnded === false ? transaction.requestBody : undefined;
    return transaction?.response && !transaction.responseEnded ? transaction.responseBody : undefined;
  }

  private blockOf(frame: FrameParser): Block | null {
    const { type, flags, stream, seq, ack, time } = frame;
    const place = frame === this.up ? 0 : 1;
    if (this.givenUp) return null;
    if (type === frames.CONTINUATION) return this.blocks[place];
    if (type !== frames.HEADERS && type !== frames.PUSH_PROMISE) return null;
    return (this.blocks[place] ??= { type, flags, stream, seq, ack, time, text: '', charged: 0 });
  }

  private endBlock(fromClient: boolean, block: Block): void {
    const { maxHeadBytes } = this.context.limits;
    const place = fromClient ? 0 : 1;
    const decoder = this.decoders[place];
    const tableBytes = decoder.tableBytes;
    const fields = decoder.decode(Buffer.from(block.text, 'latin1'), maxHeadBytes);
    this.blocks[place] = null;
    this.peer.flow.account.charge(2 * (decoder.tableBytes - tableBytes) - block.charged);
    if (!fields) return this.giveUp('bad_http2');
    if (block.type === frames.PUSH_PROMISE) return;
    if (decoder.size > maxHeadBytes) {
      this.context.counters.add('head_too_large');
      return this.abandon(block.stream);
    }
    if (fromClient) this.readRequest(block, new ListedFields(fields), decoder.size);
    else this.readResponse(block, new ListedFields(fields), decoder.size);
    this.proceed(fromClient, block);
  }

  private readRequest(block: Block, fields: Fields, size: number): void {
    // A later block on a stream is its trailer.
    if (block.stream <= this.latestStream) return;
    this.latestStream = block.stream;
    const head = new Message(block.time, fields);
    const method = head.header(':method');
    const authority = head.header(':authority');
    const target = head.header(':path') ?? authority;
    if (method === undefined || target === undefined) return this.context.counters.add('bad_head');
    if (this.streams.size >= this.context.limits.maxOpenRequests) {
      this.context.counters.add('too_many_requests');
      this.abandon(this.streams.keys().next().value!);
    }
    const request = new Request(block.time, fields, method, target, this.peer, authority);
    this.streams.set(block.stream, new Transaction(request, size, block.seq, block.ack, this.context));
  }

  private readResponse(block: Block, fields: Fields, size: number): void {
    const transaction = this.streams.get(block.stream);
    const status = Number(new Message(block.time, fields).header(':status'));
    if (!(status >= 200 && status <= 999) || transaction?.response) return;
    if (transaction) transaction.answer(new Response(block.time, fields, status), size);
    else if (block.stream % 2 === 1) this.context.counters.add('unpaired_response');
  }

  private proceed(fromClient: boolean, { stream, flags }: Pick<Block, 'stream' | 'flags'>): void {
    const transaction = this.streams.get(stream);
    transaction?.touch(this.now);
    if (!transaction || !(flags & frames.END_STREAM)) return;
    if (fromClient) transaction.endRequest();
    else transaction.endResponse();
    if (transaction.requestEnded && transaction.responseEnded) this.streams.delete(stream);
  }

  private abandon(stream: number): void {
    this.streams.get(stream)?.abandon();
    this.streams.delete(stream);
  }

  private giveUp(reason: 'http2_gap' | 'bad_http2' | 'head_too_large'): void {
    if (!this.givenUp) this.context.counters.add(reason);
    this.close();
  }
}
