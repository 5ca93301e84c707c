import { intersection, union, type Numbers } from '../index/lists.js';
import type { Pages } from '../index/pages.js';
import { bucketOf, hashedTerm, type IndexSpec } from '../index/terms.js';
import type { Budget } from '../run/budget.js';
import { LONG_WORD, type RequiredTerm } from '../text/words.js';
import type { Lookup } from './lookup.js';

/** Work is counted in bytes of pages. Starting a read costs about as much as this many, and checking a record this many. */
const READ_COST = 16_384;
const RECORD_COST = 8192;
const FIRST_ALLOWANCE = 2 ** 19;
const MAX_GATHERED = 2 ** 19;
/** A list by itself takes the room of about this many numbers. */
const LIST_COST = 16;

/** Thrown when a lookup has used up its allowance. */
class TooCostly extends Error {}
const TOO_COSTLY = new TooCostly();

class Allowance {
  constructor(
    public left: number,
    private readonly within?: Allowance,
  ) {}

  spend(cost: number): void {
    this.within?.spend(cost);
    if ((this.left -= cost) < 0) throw TOO_COSTLY;
  }
}

/** Likely to be cheap and narrow first. */
function rank(lookup: Lookup): number {
  if (lookup.kind === 'terms') return lookup.index.kind === 'paths' ? 5 : lookup.index.kind === 'words' ? 1 : 0;
  return lookup.kind === 'part' ? 3 + 1 / lookup.term.word.length : 2;
}

/** Terms, by their buckets. */
type Terms = Map<number, Set<number>>;

function addTerm(terms: Terms, term: number): Terms {
  return terms.set(bucketOf(term), (terms.get(bucketOf(term)) ?? new Set<number>()).add(term));
}

/** A union that is taken as it grows, so that its memory follows the records and not their entries. */
class Gathering {
  private lists: ArrayLike<number>[] = [];
  private added = 0;

  add(list: ArrayLike<number>): void {
    this.lists.push(list);
    if ((this.added += LIST_COST + list.length) < MAX_GATHERED) return;
    this.lists = [union(this.lists)];
    this.added = 0;
  }

  get numbers(): Numbers {
    return union(this.lists);
  }
}

/** Select: climbs from the matching atoms to the numbers of their records. */
export class Finder {
  private readonly expansions = new Map<Lookup, Terms>();

  constructor(
    private readonly pages: Pages,
    private readonly budget: Budget,
  ) {}

  async find(lookup: Lookup, allowance = new Allowance(Infinity)): Promise<Numbers> {
    if (lookup.kind === 'all') return this.findAll(lookup.of, allowance);
    const found = new Gathering();
    if ('of' in lookup) for (const each of lookup.of) found.add(await this.find(each, allowance));
    else if (lookup.kind === 'range') {
      const { index, low, high } = lookup;
      const within = (term: number): boolean => term >= low && term <= high;
      if (low <= high) await this.read(index, bucketOf(low), bucketOf(high), within, found, allowance);
    } else {
      if (lookup.kind === 'part' && !this.expansions.has(lookup))
        this.expansions.set(lookup, await this.expand(lookup.index, lookup.term));
      const buckets =
        lookup.kind === 'terms' ? lookup.terms.reduce<Terms>(addTerm, new Map()) : this.expansions.get(lookup)!;
      allowance.spend(buckets.size * READ_COST);
      for (const [bucket, terms] of buckets)
        await this.read(lookup.index, bucket, bucket, (term) => terms.has(term), found, allowance);
    }
    return found.numbers;
  }

  /**
   * Nothing says beforehand which lookup is narrow, so each is tried on a small allowance, which grows until one ends.
   * After that another is worth only what checking the records found so far would cost.
   */
  private async findAll(lookups: readonly Lookup[], outer: Allowance): Promise<Numbers> {
    const waiting = new Set(lookups.toSorted((a, b) => rank(a) - rank(b)));
    let found: Numbers | undefined;
    const worth = (): number => (found ? found.length * RECORD_COST : Infinity);
    for (let allowed = FIRST_ALLOWANCE; waiting.size > 0; allowed *= 8) {
      for (const lookup of waiting) {
        if (worth() < 4 * READ_COST) return found!;
        const granted = Math.min(allowed, worth());
        try {
          const numbers = await this.find(lookup, new Allowance(granted, outer));
          found = found ? intersection(found, numbers) : numbers;
          waiting.delete(lookup);
        } catch (error) {
          if (error !== TOO_COSTLY) throw error;
          if (outer.left < 0) {
            if (found) return found;
            throw error;
          }
          if (granted >= worth()) waiting.delete(lookup);
        }
      }
      if (allowed >= worth()) break;
    }
    return found!;
  }

  private async read(
    index: IndexSpec,
    low: number,
    high: number,
    wanted: (term: number) => boolean,
    found: Gathering,
    allowance: Allowance,
  ): Promise<void> {
    for await (const pages of this.pages.read(index, low, high)) {
      for (const page of pages) {
        allowance.spend(page.bytes);
        for (const { numbers } of page.postings(wanted)) found.add(numbers);
        if (this.budget.due) await this.budget.pause();
      }
    }
    if (this.budget.due) await this.budget.pause();
  }

  /** The terms of all the words that have this part. */
  private async expand(index: IndexSpec, { word, openStart, openEnd }: RequiredTerm): Promise<Terms> {
    const terms = addTerm(new Map(), hashedTerm(index, LONG_WORD));
    for (const page of await this.pages.vocabulary(index)) {
      for (let at = page.indexOf(word); at >= 0; at = page.indexOf(word, at + 1)) {
        if ((!openStart && page[at - 1] !== '\n') || (!openEnd && page[at + word.length] !== '\n')) continue;
        const start = page.lastIndexOf('\n', at) + 1;
        at = page.indexOf('\n', at);
        addTerm(terms, hashedTerm(index, page.slice(start, at)));
      }
      if (this.budget.due) await this.budget.pause();
    }
    return terms;
  }
}
