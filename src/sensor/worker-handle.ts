import { Worker } from 'node:worker_threads';
import type { Observation } from '../forum/observation.js';
import type { FactList } from '../forum/site-facts.js';
import { Unpacker } from './packing.js';
import type { FactsMessage, FromWorker, Job, WorkerSettings } from './protocol.js';

/** A job that has killed two workers is the cause, and is given up. */
const ATTEMPTS = 2;
/** So many deaths with no job done between them mean that no worker can live. */
const HOPELESS_DEATHS = 10;
/** Half of V8's default. Nearly all that a worker makes dies with its page. */
const YOUNG_HEAP_MB = 24;

export interface WorkerResult extends Omit<FromWorker, 'packet' | 'fault'> {
  readonly observations: Observation[];
  /** The size of the worker's answer. */
  readonly bytes: number;
}

const GIVEN_UP: WorkerResult = {
  observations: [],
  orders: [],
  trials: [],
  heldSince: null,
  facts: [],
  needsFacts: false,
  missed: true,
  bytes: 0,
};

interface Pending {
  readonly job: Job;
  attempts: number;
  readonly resolve: (open: () => WorkerResult) => void;
  readonly reject: (error: unknown) => void;
}

export interface WorkerEvents {
  died(error: unknown): void;
  /** Where in the code an exchange set off a fault. */
  faulted(place: string): void;
  /** All that is known, for a worker that starts. */
  facts(): FactList;
}

/** One share of the flows, and the worker thread that reads them. A worker that dies is replaced, and its jobs are done again. */
export class WorkerHandle {
  private thread: Worker | undefined;
  private settings: WorkerSettings | undefined;
  private pending: Pending[] = [];
  private deathsInARow = 0;
  private closed = false;

  constructor(
    private readonly heapBytes: number,
    private readonly events: WorkerEvents,
  ) {
    this.spawn();
  }

  /** Holds for the jobs that follow. */
  configure(settings: WorkerSettings): void {
    const isFirst = this.settings === undefined;
    this.settings = settings;
    this.thread?.postMessage(settings);
    if (isFirst) this.tell(this.events.facts(), 0);
  }

  tell(facts: FactList, job: number): void {
    this.thread?.postMessage({ kind: 'facts', facts, job } satisfies FactsMessage);
  }

  /** Gives a function that decodes the answer. Call each once and in order, as late as can be: text is leaner than objects. */
  run(job: Job): Promise<() => WorkerResult> {
    return new Promise((resolve, reject) => {
      if (this.thread === undefined) throw new Error('the workers have ended');
      this.pending.push({ job, attempts: 0, resolve, reject });
      this.thread.postMessage(job);
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.thread?.terminate();
  }

  private spawn(): void {
    const thread = new Worker(new URL('./worker.js', import.meta.url), {
      resourceLimits: { maxOldGenerationSizeMb: this.heapBytes / 2 ** 20, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    const unpacker = new Unpacker();
    let cause: unknown = new Error('a worker thread exited');
    thread.on('message', (json: string) => {
      this.deathsInARow = 0;
      this.pending.shift()?.resolve(() => {
        const { packet, fault, ...rest } = JSON.parse(json) as FromWorker;
        if (fault !== undefined) this.events.faulted(fault);
        return { observations: unpacker.unpack(packet), bytes: json.length, ...rest };
      });
    });
    thread.on('error', (error) => (cause = error));
    thread.on('exit', () => this.replace(cause));
    this.thread = thread;
    if (this.settings !== undefined) {
      thread.postMessage(this.settings);
      this.tell(this.events.facts(), 0);
    }
    for (const { job } of this.pending) thread.postMessage(job);
  }

  private replace(cause: unknown): void {
    this.thread = undefined;
    if (this.closed || ++this.deathsInARow === HOPELESS_DEATHS) {
      for (const { reject } of this.pending.splice(0)) reject(cause);
      return;
    }
    this.events.died(cause);
    const current = this.pending[0];
    if (current !== undefined && ++current.attempts === ATTEMPTS) this.pending.shift()?.resolve(() => GIVEN_UP);
    this.spawn();
  }
}
