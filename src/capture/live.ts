import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ThreadtapError } from '../core/errors.js';
import { FrameBatch } from './batch.js';
import type { FromCapture, LinkReport, LiveOptions, ToCapture } from './live/messages.js';

export type { LinkReport, LiveOptions };

export interface LiveBatch {
  readonly batch: FrameBatch;
  /** Every frame from before this time is in this batch or an earlier one. It moves on a quiet link too. */
  readonly clock: number;
}

/** Frames from one or more interfaces, merged by time. An interface that goes down or away is taken up again when it returns. */
export class LiveCapture {
  /** Brought up to date twice a second, while `batches` is being read. */
  links: readonly LinkReport[] = [];

  private constructor(
    private readonly thread: Worker,
    private readonly messages: AsyncIterator<[FromCapture]>,
  ) {}

  static async start(options: LiveOptions): Promise<LiveCapture> {
    const thread = new Worker(new URL('./live/thread.js', import.meta.url), { workerData: options });
    const capture = new LiveCapture(thread, on(thread, 'message') as AsyncIterator<[FromCapture]>);
    await capture.nextMessage();
    return capture;
  }

  /** At least ten batches a second, until `stop`. Each must be given back through `release`. */
  async *batches(): AsyncGenerator<LiveBatch> {
    try {
      for (let message = await this.nextMessage(); message.kind !== 'ended'; message = await this.nextMessage()) {
        if (message.kind === 'batch') yield { batch: new FrameBatch(message.buffer), clock: message.clock };
      }
    } finally {
      await this.abandon();
    }
  }

  release(batch: FrameBatch): void {
    this.thread.postMessage({ kind: 'release', buffer: batch.buffer } satisfies ToCapture);
  }

  /** `batches` ends once it has given all that was captured until now. */
  stop(): void {
    this.thread.postMessage({ kind: 'stop' } satisfies ToCapture);
  }

  /** Ends the capture at once, whatever is still unread. */
  async abandon(): Promise<void> {
    await this.thread.terminate();
  }

  private async nextMessage(): Promise<FromCapture> {
    const [message] = (await this.messages.next()).value as [FromCapture];
    if (message.kind === 'failed') throw new ThreadtapError(message.code, message.message);
    if (message.kind === 'links') this.links = message.links;
    return message;
  }
}
