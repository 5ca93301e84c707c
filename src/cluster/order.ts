// Between sensors, capture times give the order. Within one, the order of capture outranks them, as clocks jump.
import type { Ranked } from '../sensor/sequencer.js';

export interface FromSensor extends Ranked {
  readonly source: string;
  readonly sequence: number | undefined;
}

/** Deals each source's ranks out again among its items, so that they rise with the items' sequence numbers. */
export function keepSensorOrder(items: readonly FromSensor[]): void {
  const bySource = new Map<string, FromSensor[]>();
  for (const item of items) {
    if (item.sequence === undefined) continue;
    if (!bySource.has(item.source)) bySource.set(item.source, []);
    bySource.get(item.source)!.push(item);
  }
  for (const own of bySource.values()) {
    const ranks = Float64Array.from(own, ({ rank }) => rank).sort();
    own.sort((a, b) => a.sequence! - b.sequence!);
    let last = -Infinity;
    // Equal ranks would fall back on the order of arrival, which a spool changes. A microsecond parts them.
    for (const [at, item] of own.entries()) last = item.rank = Math.max(ranks[at]!, last + 0.001);
  }
}
