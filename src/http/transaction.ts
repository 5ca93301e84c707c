import { hash } from 'node:crypto';
import type { Moment } from '../net/packet.js';
import { MessageBody } from './body.js';
import type { HttpContext } from './context.js';
import type { Exchange } from './exchange.js';
import type { Request, Response } from './heads.js';

/** What an exchange under way costs beside its heads and bodies. */
const OVERHEAD_BYTES = 1000;

/** An exchange under way. It is handed to the reader once both of its messages have ended. */
export class Transaction implements Exchange {
  response: Response | null = null;
  readonly requestBody: MessageBody;
  readonly responseBody: MessageBody;
  time: number;
  order = 0;
  requestEnded = false;
  responseEnded = false;
  private readonly plan: unknown;
  private charged = 0;

  constructor(
    readonly request: Request,
    headBytes: number,
    /** The TCP sequence and acknowledgement numbers at the request's first byte. */
    readonly seq: number,
    readonly ack: number,
    private readonly context: HttpContext,
  ) {
    const { account } = request.peer.flow;
    this.time = request.time;
    this.requestBody = new MessageBody(context, account, context.requestDecoder);
    this.responseBody = new MessageBody(context, account, context.responseDecoder);
    this.charge(OVERHEAD_BYTES + 2 * headBytes);
    context.counters.add('exchanges');
    const { isRelayed } = request;
    if (isRelayed) context.counters.add('relayed_requests');
    this.plan = isRelayed && !context.everyLeg ? undefined : context.reader.plan(request);
    if (this.plan !== undefined && context.reader.wantsRequestBody(this.plan)) this.requestBody.keep(request);
  }

  identity(): string {
    const { peer, method, host, target } = this.request;
    return hash('sha256', `${this.seq} ${this.ack} ${peer.ports} ${method} ${host} ${target}`).slice(0, 32);
  }

  /** Notes that a byte of the exchange came at this moment. */
  touch({ time, order }: Moment): void {
    if (order <= this.order) return;
    this.time = time;
    this.order = order;
  }

  answer(response: Response, headBytes: number): void {
    this.response = response;
    this.charge(2 * headBytes);
    if (this.plan !== undefined && this.context.reader.wantsResponseBody(this.plan, response)) {
      this.responseBody.keep(response);
    }
  }

  endRequest(): void {
    if (this.requestEnded) return;
    this.requestEnded = true;
    if (this.responseEnded) this.deliver();
  }

  /** Also when there is no response, and none is to be expected. */
  endResponse(): void {
    if (this.responseEnded) return;
    this.responseEnded = true;
    if (this.requestEnded) this.deliver();
  }

  /** Ends whatever is still open. */
  abandon(): void {
    if (!this.requestEnded) this.requestBody.markDamaged('body_unfinished');
    if (!this.responseEnded) this.responseBody.markDamaged('body_unfinished');
    this.endRequest();
    this.endResponse();
  }

  private charge(bytes: number): void {
    this.charged += bytes;
    this.request.peer.flow.account.charge(bytes);
  }

  private deliver(): void {
    if (this.response === null) this.context.counters.add('unanswered_requests');
    if (this.plan !== undefined) this.context.reader.read(this.plan, this);
    this.requestBody.release();
    this.responseBody.release();
    this.charge(-this.charged);
  }
}
