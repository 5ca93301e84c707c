import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import type { Settings } from '#src/config/settings.js';
import { Lifetime } from '#src/daemon/lifetime.js';

test('a slow reload does not undo a later one', async () => {
  let reads = 0;
  async function read() {
    const version = reads++;
    if (version === 1) await turn();
    return { sites: [], version } as unknown as Settings;
  }
  let reloads = 0;
  await Lifetime.live(read, { info: () => reloads++, warn() {}, error() {} }, async (life) => {
    process.emit('SIGHUP');
    process.emit('SIGHUP');
    while (reloads < 2) await turn();
    assert.deepEqual(life.current, { sites: [], version: 2 });
  });
});
