// What a site's pages have taught. Workers share it through the main thread, which also keeps it across restarts.
import { LRUCache } from 'lru-cache';
import type { Rules } from '../rules/format.js';

/** The rules that `auto` uses for a site. */
export interface Choice {
  /** A bundled engine, or `pages`. */
  readonly engine: string;
  /** The forum's folder. Null if the page that decided it was at a rewritten address. */
  readonly folder: string | null;
  /** That page bore the engine's `signs`. Until one does, an engine whose signs hold takes over at once. */
  readonly hasSigns: boolean;
  /** With `pages`, the rules that were inferred. */
  readonly rules?: Rules;
}

export interface SiteFacts {
  readonly choice?: Choice;
  /** Of its thread pages, and so of the forms that browsers send to it. */
  readonly charset?: string;
  /** For each shape of rewritten address that holds threads: which number is the id, counted from the end, or null. */
  readonly addresses?: Readonly<Record<string, number | null>>;
}

/** By the site's name. */
export type FactList = readonly (readonly [site: string, facts: SiteFacts])[];

const MAX_BYTES = 8 * 2 ** 20;
const MAX_SHAPES = 500;

function merged(known: SiteFacts | undefined, news: SiteFacts): SiteFacts {
  if (!known?.addresses || !news.addresses) return { ...known, ...news };
  const shapes = new Map(Object.entries(known.addresses));
  // Two pages that disagree on the id's place show that the shape has none.
  for (const [shape, place] of Object.entries(news.addresses))
    shapes.set(shape, shapes.has(shape) && shapes.get(shape) !== place ? null : place);
  return { ...known, ...news, addresses: Object.fromEntries([...shapes].slice(-MAX_SHAPES)) };
}

/** Ends the reading of an exchange that needs a fact which another worker may just have learnt. */
export class FactsNeeded extends Error {}

/** One thread's copy of the facts. */
export class FactBook {
  /** While set, an exchange can be put off until the other workers' facts have come. */
  canWait = false;
  private readonly facts = new LRUCache<string, SiteFacts>({
    maxSize: MAX_BYTES,
    sizeCalculation: (facts, site) => 100 + site.length + JSON.stringify(facts).length,
  });
  private readonly news = new Map<string, SiteFacts>();

  of(site: string): SiteFacts | undefined {
    return this.facts.get(site);
  }

  /** The least recently used first. */
  get all(): FactList {
    return [...this.facts.entries()].reverse();
  }

  /** Takes facts that need not be passed on. */
  add(list: FactList): void {
    for (const [site, facts] of list) this.facts.set(site, merged(this.facts.get(site), facts));
  }

  learn(site: string, facts: SiteFacts): void {
    this.add([[site, facts]]);
    this.news.set(site, merged(this.news.get(site), facts));
  }

  /** What was learnt since the last call. */
  takeNews(): FactList {
    const news = [...this.news];
    this.news.clear();
    return news;
  }

  /** Call it on finding a fact missing. It returns only if the exchange must do without. */
  waitForOthers(): void {
    if (this.canWait) throw new FactsNeeded();
  }
}
