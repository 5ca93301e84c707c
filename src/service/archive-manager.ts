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

interface Managed {
  readonly closing: AbortController;
  readonly maintaining: Promise<void>;
  /** By `performance.now()`. */
  expireAt: number;
}

/** The archives that a daemon holds. It applies their retention, keeps their indexes up, and has them follow reloads. */
export class ArchiveManager {
  private readonly managed = new Map<ArchiveService, Managed>();

  constructor(
    private readonly life: Lifecycle<ServiceSettings>,
    readonly dir: string,
    private readonly metrics: { readonly own: ServiceCounters; get(name: 'queued_batches'): number },
  ) {
    life.onClose(async () => {
      await Promise.all([...this.managed.keys()].map((service) => this.close(service)));
    });
    life.onReload(async (settings) => async () => {
      for (const [service, managed] of this.managed) {
        await service.configure(settings);
        managed.expireAt = 0;
      }
    });
  }

  get shards(): Shard[] {
    return [...this.managed.keys()].map(({ shard }) => shard);
  }

  async bytes(): Promise<number> {
    const sizes = await Promise.all([...this.managed.keys()].map(({ archive }) => archive.size()));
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
    this.managed.set(service, {
      closing,
      expireAt: 0,
      maintaining: Promise.resolve().then(() => this.maintain(service, closing.signal)),
    });
    return service;
  }

  async close(service: ArchiveService): Promise<void> {
    const managed = this.managed.get(service);
    this.managed.delete(service);
    managed?.closing.abort();
    await managed?.maintaining;
    await service.close();
  }

  /** Indexes only in time that capture can spare: a query does the rest itself. */
  private async maintain(service: ArchiveService, signal: AbortSignal): Promise<void> {
    for (let managed = this.managed.get(service); managed !== undefined; managed = this.managed.get(service)) {
      let pause = INDEX_EVERY_MS;
      try {
        if (performance.now() >= managed.expireAt) {
          managed.expireAt = performance.now() + EXPIRE_EVERY_MS;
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
