import type { Moment } from '../net/packet.js';
import { cgiRequest, cgiResponse } from './cgi.js';
import type { HttpContext } from './context.js';
import type { HttpFault } from './counts.js';
import type { RecordParser } from './fastcgi-records.js';
import type { Peer } from './peer.js';
import { Transaction } from './transaction.js';

const OVERHEAD_BYTES = 300;
/** Each piece of a joined string has a cost of its own, which matters when records are tiny. */
const PIECE_OVERHEAD_BYTES = 64;
/** A script's headers are looked for in pieces of this size, so that little of a body is copied. */
const PIECE_BYTES = 1024;
const HEAD_END = /\n\r?\n/;

/** One request on a FastCGI connection, from BEGIN_REQUEST until both of its streams have ended. */
export class FastCgiCall {
  /** The web server gave the request up, so the script's output may end early. */
  wasAborted = false;
  private transaction: Transaction | null = null;
  private isDropped = false;
  /** The parameters and, after them, the response's head, while they are incomplete. */
  private text = '';
  /** The last two characters of the response's head so far. It begins at the start of a line. */
  private tail = '\n';
  private charged = 0;
  private answeredAt: number | null = null;
  private readonly began: Pick<RecordParser, 'seq' | 'ack' | 'time'>;

  constructor(
    { seq, ack, time }: RecordParser,
    private readonly peer: Peer,
    private readonly context: HttpContext,
    /** The moment of the bytes being read. The connection keeps it up to date. */
    private readonly now: Moment,
  ) {
    this.began = { seq, ack, time };
    this.charge(OVERHEAD_BYTES);
  }

  get isOver(): boolean {
    return this.isDropped || (this.transaction?.requestEnded === true && this.transaction.responseEnded);
  }

  addParams(bytes: Buffer, start: number, end: number): void {
    if (this.transaction || this.isDropped) return;
    if (!this.gather(bytes.toString('latin1', start, end))) this.drop('head_too_large');
  }

  endParams(): void {
    if (this.transaction || this.isDropped) return;
    const { seq, ack, time } = this.began;
    const size = this.text.length;
    const request = cgiRequest(this.takeText(), time, this.peer);
    if (!request) return this.drop('bad_head');
    this.transaction = new Transaction(request, 2 * size, seq, ack, this.context);
    this.transaction.touch(this.now);
  }

  addInput(bytes: Buffer, start: number, end: number): void {
    const { transaction } = this;
    if (!transaction || transaction.requestEnded) return;
    transaction.touch(this.now);
    transaction.requestBody.add(bytes, start, end);
  }

  endInput(): void {
    const { transaction } = this;
    if (!transaction || transaction.requestEnded) return;
    // A web server that streams an upload ends the input early when its client goes away.
    if (this.lacksInput(transaction)) transaction.requestBody.markDamaged('body_unfinished');
    transaction.touch(this.now);
    transaction.endRequest();
  }

  addOutput(bytes: Buffer, start: number, end: number): void {
    const { transaction } = this;
    if (!transaction || transaction.responseEnded) return;
    transaction.touch(this.now);
    let at = start;
    while (!transaction.response && !transaction.responseEnded && at < end)
      at = this.readHead(transaction, bytes, at, end);
    // A script may print a page for HEAD, which the web server leaves out.
    if (at < end && transaction.response && transaction.request.method !== 'HEAD') {
      transaction.responseBody.add(bytes, at, end);
    }
  }

  /** `isOrderly` if the application said that its output is complete. */
  endOutput(isOrderly: boolean): void {
    const { transaction } = this;
    if (!transaction) return this.drop(null);
    if (transaction.responseEnded) return;
    const { response, responseBody } = transaction;
    const isWhole =
      (isOrderly && !this.wasAborted) || Number(response?.header('content-length')) === responseBody.length;
    if (response && !isWhole) responseBody.markDamaged('body_unfinished');
    if (!response && isOrderly && this.text !== '') this.context.counters.add('bad_head');
    if (isOrderly) transaction.touch(this.now);
    // The application need not wait for the record that ends the input.
    if (!this.lacksInput(transaction)) transaction.endRequest();
    transaction.endResponse();
  }

  /** Bytes of the parameters were not captured. */
  loseParams(): void {
    if (!this.transaction) this.drop(null);
  }

  /** Bytes of the input were not captured. */
  loseInput(): void {
    if (this.transaction?.requestEnded === false) this.transaction.requestBody.markDamaged('body_gap');
  }

  /** Bytes of the output were not captured. Without its whole head, there is no response. */
  loseOutput(): void {
    const { transaction } = this;
    if (!transaction || transaction.responseEnded) return;
    transaction.touch(this.now);
    if (transaction.response) transaction.responseBody.markDamaged('body_gap');
    else transaction.endResponse();
  }

  /** The web server's records can no longer be told apart. An input of the declared length is still whole. */
  loseRequest(): void {
    const { transaction } = this;
    if (!transaction) return this.drop(null);
    const isWhole = Number(transaction.request.header('content-length') ?? 0) === transaction.requestBody.length;
    if (!isWhole) this.loseInput();
    transaction.endRequest();
  }

  /** Ends whatever is still open, and frees its memory. */
  close(): void {
    this.endOutput(false);
    this.transaction?.abandon();
    this.charge(-this.charged);
  }

  private lacksInput({ request, requestBody }: Transaction): boolean {
    return requestBody.length < Number(request.header('content-length'));
  }

  /** Gives the place after the bytes that it has taken. */
  private readHead(transaction: Transaction, bytes: Buffer, start: number, end: number): number {
    const piece = bytes.toString('latin1', start, Math.min(end, start + PIECE_BYTES));
    const window = this.tail + piece;
    const blank = HEAD_END.exec(window);
    const taken = blank ? blank.index + blank[0].length - this.tail.length : piece.length;
    this.tail = window.slice(-2);
    this.answeredAt ??= this.now.time;
    if (!this.gather(piece.slice(0, taken))) {
      this.context.counters.add('head_too_large');
      this.takeText();
      transaction.endResponse();
    } else if (blank) {
      const head = this.takeText();
      transaction.answer(cgiResponse(head, this.answeredAt), 2 * head.length);
    }
    return start + taken;
  }

  /** False if the text has grown past the limit. */
  private gather(piece: string): boolean {
    this.text += piece;
    this.charge(piece.length + PIECE_OVERHEAD_BYTES);
    return this.text.length <= this.context.limits.maxHeadBytes;
  }

  private takeText(): string {
    const { text } = this;
    this.text = '';
    this.charge(OVERHEAD_BYTES - this.charged);
    return text;
  }

  private drop(reason: HttpFault | null): void {
    if (reason !== null) this.context.counters.add(reason);
    this.isDropped = true;
  }

  private charge(bytes: number): void {
    this.charged += bytes;
    this.peer.flow.account.charge(bytes);
  }
}
