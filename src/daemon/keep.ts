import { messageOf } from '../core/errors.js';
import { Holder } from '../pipeline/holder.js';
import type { Ledger } from '../pipeline/ledger.js';
import { SOCKET_OPERATIONS } from '../pipeline/operations.js';
import { answerer } from '../pipeline/remote.js';
import { listenAtSocket } from '../pipeline/socket.js';
import type { Lifetime } from './lifetime.js';

const EXPIRE_EVERY_MS = 3_600_000;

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
