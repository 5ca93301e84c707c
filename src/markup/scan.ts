import { Region } from './region.js';
import { TreeSearch, type Alternative, type SelectorList } from './search.js';
import { AFTER, ELEMENT_WORDS, NONE, START } from './layout.js';

/** Takes what was found, and returns true to end the search. */
export type Visit<Found> = (found: Found) => boolean;

/**
 * What a scan does with a match inside another. `skip` leaves it out and `keep` visits it too. With `cut` it ends the
 * outer match, which may be a post that was never closed. With `run`, every match runs up to the next.
 */
export type Nesting = 'skip' | 'keep' | 'cut' | 'run';

function scanFor(
  search: TreeSearch,
  selectors: SelectorList,
  alternative: Alternative,
  nesting: Nesting,
  visit: Visit<Region>,
): boolean {
  const { region } = search;
  const { table } = search.tree;
  for (let element = search.find(selectors, alternative, search.first); element !== NONE;) {
    if (alternative.isScope) return visit(region);
    if (nesting === 'skip' || nesting === 'keep') {
      if (visit(region.at(element))) return true;
      element = search.find(
        selectors,
        alternative,
        nesting === 'skip' ? table[element + AFTER]! : element + ELEMENT_WORDS,
      );
    } else {
      const next = search.find(selectors, alternative, element + ELEMENT_WORDS);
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
  const search = new TreeSearch(region);
  for (const alternative of selectors.alternatives) {
    // The content of a script or a textarea is markup only to a search that starts at that element.
    const within = isRaw && !alternative.isScope ? new TreeSearch(Region.of(region.inner())) : search;
    if (scanFor(within, selectors, alternative, nesting, visit)) return true;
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
