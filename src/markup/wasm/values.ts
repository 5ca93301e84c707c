// Compares an attribute's value, as it is written, with the value that a test wants.
import { Flag, FLAGS, LENGTH, Test, TYPE, VALUE } from '../program-layout';
import { byteAt, equalTo, get, plusWords } from './words';

const HYPHEN = 0x2d;
const CASE_BIT = 0x20;

function isSpace(byte: i32): bool {
  return byte === 0x20 || (byte >= 0x09 && byte <= 0x0d);
}

function standsAt(test: usize, at: usize): bool {
  const wanted = plusWords(test, VALUE);
  const ignoresCase = (get(test, FLAGS) & Flag.IGNORE_CASE) !== 0;
  for (let i = 0, length = get(test, LENGTH); i < length; i++) {
    const byte = byteAt(at + i);
    if (byte === byteAt(wanted + i)) continue;
    if (!ignoresCase || byte < 0x41 || byte > 0x5a || (byte | CASE_BIT) !== byteAt(wanted + i)) return false;
  }
  return true;
}

/** Tries 16 places at a time by their first and last bytes. `last` is the last place at which the value fits. */
function contains(test: usize, start: usize, last: usize): bool {
  const wanted = plusWords(test, VALUE);
  const tail = get(test, LENGTH) - 1;
  const caseBits = i8x16.splat(CASE_BIT as i8);
  for (let chunk = start; chunk <= last; chunk += 16) {
    const heads = equalTo(v128.or(v128.load(chunk), caseBits), byteAt(wanted) | CASE_BIT);
    const tails = equalTo(v128.or(v128.load(chunk + tail), caseBits), byteAt(wanted + tail) | CASE_BIT);
    for (let hits = i8x16.bitmask(v128.and(heads, tails)); hits !== 0; hits &= hits - 1) {
      const at = chunk + ctz(hits);
      if (at > last) return false;
      if (!standsAt(test, at)) continue;
      if (get(test, TYPE) === Test.CONTAINS) return true;
      if ((at === start || isSpace(byteAt(at - 1))) && (at === last || isSpace(byteAt(at + tail + 1)))) return true;
    }
  }
  return false;
}

/** For `DIFFERS`, whether the values are equal. */
export function fitsBytes(test: usize, start: usize, end: usize): bool {
  const type = get(test, TYPE);
  const length = get(test, LENGTH);
  if (start + length > end) return false;
  const last = end - length;
  if (type === Test.CONTAINS || type === Test.WORD) return contains(test, start, last);
  if (type === Test.ENDS) return standsAt(test, last);
  const mayGoOn = type === Test.STARTS || (type === Test.HYPHEN && byteAt(start + length) === HYPHEN);
  return (last === start || mayGoOn) && inline.always(standsAt(test, start));
}
