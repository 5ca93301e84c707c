/** "1 page", "12,000 pages". */
export function counted(count: number, one: string, many = `${one}s`): string {
  // By hand, as loading the locale data would cost more than a small replay does.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}

/** A share from 0 to 1. One that is not 0 never reads as "0.0%". */
export function percent(share: number): string {
  return `${(100 * share).toFixed(share > 0 && share < 0.001 ? 3 : 1)}%`;
}
