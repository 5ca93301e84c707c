import parseDuration from 'parse-duration';
import { DAY, floorTo, HOUR, parseTime, WEEK } from '../../core/time.js';
import { writeTime } from '../times.js';
import { isList, itemsOf, numberOf, textOf, type Atom, type ValueItem, type Value } from '../values.js';

interface QueryFunction {
  readonly arity: number;
  apply(args: readonly Value[], now: number): Value;
}

/** Applies to each item of a list, and gives null for what is not text. */
function ofText(apply: (text: string, now: number) => Atom): QueryFunction {
  return {
    arity: 1,
    apply([value = null], now) {
      const one = (item: ValueItem): Atom => {
        const text = textOf(item);
        return text === undefined ? null : apply(text, now);
      };
      return isList(value) ? value.map(one).filter((item) => item !== null) : one(value);
    },
  };
}

const ofTime = (length: number, start: (ms: number) => number = (ms) => ms): QueryFunction =>
  ofText((text) => writeTime(start(parseTime(text)))?.slice(0, length) ?? null);

function ofTwo(read: (value: Value) => number | undefined, apply: (a: number, b: number) => number): QueryFunction {
  return {
    arity: 2,
    apply([a = null, b = null]) {
      const result = apply(read(a) ?? NaN, read(b) ?? NaN);
      // Adding 0 turns -0 into 0.
      return Number.isFinite(result) ? result + 0 : null;
    },
  };
}

const FIRST_MONDAY = 4 * DAY;

export const FUNCTIONS: ReadonlyMap<string, QueryFunction> = new Map(
  Object.entries({
    '+': ofTwo(numberOf, (a, b) => a + b),
    '-': ofTwo(numberOf, (a, b) => a - b),
    '*': ofTwo(numberOf, (a, b) => a * b),
    '/': ofTwo(numberOf, (a, b) => a / b),
    round: ofTwo(numberOf, (value, digits) => Math.round(value * 10 ** digits) / 10 ** digits),
    size: { arity: 1, apply: ([value = null]) => itemsOf(value).length },
    length: ofText((text) => Array.from(text).length),
    lower: ofText((text) => text.toLowerCase()),
    domain: ofText((text) => URL.parse(text.startsWith('//') ? `http:${text}` : text)?.hostname || null),
    now: { arity: 0, apply: (_, now) => writeTime(now) },
    ago: ofText((text, now) => (/\p{L}/u.test(text) ? writeTime(now - (parseDuration(text) ?? NaN)) : null)),
    hour: ofTime(24, (ms) => floorTo(ms, HOUR)),
    day: ofTime(10),
    week: ofTime(10, (ms) => floorTo(ms - FIRST_MONDAY, WEEK) + FIRST_MONDAY),
    month: ofTime(7),
    seconds: ofTwo(
      (value) => parseTime(textOf(value) ?? ''),
      (from, to) => (to - from) / 1000,
    ),
  } satisfies Record<string, QueryFunction>),
);

export const AGGREGATES = ['count', 'sum', 'avg', 'min', 'max'] as const;
