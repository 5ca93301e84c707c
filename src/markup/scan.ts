import { Region } from './region.js';
import { TreeSearch, type Compound, type SelectorList } from './search.js';
import { AFTER, ELEMENT_WORDS, START } from './tokenizer.js';
import { NONE } from './tree.js';

/** Takes what was found, and returns true to end the search. */
export type Visit<Found> = (found: Found) => boolean;

/**
 * What a scan does with a match inside another. `skip` leaves it out and `keep` visits it too. With `cut` it ends the
 * outer match, which may be a post that was never closed. With `run`, every match runs up to the next.
 */
export type Nesting = 'skip' | 'keep' | 'cut' | 'run';

function scanFor(compound: Compound, region: Region, nesting: Nesting, visit: Visit<Region>): boolean {
  // Most searches are for the marks of other themes.
  if (!region.tree.mayHoldAll(compound.needs)) return false;
  const search = new TreeSearch(region);
  if (compound.isScope) return search.fits(compound, region.element) && visit(region);
  const { table } = search.tree;
  for (let element = search.find(compound, search.first); element !== NONE;) {
    if (nesting === 'skip' || nesting === 'keep') {
      if (visit(region.at(element))) return true;
      element = search.find(compound, nesting === 'skip' ? table[element + AFTER]! : element + ELEMENT_WORDS);
    } else {
      const next = search.find(compound, element + ELEMENT_WORDS);
      const limit = next === NONE ? region.innerEnd : table[next + START]!;
      const found = region.at(element, limit);
      if (visit(nesting === 'run' ? found.upTo(limit) : found)) return true;
      element = next;
    }
  }
  return false;
}

/** Visits the matches of each alternative in turn, in the order of the page. True if a visit ended the search. */
export function scan(selectors: SelectorList, region: Region, nesting: Nesting, visit: Visit<Region>): boolean {
  const { isRaw } = region;
  for (const compound of selectors) {
    // The content of a script or a textarea is markup only to a search that starts at that element.
    if (scanFor(compound, isRaw && !compound.isScope ? Region.of(region.inner()) : region, nesting, visit)) return true;
  }
  return false;
}

/** A copy of the region without the elements that match. */
export function withoutMatches(selectors: SelectorList, region: Region): Region {
  const search = new TreeSearch(region);
  const unwanted: Region[] = [];
  for (let element = search.first; element < search.last;) {
    const isUnwanted = search.matches(selectors, element);
    if (isUnwanted) unwanted.push(region.at(element));
    element = isUnwanted ? search.after(element) : element + ELEMENT_WORDS;
  }
  return region.without(unwanted);
}
