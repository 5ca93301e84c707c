import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import type { Shard } from '../core/operation.js';
import { ArchiveService, type ServiceSettings, type ServiceCounters } from './archive-service.js';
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
export class ArchiveManager {
  private readonly kept = new Map<ArchiveService, Kept>();

  constructor(
    private readonly life: Lifecycle<ServiceSettings>,
    readonly dir: string,
    private readonly metrics: { readonly own: ServiceCounters; get(name: 'queued_batches'): number },
  ) {
    life.onClose(async () => {
      await Promise.all([...this.kept.keys()].map((service) => this.close(service)));
    });
    life.onReload(async (settings) => async () => {
      for (const [service, kept] of this.kept) {
        await service.configure(settings);
        kept.expireAt = 0;
      }
    });
  }

  get shards(): Shard[] {
    return [...this.kept.keys()].map(({ shard: part }) => part);
  }

  async bytes(): Promise<number> {
    const sizes = await Promise.all([...this.kept.keys()].map(({ archive }) => archive.size()));
    return sizes.reduce((sum, size) => sum + size, 0);
  }

  /** `folder` is a partition's, and undefined for the data folder itself. */
  async open(folder: string | undefined, create: boolean): Promise<ArchiveService> {
    const { life, metrics } = this;
    const service = await ArchiveService.open(this.dir, life.current, {
      create,
      folder,
      counters: metrics.own,
      log: life.log,
    });
    const closing = new AbortController();
    this.kept.set(service, {
      closing,
      expireAt: 0,
      tending: Promise.resolve().then(() => this.tend(service, closing.signal)),
    });
    return service;
  }

  async close(service: ArchiveService): Promise<void> {
    const kept = this.kept.get(service);
    this.kept.delete(service);
    kept?.closing.abort();
    await kept?.tending;
    await service.close();
  }

  /** Indexes only in time that capture can spare: a query does the rest itself. */
  private async tend(service: ArchiveService, signal: AbortSignal): Promise<void> {
    for (let kept = this.kept.get(service); kept !== undefined; kept = this.kept.get(service)) {
      let pause = INDEX_EVERY_MS;
      try {
        if (performance.now() >= kept.expireAt) {
          kept.expireAt = performance.now() + EXPIRE_EVERY_MS;
          await service.expire();
        }
        const calm = this.metrics.get('queued_batches') <= CALM_BATCHES;
        if (calm && (await service.index.catchUp(INDEX_SLICE_MS))) pause = INDEX_SLICE_MS;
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
