// Extensions for search engines put threads at addresses that no rule file can foresee.
import { LRUCache } from 'lru-cache';
import { detach } from '../core/memoize.js';
import type { FactBook } from './site-facts.js';
import type { Address } from '../rules/url-shape.js';

/** A shape that has shown no thread is read this many times, and after that ever more rarely. */
const FIRST_TRIES = 16;
const RAREST_TRY = 256;
const MAX_SHAPES = 500;
const MAX_SHAPE_CHARS = 200;

/** A script's own name is no rewritten address, and a file is no page. */
const NOT_REWRITTEN =
  /\.(?:php\d?|css|[cm]?js|json|map|xml|txt|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|eot|mp[34]|webm|pdf|zip|gz)$/i;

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
  /** Requests so far, for each shape that has shown no thread. */
  private readonly others = new LRUCache<string, { requests: number }>({
    maxSize: MAX_SHAPES,
    sizeCalculation: () => 1,
  });

  constructor(
    private readonly book: FactBook,
    private readonly site: string,
  ) {}

  /** Undefined for a shape that has shown no thread. */
  private idPlace(shape: string): number | null | undefined {
    // A shape has no letters but in a marker or an extension, so it never names an inherited property.
    return this.book.of(this.site)?.addresses?.[shape];
  }

  /** Whether to look for a thread in the answer to this request. */
  isWorthReading(address: Address): boolean {
    if (!mayBeRewritten(address)) return false;
    const shape = shapeOf(address);
    if (this.idPlace(shape) !== undefined) return true;
    let other = this.others.get(shape);
    if (!other) this.others.set(detach(shape), (other = { requests: 0 }));
    const requests = ++other.requests;
    return requests <= FIRST_TRIES || requests % Math.min(RAREST_TRY, 2 ** Math.floor(Math.log2(requests) / 2)) === 0;
  }

  /** Notes a thread's page. */
  found(address: Address, thread: string): void {
    const shape = detach(shapeOf(address));
    const numbers = numbersIn(address.path);
    const known = this.idPlace(shape);
    if (known === null || (known !== undefined && numbers[known] === thread)) return;
    const place = numbers.indexOf(thread);
    this.book.learn(this.site, { addresses: { [shape]: place < 0 ? null : place } });
  }

  /** Notes that an accepted write led here, so that the page which the browser asks for next is read. */
  expect(address: Address): void {
    this.others.delete(shapeOf(address));
  }

  /** The thread's id in an address of a shape that is known to hold one. */
  threadIn(address: Address): string | undefined {
    const place = this.idPlace(shapeOf(address)) ?? null;
    return place === null ? undefined : numbersIn(address.path)[place];
  }
}
