import type { Side } from '../net/endpoints.js';
import type { FlowReader } from '../net/flow.js';
import type { Moment, Packet } from '../net/packet.js';
import type { HttpContext } from './context.js';
import { FastCgiCall } from './fastcgi-call.js';
import { ABORT_REQUEST, BEGIN_REQUEST, END_REQUEST, PARAMS, STDIN, STDOUT } from './fastcgi-records.js';
import { RecordParser, type RecordHandler } from './fastcgi-records.js';
import type { Peer } from './peer.js';

/** The other roles, authorizer and filter, do not answer the reader. */
const RESPONDER = 1;
/** Where BEGIN_REQUEST's content has the low byte of the role. */
const ROLE = 1;

/**
 * Reads FastCGI between a web server and an application such as php-fpm. Records carry a request id, but a kept
 * connection uses the same one again, so a response is paired only while none of the application's records was missed.
 */
export class FastCgi implements FlowReader, RecordHandler {
  private readonly calls = new Map<number, FastCgiCall>();
  private readonly up: RecordParser;
  private readonly down: RecordParser;
  private readonly now = { time: 0, order: 0 };
  /** Content bytes of the web server's present record that have been read. */
  private offset = 0;
  /** The id of the latest response that had no request, which is counted once however many records it has. */
  private unpaired = 0;

  constructor(
    private readonly peer: Peer,
    private readonly context: HttpContext,
  ) {
    context.counters.add('fastcgi_flows');
    this.up = new RecordParser(this, 'client', peer.flow.fromStart);
    this.down = new RecordParser(this, 'server', peer.flow.fromStart);
  }

  data(side: Side, packet: Packet): void {
    this.now.time = packet.time;
    this.now.order = packet.order;
    (side === this.peer.side ? this.up : this.down).read(packet);
  }

  gap(side: Side, length: number, found: Moment): void {
    Object.assign(this.now, found);
    const record = side === this.peer.side ? this.up : this.down;
    if (!record.canSkip(length)) {
      record.loseSync();
      return this.loseDirection(record);
    }
    const call = record.isInContent ? this.calls.get(record.id) : undefined;
    if (record.type === PARAMS) call?.loseParams();
    else if (record.type === STDIN) call?.loseInput();
    else if (record.type === STDOUT) call?.loseOutput();
    this.offset += record === this.up ? length : 0;
    record.skip(length);
  }

  end(side: Side): void {
    if (side !== this.peer.side) this.close();
  }

  close(): void {
    for (const id of this.calls.keys()) this.remove(id);
  }

  beginRecord(record: RecordParser): void {
    const { type, id } = record;
    if (record === this.up) this.offset = 0;
    if (type === BEGIN_REQUEST) return this.beginCall(record);
    const call = this.calls.get(id);
    if (type === STDIN || type === STDOUT) call?.endParams();
    if (type === STDOUT && !call && record.length > 0 && id !== this.unpaired) {
      this.unpaired = id;
      this.context.counters.add('unpaired_response');
    }
  }

  content(record: RecordParser, bytes: Buffer, start: number, end: number): void {
    const { type, id } = record;
    const call = this.calls.get(id);
    if (type === STDOUT) call?.addOutput(bytes, start, end);
    else if (type === STDIN) call?.addInput(bytes, start, end);
    else if (type === PARAMS) call?.addParams(bytes, start, end);
    else if (type === BEGIN_REQUEST) {
      const role = start + ROLE - this.offset;
      this.offset += end - start;
      if (role >= start && role < end && bytes[role] !== RESPONDER) this.remove(id);
    }
  }

  endRecord({ type, id, length }: RecordParser): void {
    const call = this.calls.get(id);
    if (type === END_REQUEST && id === this.unpaired) this.unpaired = 0;
    if (!call) return;
    if (type === END_REQUEST || (type === STDOUT && length === 0)) call.endOutput(true);
    else if (type === PARAMS && length === 0) call.endParams();
    else if (type === STDIN && length === 0) call.endInput();
    else if (type === ABORT_REQUEST) call.wasAborted = true;
    if (call.isOver) this.remove(id);
  }

  junk(record: RecordParser): void {
    if (record.inSync) this.context.counters.add('bad_fastcgi');
    this.loseDirection(record);
  }

  private beginCall(record: RecordParser): void {
    const { calls, context } = this;
    this.remove(record.id);
    if (calls.size >= context.limits.maxOpenRequests) {
      context.counters.add('too_many_requests');
      this.remove(calls.keys().next().value!);
    }
    this.unpaired = 0;
    calls.set(record.id, new FastCgiCall(record, this.peer, context, this.now));
  }

  /** Records of any open request may have been missed. */
  private loseDirection(record: RecordParser): void {
    for (const [id, call] of this.calls) {
      if (record === this.up) call.loseRequest();
      else {
        call.loseOutput();
        call.endOutput(false);
      }
      if (call.isOver) this.remove(id);
    }
  }

  /** Later records under this id are the rest of a known request, and not counted as unpaired. */
  private remove(id: number): void {
    const call = this.calls.get(id);
    if (!call) return;
    this.calls.delete(id);
    this.unpaired = id;
    call.close();
  }
}
