import type { FlowFacts } from '../net/flow.js';
import { distance } from '../net/packet.js';
import { isNear } from '../net/stream.js';
import type { Transaction } from './transaction.js';

interface Waiting {
  readonly transaction: Transaction;
  /** Where its response starts, unless the client was still waiting for another. Null if its segments had no ACK. */
  expects: number | null;
  /** Requests may have been lost just before it. */
  afterHole: boolean;
  /** Whatever was lost before it has been answered. */
  readonly alone: boolean;
}

/** Signs that the server has answered a request that was not captured. */
type Sign = 'none' | 'possible' | 'clear';

/**
 * Decides which request a response of HTTP/1.x answers. While nothing is lost, that is the oldest.
 * After a loss it is the request whose sender had received exactly the bytes before that response.
 * This holds only for a client that waits for each answer, so one that pipelines is not paired again.
 */
export class Pairing {
  private readonly queue: Waiting[] = [];
  private hasLost = false;
  /** A pair has been found since the latest loss. */
  private inSync = false;
  private pipelines = false;
  private inHole = false;
  private sign: Sign = 'none';
  /** What the latest request expected; undefined before the first. */
  private latest: number | null | undefined = undefined;

  constructor(private readonly flow: FlowFacts) {}

  get size(): number {
    return this.queue.length;
  }

  add(transaction: Transaction, hasAck: boolean): void {
    const expects = hasAck ? transaction.ack : null;
    if (this.latest === expects || (this.inHole && this.sign === 'none')) this.pipelines = true;
    this.queue.push({ transaction, expects, afterHole: this.inHole, alone: !this.inHole || this.sign === 'clear' });
    this.latest = expects;
    this.inHole = false;
    this.sign = 'none';
  }

  /** The latest request goes on, from a client that has by now received the bytes before `ack`. */
  continues(ack: number): void {
    const last = this.latest === ack ? undefined : this.queue.at(-1);
    if (last?.transaction.request.header('expect')) this.latest = last.expects = ack;
  }

  /** Bytes of the client were lost that may hold whole requests, unless they began `within` a known one. */
  loseRequests(within: boolean): void {
    // The requests before the hole still get their responses in turn.
    this.inSync ||= !this.hasLost && this.flow.fromStart;
    this.inHole = this.hasLost = true;
    if (within) this.sign = 'clear';
  }

  /** Bytes of the server were lost that may hold the heads of responses, unless they began `within` a known one. */
  loseResponses(within: boolean): void {
    if (this.queue.length === 0 && !within) this.sign = 'clear';
    else if (this.sign === 'none') this.sign = 'possible';
    this.loseSync();
    // A request that is still being sent may have lost no more than a "100 Continue".
    this.giveUp(this.queue.length - (this.queue.at(-1)?.transaction.requestEnded === false ? 1 : 0));
  }

  /** The server sent bytes of no known response, having received `ack`; the latest request ended at `requestEnd`. */
  stray(ack: number, requestEnd: number): void {
    if (this.latest === undefined || distance(requestEnd, ack) > 0) this.sign = 'clear';
    this.loseSync();
  }

  /** The request that a response starting at `seq` answers. It stays first in line until `take`. */
  find(seq: number, ack: number): Transaction | null {
    const first = this.queue[0];
    if (first && !first.afterHole && (this.inSync || this.isIntact(first, seq))) return this.confirm(first);
    const fits = ({ expects, alone, transaction }: Waiting): boolean =>
      expects === seq && alone && (!this.hasLost || distance(transaction.seq, ack) > 0);
    const place = this.pipelines && this.hasLost ? -1 : this.queue.findIndex(fits);
    if (place >= 0) {
      this.giveUp(place);
      return this.confirm(this.queue[0]!);
    }
    this.sign = 'clear';
    this.loseSync();
    return null;
  }

  take(): void {
    this.queue.shift();
  }

  /** Ends the oldest requests without a response. */
  giveUp(count = this.queue.length): void {
    for (const { transaction } of this.queue.splice(0, count)) transaction.endResponse();
  }

  loseSync(): void {
    this.hasLost = true;
    this.inSync = false;
  }

  /** Nothing is lost, and either all was seen or the acknowledgements tell nothing. */
  private isIntact({ expects }: Waiting, seq: number): boolean {
    return !this.hasLost && (this.flow.fromStart || expects === null || !isNear(expects, seq));
  }

  private confirm(waiting: Waiting): Transaction {
    this.inSync = true;
    waiting.afterHole = false;
    return waiting.transaction;
  }
}
