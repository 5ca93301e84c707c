import { readSmallText } from '../core/text-file.js';
import { checkExposure } from './access.js';
import type { Settings } from '../config/settings.js';

/** The server's token, or null. Throws if the address needs one. It is never a flag, which every user could see. */
export function serverToken({ tokenFile, listen }: Settings): string | null {
  const token =
    tokenFile === null ? process.env.THREADTAP_TOKEN || null : readSmallText(tokenFile, 'token file').trim();
  checkExposure(listen, token);
  return token;
}
