/** A field of the record at an address. */
export function get(record: usize, field: i32): i32 {
  return load<i32>(record + ((field as usize) << 2));
}

export function set(record: usize, field: i32, value: i32): void {
  store<i32>(record + ((field as usize) << 2), value);
}

export function addBits(record: usize, field: i32, bits: i32): void {
  set(record, field, get(record, field) | bits);
}

/** The address that lies so many words after another. */
export function plusWords(address: usize, words: i32): usize {
  return address + ((words as usize) << 2);
}

export function wordsBetween(from: usize, to: usize): i32 {
  return ((to - from) >> 2) as i32;
}

export function byteAt(address: usize): i32 {
  return load<u8>(address);
}

/** Marks each of sixteen bytes that is this one. */
export function equalTo(chunk: v128, byte: i32): v128 {
  return i8x16.eq(chunk, i8x16.splat(byte as i8));
}
