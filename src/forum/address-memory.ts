// Extensions for search engines put threads at addresses that no rule file can foresee.
import { LRUCache } from 'lru-cache';
import { detach } from '../core/memoize.js';
import type { Address } from '../rules/url-shape.js';

/** A shape that has shown no thread is read this many times, and after that ever more rarely. */
const FIRST_TRIES = 16;
const RAREST_TRY = 256;
const MAX_SHAPES = 500;
const MAX_SHAPE_CHARS = 200;

/** A script's own name is no rewritten address, and a file is no page. */
const NOT_REWRITTEN =
  /\.(?:php\d?|css|[cm]?js|json|map|xml|txt|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|eot|mp[34]|webm|pdf|zip|gz)$/i;

/** An address with a thread's page, as one worker tells the others. */
export interface ThreadAddress {
  readonly shape: string;
  /** Which number in the path is the thread's id, counted from the end; null if none is. */
  readonly idPlace: number | null;
}

const numbersIn = (path: string): string[] => (path.match(/\d+/g) ?? []).reverse();

/** A path segment without what differs from page to page: `hoe-care-t12.html` gives `*t#.html`. */
function segmentShape(segment: string): string {
  const [, name = '', extension = ''] = /^(.*?)(\.[a-z]{2,5})?$/is.exec(segment)!;
  if (name === '') return extension;
  const marker = /(?:^|[^a-z\d%])([a-z]{0,6})\d+$/i.exec(name)?.[1];
  return `${/^\d/.test(name) ? '#' : ''}*${marker === undefined ? '' : `${marker}#`}${extension}`;
}

function shapeOf({ path, pairs }: Address): string {
  const shape = path.split('/').map(segmentShape).join('/');
  return (path.endsWith('/') && pairs.length > 0 ? `${shape}?${segmentShape(pairs[0]!)}` : shape).slice(
    0,
    MAX_SHAPE_CHARS,
  );
}

export function mayBeRewritten({ path }: Address): boolean {
  return !NOT_REWRITTEN.test(path);
}

/** Remembers which shapes of address hold a site's threads, so that its other pages are soon not read at all. */
export class AddressMemory {
  private readonly threads = new LRUCache<string, ThreadAddress>({ max: MAX_SHAPES });
  /** Requests so far, for each shape that has shown no thread. */
  private readonly others = new LRUCache<string, { requests: number }>({ max: MAX_SHAPES });

  /** Whether to look for a thread in the answer to this request. */
  isWorthReading(address: Address): boolean {
    if (!mayBeRewritten(address)) return false;
    const shape = shapeOf(address);
    if (this.threads.get(shape)) return true;
    let other = this.others.get(shape);
    if (!other) this.others.set(detach(shape), (other = { requests: 0 }));
    const requests = ++other.requests;
    return requests <= FIRST_TRIES || requests % Math.min(RAREST_TRY, 2 ** Math.floor(Math.log2(requests) / 2)) === 0;
  }

  /** Notes a thread's page. Gives what was learnt, or null if it was known. */
  found(address: Address, thread: string): ThreadAddress | null {
    const shape = detach(shapeOf(address));
    const numbers = numbersIn(address.path);
    const known = this.threads.get(shape);
    if (known && (known.idPlace === null || numbers[known.idPlace] === thread)) return null;
    // One page with another number in that place shows that the place is no id.
    const place = known ? -1 : numbers.indexOf(thread);
    return this.learn({ shape, idPlace: place < 0 ? null : place });
  }

  learn(address: ThreadAddress): ThreadAddress {
    this.threads.set(address.shape, address);
    return address;
  }

  /** Notes that an accepted write led here, so that the page which the browser asks for next is read. */
  expect(address: Address): void {
    this.others.delete(shapeOf(address));
  }

  /** The thread's id in an address of a shape that is known to hold one. */
  threadIn(address: Address): string | undefined {
    const place = this.threads.get(shapeOf(address))?.idPlace ?? null;
    return place === null ? undefined : numbersIn(address.path)[place];
  }
}
