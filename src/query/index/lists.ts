/** Rising lists of whole numbers below 2^32. Each is stored as its length in bytes and its gaps, all as varints. */

const varintBytes = (value: number): number =>
  value < 2 ** 7 ? 1 : value < 2 ** 14 ? 2 : value < 2 ** 21 ? 3 : value < 2 ** 28 ? 4 : 5;

export function packLists(lists: readonly ArrayLike<number>[]): Buffer {
  let total = 0;
  const sizes = lists.map((list) => {
    let size = 0;
    for (let i = 0, last = 0; i < list.length; last = list[i++]!) size += varintBytes(list[i]! - last);
    total += varintBytes(size) + size;
    return size;
  });
  const bytes = Buffer.allocUnsafe(total);
  let at = 0;
  const write = (value: number): void => {
    for (; value > 127; value >>>= 7) bytes[at++] = (value & 127) | 128;
    bytes[at++] = value;
  };
  lists.forEach((list, index) => {
    write(sizes[index]!);
    for (let i = 0, last = 0; i < list.length; last = list[i++]!) write(list[i]! - last);
  });
  return bytes;
}

export class ListReader {
  private at = 0;

  constructor(private readonly bytes: Buffer) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  /** The next list, with `base` added to each number. */
  read(base = 0): number[] {
    const end = this.varint() + this.at;
    const list = [];
    while (this.at < end) list.push((base += this.varint()));
    return list;
  }

  skip(): void {
    const size = this.varint();
    this.at += size;
  }

  private varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
  }
}

export function unpackLists(bytes: Buffer | undefined): number[][] {
  const lists = [];
  if (bytes) for (const reader = new ListReader(bytes); !reader.done;) lists.push(reader.read());
  return lists;
}

/** Rising, without repeats. */
export type Numbers = Uint32Array;

/** Numbers that lie closer than this are quicker to mark off than to sort. */
const MAX_SPARSENESS = 64;

/** The lists may be in any order. */
export function union(lists: readonly ArrayLike<number>[]): Numbers {
  const all = new Uint32Array(lists.reduce((sum, list) => sum + list.length, 0));
  let length = 0;
  for (const list of lists) {
    all.set(list, length);
    length += list.length;
  }
  // One term's lists follow each other in order, and a union is often taken of only one list.
  let rising = 1;
  while (rising < length && all[rising - 1]! < all[rising]!) rising++;
  if (rising >= length) return all;
  let kept = 0;
  let highest = 0;
  for (let i = rising - 1; i < length; i++) highest = Math.max(highest, all[i]!);
  if (highest > length * MAX_SPARSENESS) {
    all.sort();
    for (let i = 0; i < length; i++) if (i === 0 || all[i] !== all[kept - 1]) all[kept++] = all[i]!;
  } else {
    const marks = new Uint8Array(highest + 1);
    for (let i = 0; i < length; i++) marks[all[i]!] = 1;
    // With no branch, which for a common word would be mispredicted half the time.
    for (let number = 0; number <= highest; kept += marks[number++]!) all[kept] = number;
  }
  return all.subarray(0, kept);
}

export function intersection(a: Numbers, b: Numbers): Numbers {
  const both = new Uint32Array(Math.min(a.length, b.length));
  let kept = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const [first, second] = [a[i]!, b[j]!];
    if (first === second) both[kept++] = first;
    if (first <= second) i++;
    if (second <= first) j++;
  }
  return both.subarray(0, kept);
}

/** The numbers after `from`, up to and including `to`. */
export function between(from: number, to: number): Numbers {
  const numbers = new Uint32Array(Math.max(0, to - from));
  for (let i = 0; i < numbers.length; i++) numbers[i] = from + 1 + i;
  return numbers;
}
