import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 4;

/** Capture shares the thread, so long work asks `due` often, and pauses when it is. */
export class Pacer {
  private sliceEnd = performance.now() + SLICE_MS;

  get due(): boolean {
    return performance.now() >= this.sliceEnd;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}

/** For work whose steps are large enough that each can await. */
export function pacer(): () => Promise<void> {
  const slices = new Pacer();
  return async () => {
    if (slices.due) await slices.pause();
  };
}
