// A worker thread: from frames to observations, for its share of the flows.
import { parentPort } from 'node:worker_threads';
import { FrameBatch } from '../capture/batch.js';
import { SharedCounters } from '../core/counters.js';
import { siteCounts } from '../forum/counts.js';
import type { Observation } from '../forum/observation.js';
import { type ConfiguredSite, ForumObserver } from '../forum/observer.js';
import { FactBook } from '../forum/site-facts.js';
import { HttpTap } from '../http/tap.js';
import { AutoReader } from '../ruletools/auto/reader.js';
import type { TrialReport } from '../ruletools/auto/report.js';
import { DeferringReader } from './deferring-reader.js';
import { type WorkerCount, workerCounters, type WorkerCounts } from './layers.js';
import { Packer } from './packing.js';
import type { FactsMessage, FromWorker, Job, WorkerSettings } from './protocol.js';

const REMEMBERED_CHARS = 8_000_000;

function sitesOf({ sites, siteCounters }: WorkerSettings): ConfiguredSite[] {
  return sites.map((site, at) => ({ ...site, counters: new SharedCounters([siteCounts], siteCounters[at]) }));
}

/** Each of these may have cost a write. */
const LOSSES = [
  'tcp_gap',
  'truncated_frame',
  'fragments_incomplete',
  'flow_backlog',
  'too_many_flows',
  'memory_full',
  'unanswered_requests',
  'unpaired_response',
  'too_many_requests',
  'body_gap',
  'body_unfinished',
  'body_too_large',
  'bad_encoding',
  'bad_http2',
  'http2_gap',
  'form_parts',
  'form_malformed',
  'write_incomplete',
  'internal_error',
] as const satisfies readonly WorkerCount[];

/** An error's kind and place, without its message: that may quote the traffic. */
function placeOf(error: unknown): string {
  if (!(error instanceof Error)) return 'unknown';
  return `${error.name} ${/^ {4}(at .*\.js:\d+:\d+\)?)$/m.exec(error.stack?.replace(error.message, '') ?? '')?.[1] ?? ''}`;
}

class FlowWorker {
  private readonly packer = new Packer(REMEMBERED_CHARS);
  private readonly book = new FactBook();
  private readonly counters: SharedCounters<WorkerCounts>;
  private readonly shedding: Uint8Array;
  private readonly observer: ForumObserver;
  private readonly reader: DeferringReader<unknown>;
  private readonly tap: HttpTap;
  private observations: Observation[] = [];
  private orders: number[] = [];
  private trials: TrialReport[] = [];
  private fits: [label: string, engine: string][] = [];
  private fault: string | undefined;
  private losses: number;
  private otherRequests = 0;

  constructor(settings: WorkerSettings) {
    const { book } = this;
    const counters = (this.counters = workerCounters(settings.counters));
    const emit = (observation: Observation): void => {
      this.observations.push(observation);
      this.orders.push(this.reader.order);
    };
    this.shedding = new Uint8Array(settings.shedding);
    this.observer = new ForumObserver({ ...settings, sites: sitesOf(settings), counters, book, emit });
    const auto = new AutoReader(this.observer, {
      emit,
      counters,
      report: (trial) => void this.trials.push(trial),
      fits: (...fit) => void this.fits.push(fit),
    });
    this.reader = new DeferringReader<unknown>(auto, book, (error) => {
      counters.add('internal_error');
      this.fault = placeOf(error);
      return undefined;
    });
    this.tap = new HttpTap({ ...settings, counters, reader: this.reader });
    this.losses = this.countLosses();
  }

  configure(settings: WorkerSettings): void {
    this.observer.configure({ ...settings, sites: sitesOf(settings) });
    this.tap.configure(settings);
  }

  takeFacts({ facts, job }: FactsMessage): void {
    this.book.add(facts);
    this.reader.resume(job);
  }

  run(job: Job): FromWorker {
    this.reader.job = job.number;
    if (job.kind === 'finish') this.tap.finish();
    else {
      this.observer.shedViews = Atomics.load(this.shedding, 0) === 1;
      this.tap.feed(new FrameBatch(job.buffer));
      if (job.clock !== null) this.tap.advance(job.clock);
    }
    return this.answer();
  }

  private countLosses(): number {
    return LOSSES.reduce((sum, name) => sum + this.counters.get(name), 0);
  }

  private answer(): FromWorker {
    const { tap, observations, orders, trials, fault } = this;
    const { waiting } = this.reader;
    const time = Math.min(tap.heldSince, ...waiting.map((exchange) => exchange.time));
    const order = Math.min(tap.heldSinceOrder, ...waiting.map((exchange) => exchange.order ?? 0));
    const otherHosts = [...this.observer.otherHosts()];
    const [losses, otherRequests] = [this.countLosses(), otherHosts.reduce((sum, [, count]) => sum + count, 0)];
    const answer = {
      packet: this.packer.pack(observations),
      orders,
      trials,
      fits: this.fits.splice(0),
      heldSince: Number.isFinite(order) ? { time, order } : null,
      facts: this.book.takeNews(),
      needsFacts: waiting.length > 0,
      missed: losses > this.losses,
      fault,
      otherHosts: otherRequests > this.otherRequests ? otherHosts : undefined,
    };
    [this.observations, this.orders, this.trials, this.fault] = [[], [], [], undefined];
    [this.losses, this.otherRequests] = [losses, otherRequests];
    return answer;
  }
}

const port = parentPort!;
let worker: FlowWorker | undefined;
port.on('message', (message: WorkerSettings | FactsMessage | Job) => {
  if (message.kind === 'facts') worker!.takeFacts(message);
  else if (message.kind !== 'settings') port.postMessage(JSON.stringify(worker!.run(message)));
  else if (worker === undefined) worker = new FlowWorker(message);
  else worker.configure(message);
});
