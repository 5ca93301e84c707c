import { LRUCache } from 'lru-cache';
import type { Leg, RequestHead } from '../http/exchange.js';

const MAX_LEGS = 100;
const OPEN_REQUEST_CHARS = 4 << 20;

/** One server that requests were seen to go to. */
export interface LegReport extends Pick<Leg, 'protocol' | 'address' | 'port'> {
  readonly requests: number;
  /** Those that a sensor would skip by itself, having read them on the hop before. */
  readonly relayed: number;
  /** Those that a sensor would count a second time, and the place in `legs` of the hop before. */
  readonly repeated: number;
  readonly repeats: number | null;
}

type LegCounts = { -readonly [Key in keyof LegReport]: LegReport[Key] };

const keyOf = (request: RequestHead): string =>
  `${request.method} ${request.hostname} ${request.path} ${request.header('user-agent')}`;

/** Finds the hops on which requests are captured. One that turns up on another hop before it is answered was passed on. */
export class LegSurvey {
  private readonly legs = new Map<string, { readonly place: number; readonly leg: LegCounts }>();
  private readonly open = new LRUCache<string, { place: number; request: RequestHead }>({
    maxSize: OPEN_REQUEST_CHARS,
    // A request keeps its whole head alive.
    sizeCalculation: (_, key) => key.length + 2000,
  });

  get report(): LegReport[] {
    return [...this.legs.values()].map(({ leg }) => leg);
  }

  begin(request: RequestHead, { protocol, address, port, isRelayed }: Leg): void {
    const name = `${address} ${port}`;
    if (!this.legs.has(name)) {
      if (this.legs.size === MAX_LEGS) return;
      const leg = { protocol, address, port, requests: 0, relayed: 0, repeated: 0, repeats: null };
      this.legs.set(name, { place: this.legs.size, leg });
    }
    const { place, leg } = this.legs.get(name)!;
    leg.requests += 1;
    if (isRelayed) return void (leg.relayed += 1);
    const key = keyOf(request);
    const outer = this.open.get(key);
    if (!outer) this.open.set(key, { place, request });
    else if (outer.place !== place) {
      leg.repeated += 1;
      leg.repeats = outer.place;
    }
  }

  end(request: RequestHead): void {
    const key = keyOf(request);
    if (this.open.peek(key)?.request === request) this.open.delete(key);
  }
}

/** Two back ends behind one balancer get the same request at once only now and then. */
export const isInner = ({ repeated, requests }: LegReport): boolean => repeated > requests / 2;

/** A capture filter for these legs, which passes none of the others. */
export function filterFor(kept: readonly LegReport[], all: readonly LegReport[]): string {
  const terms = kept.map(({ address, port }) =>
    all.some((other) => other.port === port && !kept.includes(other))
      ? `(host ${address} and tcp port ${port})`
      : `tcp port ${port}`,
  );
  return [...new Set(terms)].join(' or ');
}
