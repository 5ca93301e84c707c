import pLimit from 'p-limit';
import type { ForumEvent } from '../archive/format/records.js';
import type { ArchiveService } from './archive-service.js';
import type { Delivery, Sink } from '../sensor/sink.js';

/** Longer means fewer writes of the records that every view touches; shorter means that events appear sooner. */
const LIVE_SAVE_MS = 500;
const FILE_SAVE_MS = 1500;

export type EventListener = (events: readonly ForumEvent[]) => Promise<void>;

/** Stores into the archive that this process holds. An event is reported only once it is on disk. */
export class ArchiveSink implements Sink {
  readonly readerKey: Uint8Array;
  readonly folder: string;
  private unreported: ForumEvent[] = [];
  private unsaved = 0;
  private unsavedBytes = 0;
  private readonly inTurn = pLimit(1);
  private timer: NodeJS.Timeout | undefined;
  private failure: Error | undefined;

  constructor(
    private readonly service: ArchiveService,
    private readonly tell: EventListener,
  ) {
    this.readerKey = Buffer.from(service.archive.readerKey, 'hex');
    this.folder = service.archive.dir;
  }

  isStored(site: string, thread: string | null, post: string | null): boolean {
    const { reads } = this.service.archive;
    return Boolean(thread === null ? post !== null && reads.postById(site, post) : reads.thread(site, thread));
  }

  async accept(delivery: Delivery): Promise<void> {
    for (const event of this.service.apply(delivery)) this.unreported.push(event);
    this.unsaved += delivery.observations.length;
    this.unsavedBytes += delivery.bytes ?? 0;
    const { maxUnsavedObservations, maxUnsavedBytes } = this.service.limits;
    if (this.unsaved >= maxUnsavedObservations || this.unsavedBytes >= maxUnsavedBytes) return this.flush();
    if (this.failure !== undefined) throw this.failure;
    this.timer ??= setTimeout(
      () => void this.flush().catch((error: Error) => (this.failure = error)),
      delivery.clock === null ? FILE_SAVE_MS : LIVE_SAVE_MS,
    ).unref();
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    return this.inTurn(async () => {
      const events = this.unreported;
      this.unreported = [];
      this.unsaved = this.unsavedBytes = 0;
      this.timer = undefined;
      await this.service.archive.commit();
      if (events.length > 0) await this.tell(events);
    });
  }
}
