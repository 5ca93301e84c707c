// Decides which pages are worth trying rules on, so that a site's other pages soon cost nothing.
import { LRUCache } from 'lru-cache';
import { detach } from '../../core/memoize.js';
import type { Address } from '../../rules/url-shape.js';

/** A kind of address that has shown no thread is tried this often, and after that ever more rarely. */
const FIRST_TRIES = 16;
/** A site that no bundled engine reads gets more, since most pages at its threads' addresses may be members'. */
const FIRST_TRIES_WITHOUT_ENGINE = 256;
const RAREST_TRY = 256;
const MAX_KIND_CHARS = 200;
const MAX_BYTES = 2 * 2 ** 20;

/** Inferring a layout needs a tree of the whole page. So many bytes may be parsed at once, and so many more a second. */
const INFERENCE_BURST_BYTES = 64 * 2 ** 20;
const INFERENCE_BYTES_PER_SECOND = 2 ** 19;

/** An address without what differs from page to page. Plain words stay, since `/thread/1` is not like `/user/1`. */
function kindOf(site: string, { path, pairs }: Address): string {
  const segments = path
    .split('/')
    .map((one, at) => (/^[a-z_]*(?:\.\w+)?$/.test(one) && at < 4 ? one : /^\d/.test(one) ? '#' : '*'));
  const names = pairs.filter((_, at) => at % 2 === 0 && at < 6).map((name) => /^\/?[a-z_]*/.exec(name)![0]);
  return `${site}${segments.join('/')}?${names.join('&')}`.slice(0, site.length + MAX_KIND_CHARS);
}

export class PageSampler {
  /** Requests since the last thread's page, for each kind of address. */
  private readonly misses = new LRUCache<string, { count: number }>({
    maxSize: MAX_BYTES,
    sizeCalculation: (_, kind) => 100 + kind.length,
  });
  private allowance = INFERENCE_BURST_BYTES;
  private latest = 0;

  isWorthTrying(site: string, address: Address, hasEngine: boolean): boolean {
    const kind = kindOf(site, address);
    let misses = this.misses.get(kind);
    if (!misses) this.misses.set(detach(kind), (misses = { count: 0 }));
    const count = ++misses.count;
    return (
      count <= (hasEngine ? FIRST_TRIES : FIRST_TRIES_WITHOUT_ENGINE) ||
      count % Math.min(RAREST_TRY, 2 ** Math.floor(Math.log2(count) / 2)) === 0
    );
  }

  /** Notes that a page at this address showed a thread. */
  found(site: string, address: Address): void {
    this.misses.delete(kindOf(site, address));
  }

  /** Whether a page of this size may be parsed at this capture time. If so, it is charged. */
  mayInfer(bytes: number, time: number): boolean {
    const earned = (Math.max(0, time - this.latest) / 1000) * INFERENCE_BYTES_PER_SECOND;
    this.allowance = Math.min(INFERENCE_BURST_BYTES, this.allowance + earned);
    this.latest = time;
    if (bytes > this.allowance) return false;
    this.allowance -= bytes;
    return true;
  }
}
