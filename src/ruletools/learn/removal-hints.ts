import type { Field, Recorded } from './traffic.js';

/** What programmers call it in addresses and field names, whatever the forum's language. It is only ever a hint. */
export const REMOVING = /(?<![a-z])del|(?<!un)delet|remov|trash|destroy|purge|erase/i;

export const hintsAtRemoval = ({ name, value }: Field): boolean =>
  (REMOVING.test(name) && /^(?!0$|false$)./.test(value)) || (/^[\w-]{1,30}$/.test(value) && REMOVING.test(value));

export const isWorded = ({ address, fields }: Recorded): boolean =>
  REMOVING.test(address.path + (address.pairs[0] ?? '')) || fields.some(hintsAtRemoval);
export const isHinted = (recorded: Recorded): boolean => recorded.method === 'DELETE' || isWorded(recorded);
