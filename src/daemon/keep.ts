import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import { Holder } from '../pipeline/holder.js';
import type { Ledger } from '../pipeline/ledger.js';
import { SOCKET_OPERATIONS } from '../pipeline/operations.js';
import { answerer } from '../pipeline/remote.js';
import { listenAtSocket } from '../pipeline/socket.js';
import type { Lifetime } from './lifetime.js';

const EXPIRE_EVERY_MS = 3_600_000;
const INDEX_EVERY_MS = 1000;
const INDEX_SLICE_MS = 50;
/** More batches than this in the queue mean that capture needs the thread. */
const CALM_BATCHES = 1;

/** Keeps the query indexes close behind the archive, in time that capture can spare. A query does the rest itself. */
async function indexWhenCalm(holder: Holder, ledger: Ledger, signal: AbortSignal): Promise<void> {
  for (let more = false; ;) {
    await sleep(more ? INDEX_SLICE_MS : INDEX_EVERY_MS, undefined, { signal });
    more = ledger.get('queued_batches') <= CALM_BATCHES && (await holder.index.catchUp(INDEX_SLICE_MS));
  }
}

/** Holds an archive for a daemon's life: it applies retention, follows reloads, and answers other commands at the socket. */
export async function keepArchive(life: Lifetime, dir: string, create: boolean, ledger: Ledger): Promise<Holder> {
  const { log } = life;
  const holder = await Holder.open(dir, life.settings, { create, tally: ledger.own, log });
  life.onClose(() => holder.close());

  let expiring = Promise.resolve();
  const expire = (): void => {
    expiring = expiring
      .then(() => holder.archive.expire(Date.now()))
      .catch((error: unknown) => log.error({ cause: messageOf(error) }, 'retention could not be applied'));
  };
  expire();
  const hourly = setInterval(expire, EXPIRE_EVERY_MS);
  life.onClose(() => {
    clearInterval(hourly);
    return expiring;
  });
  life.onReload(async (settings) => async () => {
    await holder.configure(settings);
    expire();
  });

  const closing = new AbortController();
  const indexing = indexWhenCalm(holder, ledger, closing.signal).catch((error: unknown) => {
    if (!closing.signal.aborted) log.error({ cause: messageOf(error) }, 'the query indexes could not be kept up');
  });
  life.onClose(() => {
    closing.abort();
    return indexing;
  });

  try {
    life.onClose(await listenAtSocket(dir, answerer(holder.part, SOCKET_OPERATIONS)));
  } catch (error) {
    log.warn(
      { cause: messageOf(error) },
      'the data folder takes no socket, so other commands must wait for this one to end',
    );
  }
  return holder;
}
