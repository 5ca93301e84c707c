// A form may need a fact, such as the site's charset, from a page that another worker reads in the same batch.
import { type FactBook, FactsNeeded } from '../forum/site-facts.js';
import type { Body, Exchange, ExchangeReader, RequestHead, ResponseHead } from '../http/exchange.js';

/** Past this, exchanges are read at once with the facts that there are. */
const MAX_DEFERRED_BYTES = 8 * 2 ** 20;
const HEAD_BYTES = 4096;

interface Deferred<Plan> {
  readonly job: number;
  readonly plan: Plan;
  readonly exchange: Exchange;
  readonly bytes: number;
}

/** A body that outlives the call which brought it, and its size. */
function copyOf(body: Body): [Body, number] {
  const bytes = body.decode();
  const copy = bytes && Buffer.from(bytes);
  return [{ length: body.length, fault: body.fault, decode: () => copy }, copy?.length ?? 0];
}

/** Puts off the exchanges that lack a fact until all workers have shared theirs. A fault costs one exchange alone. */
export class DeferringReader<Plan> implements ExchangeReader<Plan> {
  /** The number of the job being done. */
  job = 0;
  /** The frame that ended the exchange being read. */
  order = 0;
  private deferred: Deferred<Plan>[] = [];
  private bytes = 0;

  constructor(
    private readonly reader: ExchangeReader<Plan>,
    private readonly book: FactBook,
    private readonly faulted: (error: unknown) => undefined,
  ) {}

  get waiting(): readonly Exchange[] {
    return this.deferred.map(({ exchange }) => exchange);
  }

  plan(request: RequestHead): Plan | undefined {
    try {
      return this.reader.plan(request);
    } catch (error) {
      return this.faulted(error);
    }
  }

  wantsRequestBody(plan: Plan): boolean {
    return this.reader.wantsRequestBody(plan);
  }

  wantsResponseBody(plan: Plan, response: ResponseHead): boolean {
    return this.reader.wantsResponseBody(plan, response);
  }

  read(plan: Plan, exchange: Exchange, canWait = this.bytes < MAX_DEFERRED_BYTES): void {
    this.order = exchange.order ?? 0;
    this.book.canWait = canWait;
    try {
      this.reader.read(plan, exchange);
    } catch (error) {
      if (error instanceof FactsNeeded) this.defer(plan, exchange);
      else this.faulted(error);
    }
  }

  /** Reads what was put off up to this job. */
  resume(job: number): void {
    while (this.deferred[0] !== undefined && this.deferred[0].job <= job) {
      const { plan, exchange, bytes } = this.deferred.shift()!;
      this.bytes -= bytes;
      this.read(plan, exchange, false);
    }
  }

  private defer(plan: Plan, exchange: Exchange): void {
    const { request, response, time, order } = exchange;
    const [requestBody, sent] = copyOf(exchange.requestBody);
    const [responseBody, received] = copyOf(exchange.responseBody);
    const id = exchange.identity();
    const bytes = HEAD_BYTES + sent + received;
    const copy = { request, requestBody, response, responseBody, time, order, identity: () => id };
    this.deferred.push({ job: this.job, plan, exchange: copy, bytes });
    this.bytes += bytes;
  }
}
