import { setImmediate as nextTurn } from 'node:timers/promises';

const TURN_MS = 5;

/** Long work awaits the result between its steps, so that capture gets the thread every few milliseconds. */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < TURN_MS) return;
    await nextTurn();
    since = performance.now();
  };
}
