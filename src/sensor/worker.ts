// A worker thread: from frames to observations, for its share of the flows.
import { parentPort } from 'node:worker_threads';
import { FrameBatch } from '../capture/batch.js';
import { SharedCounters } from '../core/counters.js';
import { siteCounts } from '../forum/counts.js';
import type { Observation } from '../forum/observation.js';
import { ForumObserver } from '../forum/observer.js';
import type { ExchangeReader } from '../http/exchange.js';
import { HttpTap } from '../http/tap.js';
import { workerCounters } from './layers.js';
import { Packer } from './packing.js';
import type { FromWorker, Job, WorkerSettings } from './protocol.js';

const REMEMBERED_CHARS = 8_000_000;

type ObserverSites = ConstructorParameters<typeof ForumObserver>[0]['sites'];

function sitesOf({ sites, siteCounters }: WorkerSettings): ObserverSites {
  return sites.map((site, at) => ({ ...site, counters: new SharedCounters([siteCounts], siteCounters[at]) }));
}

/** A fault while reading one exchange costs that exchange alone. */
function guarded<Plan>(reader: ExchangeReader<Plan>, faulted: (error: unknown) => undefined): ExchangeReader<Plan> {
  return {
    plan(request) {
      try {
        return reader.plan(request);
      } catch (error) {
        return faulted(error);
      }
    },
    wantsRequestBody: (plan) => reader.wantsRequestBody(plan),
    wantsResponseBody: (plan, response) => reader.wantsResponseBody(plan, response),
    read(plan, exchange) {
      try {
        reader.read(plan, exchange);
      } catch (error) {
        faulted(error);
      }
    },
  };
}

/** An error's kind and place, without its message: that may quote the traffic. */
function placeOf(error: unknown): string {
  if (!(error instanceof Error)) return 'unknown';
  return `${error.name} ${/^ {4}(at .*\.js:\d+:\d+\)?)$/m.exec(error.stack?.replace(error.message, '') ?? '')?.[1] ?? ''}`;
}

class Reading {
  private readonly packer = new Packer(REMEMBERED_CHARS);
  private readonly shedding: Uint8Array;
  private readonly observer: ForumObserver;
  private readonly tap: Pick<HttpTap<unknown>, 'feed' | 'advance' | 'finish' | 'configure' | 'heldSince'>;
  private observations: Observation[] = [];
  private fault: string | undefined;

  constructor(settings: WorkerSettings) {
    const counters = workerCounters(settings.counters);
    this.shedding = new Uint8Array(settings.shedding);
    this.observer = new ForumObserver({
      ...settings,
      sites: sitesOf(settings),
      counters,
      emit: (observation) => void this.observations.push(observation),
    });
    const reader = guarded(this.observer, (error) => {
      counters.add('internal_error');
      this.fault = placeOf(error);
      return undefined;
    });
    this.tap = new HttpTap({ ...settings, counters, reader });
  }

  configure(settings: WorkerSettings): void {
    this.observer.configure({ ...settings, sites: sitesOf(settings) });
    this.tap.configure(settings);
  }

  do(job: Job): FromWorker {
    if (job.kind === 'finish') {
      this.tap.finish();
      return { ...this.harvest(), heldSince: null, otherHosts: [...this.observer.otherHosts()] };
    }
    this.observer.shedViews = Atomics.load(this.shedding, 0) === 1;
    this.tap.feed(new FrameBatch(job.buffer));
    if (job.clock !== null) this.tap.advance(job.clock);
    return this.harvest();
  }

  private harvest(): FromWorker {
    const heldSince = Number.isFinite(this.tap.heldSince) ? this.tap.heldSince : null;
    const answer = { packet: this.packer.pack(this.observations), heldSince, fault: this.fault };
    this.observations = [];
    this.fault = undefined;
    return answer;
  }
}

const port = parentPort!;
let reading: Reading | undefined;
port.on('message', (message: WorkerSettings | Job) => {
  if (message.kind !== 'settings') port.postMessage(JSON.stringify(reading!.do(message)));
  else if (reading === undefined) reading = new Reading(message);
  else reading.configure(message);
});
