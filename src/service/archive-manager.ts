import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import type { Part } from '../core/operation.js';
import { Holder, type HolderSettings, type ServiceCounters } from './archive-service.js';
import type { Lifecycle } from '../core/lifecycle.js';

const EXPIRE_EVERY_MS = 3_600_000;
const INDEX_EVERY_MS = 1000;
const INDEX_SLICE_MS = 50;
/** More batches than this in the queue mean that capture needs the thread. */
const CALM_BATCHES = 1;

interface Kept {
  readonly closing: AbortController;
  readonly tending: Promise<void>;
  /** By `performance.now()`. */
  expireAt: number;
}

/** The archives that a daemon holds. It applies their retention, keeps their indexes up, and has them follow reloads. */
export class Shelf {
  private readonly kept = new Map<Holder, Kept>();

  constructor(
    private readonly life: Lifecycle<HolderSettings>,
    readonly dir: string,
    private readonly ledger: { readonly own: ServiceCounters; get(name: 'queued_batches'): number },
  ) {
    life.onClose(async () => {
      await Promise.all([...this.kept.keys()].map((holder) => this.close(holder)));
    });
    life.onReload(async (settings) => async () => {
      for (const [holder, kept] of this.kept) {
        await holder.configure(settings);
        kept.expireAt = 0;
      }
    });
  }

  get parts(): Part[] {
    return [...this.kept.keys()].map(({ part }) => part);
  }

  async bytes(): Promise<number> {
    const sizes = await Promise.all([...this.kept.keys()].map(({ archive }) => archive.size()));
    return sizes.reduce((sum, size) => sum + size, 0);
  }

  /** `folder` is a partition's, and undefined for the data folder itself. */
  async open(folder: string | undefined, create: boolean): Promise<Holder> {
    const { life, ledger } = this;
    const holder = await Holder.open(this.dir, life.current, { create, folder, tally: ledger.own, log: life.log });
    const closing = new AbortController();
    this.kept.set(holder, {
      closing,
      expireAt: 0,
      tending: Promise.resolve().then(() => this.tend(holder, closing.signal)),
    });
    return holder;
  }

  async close(holder: Holder): Promise<void> {
    const kept = this.kept.get(holder);
    this.kept.delete(holder);
    kept?.closing.abort();
    await kept?.tending;
    await holder.close();
  }

  /** Indexes only in time that capture can spare: a query does the rest itself. */
  private async tend(holder: Holder, signal: AbortSignal): Promise<void> {
    for (let kept = this.kept.get(holder); kept !== undefined; kept = this.kept.get(holder)) {
      let pause = INDEX_EVERY_MS;
      try {
        if (performance.now() >= kept.expireAt) {
          kept.expireAt = performance.now() + EXPIRE_EVERY_MS;
          await holder.archive.expire(Date.now());
        }
        const calm = this.ledger.get('queued_batches') <= CALM_BATCHES;
        if (calm && (await holder.index.catchUp(INDEX_SLICE_MS))) pause = INDEX_SLICE_MS;
      } catch (error) {
        this.life.log.error(
          { cause: messageOf(error) },
          'retention or indexing failed, and will be tried again in an hour',
        );
        pause = EXPIRE_EVERY_MS;
      }
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }
}
