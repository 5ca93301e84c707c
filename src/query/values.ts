export type Atom = string | number | boolean | null;
export type JsonValue = Atom | readonly JsonValue[] | JsonObject;
export interface JsonObject {
  readonly [label: string]: JsonValue;
}

/** A post or a thread, read only as far as a query asks. */
export abstract class Root {
  abstract child(label: string): JsonValue | undefined;
  abstract whole(): JsonObject;
}

export type ValueItem = Atom | JsonObject | Root;
/** A path that passes through a list or a wildcard has many items; any other has one, or null. */
export type Value = ValueItem | readonly ValueItem[];

export function isList(value: Value): value is readonly ValueItem[];
export function isList(value: JsonValue | undefined): value is readonly JsonValue[];
export function isList(value: unknown): boolean {
  return Array.isArray(value);
}

export function itemsOf(value: Value): readonly ValueItem[] {
  return isList(value) ? value : value === null ? [] : [value];
}

export function someItem(value: Value, test: (item: ValueItem) => boolean): boolean {
  return isList(value) ? value.some(test) : value !== null && test(value);
}

export function plain(value: Value): JsonValue {
  if (isList(value)) return value.map(plain);
  return value instanceof Root ? value.whole() : value;
}

export function textOf(item: Value): string | undefined {
  return typeof item === 'string' ? item : typeof item === 'number' ? String(item) : undefined;
}

/** Ids are strings, so a string counts as the number that would be written just so: "57", but not "057". */
export function numberOf(item: Value | JsonValue): number | undefined {
  if (typeof item === 'number') return item;
  if (typeof item !== 'string' || item.length > 25 || !(item.charCodeAt(0) <= 57)) return undefined;
  const number = Number(item);
  return Number.isFinite(number) && String(number) === item ? number : undefined;
}

/** The same for two items just when `=` holds between them. Null and branches equal nothing, and have none. */
export function equalityKey(item: ValueItem): string | boolean | undefined {
  return typeof item === 'boolean' ? item : textOf(item);
}

const sign = <T>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);

/** For `<` and its kin. NaN, which fails them all, where the two cannot be compared. */
export function compare(a: ValueItem, b: ValueItem): number {
  const first = numberOf(a);
  const second = first === undefined ? undefined : numberOf(b);
  if (second !== undefined) return sign(first, second);
  return typeof a === 'string' && typeof b === 'string' ? sign(a, b) : NaN;
}

function rank(value: JsonValue): number {
  if (typeof value === 'object') return value === null ? 4 : 3;
  return typeof value === 'boolean' ? 0 : numberOf(value) === undefined ? 2 : 1;
}

/** A total order, for sorting: booleans, numbers and ids, other text, lists and branches, null. */
export function order(a: JsonValue, b: JsonValue): number {
  if (a === b) return 0;
  const kind = rank(a);
  return (
    kind - rank(b) ||
    (kind === 1
      ? sign(Number(a), Number(b)) || sign(typeof a, typeof b)
      : kind === 3
        ? sign(JSON.stringify(a), JSON.stringify(b))
        : sign(a, b))
  );
}

/** Roughly the memory that a value takes. */
export function weigh(value: JsonValue | undefined): number {
  if (typeof value === 'string') return 24 + 2 * value.length;
  if (typeof value !== 'object' || value === null) return 8;
  let bytes = 48;
  for (const child of isList(value) ? value : Object.values(value)) bytes += weigh(child);
  return bytes;
}
