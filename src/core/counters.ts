/** The closed list of what one layer counts: snake_case names, each with its help text. Metrics are made from it. */
export interface Counts {
  /** Only ever rise: `threadtap_NAME_total`. */
  readonly totals: Readonly<Record<string, string>>;
  /** Rise and fall: `threadtap_NAME`, summed over threads. */
  readonly levels: Readonly<Record<string, string>>;
  /** Why traffic was given up: `threadtap_unreadable_total{reason="NAME"}`. */
  readonly unreadable: Readonly<Record<string, string>>;
}

export type CountName<C extends Counts> = C extends Counts
  ? (keyof C['totals'] | keyof C['levels'] | keyof C['unreadable']) & string
  : never;

export function countNames({ totals, levels, unreadable }: Counts): string[] {
  return [totals, levels, unreadable].flatMap((names) => Object.keys(names));
}

export interface Counters<Name extends string> {
  add: (name: Name, amount?: number) => void;
  set: (name: Name, value: number) => void;
}

/** Counters in shared memory: one thread writes, and any thread reads by wrapping the same `buffer`. */
export class SharedCounters<C extends Counts> implements Counters<CountName<C>> {
  readonly buffer: SharedArrayBuffer;
  private readonly places = new Map<string, number>();
  private readonly values: Float64Array;

  constructor(layers: readonly C[], buffer?: SharedArrayBuffer) {
    for (const name of layers.flatMap(countNames)) {
      if (this.places.has(name)) throw new Error(`the count ${name} is declared twice`);
      this.places.set(name, this.places.size);
    }
    this.buffer = buffer ?? new SharedArrayBuffer(this.places.size * Float64Array.BYTES_PER_ELEMENT);
    this.values = new Float64Array(this.buffer);
  }

  add(name: CountName<C>, amount = 1): void {
    this.values[this.places.get(name)!]! += amount;
  }

  set(name: CountName<C>, value: number): void {
    this.values[this.places.get(name)!] = value;
  }

  get(name: CountName<C>): number {
    return this.values[this.places.get(name)!]!;
  }
}
