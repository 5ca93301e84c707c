import { parseHtml } from './dom.js';
import type { DomLimits } from './limits.js';
import { Needle } from './needle.js';
import { endOfTag, isLetter, LESS, Region } from './region.js';
import { descendants, matches, type Selector, type Step } from './selector.js';

/** Takes what was found, and returns true to end the search. */
export type Visit<Found> = (found: Found) => boolean;

/** Visits the outermost matches in a region. True if a visit ended the search. */
export type Scan = (region: Region, limits: DomLimits, visit: Visit<Region>) => boolean;

/** Finds the next element in `bytes`, from a position, whose start tag fits the step. */
type Finder = (region: Region, bytes: Buffer, from: number) => Region | null;

function finderOf(step: Step): Finder {
  const needle = new Needle(step.literals);
  return (region, bytes, from) => {
    for (let hit; (hit = needle.find(bytes, from, region.bytes)) >= 0;) {
      let start = hit;
      while (start >= from && bytes[start] !== LESS) start--;
      const isTag = start >= from && isLetter(bytes[start + 1]!);
      from = hit + 1;
      if (!isTag) continue;
      const tagEnd = endOfTag(bytes, start, bytes.length);
      if (tagEnd < 0) break;
      if (tagEnd <= hit) continue;
      const element = new Region(region.bytes, region.decoder, start, tagEnd, bytes.length);
      if (step.fitsTag(element)) return element;
      from = tagEnd;
    }
    return null;
  };
}

function byteScan(step: Step, fenced: boolean): Scan {
  const find = finderOf(step);
  return (region, _limits, visit) => {
    const bytes = region.searchable;
    for (let element = find(region, bytes, region.innerStart); element;) {
      const { innerStart } = element;
      let next: Region | null | undefined;
      if (fenced) element.fence = () => (next = find(region, bytes, innerStart))?.start ?? bytes.length;
      if (visit(element)) return true;
      element =
        next === undefined || (next && next.start < element.reached) ? find(region, bytes, element.reached) : next;
    }
    return false;
  };
}

/** For steps that need the tree. Read as latin1, a DOM's positions are those of the bytes. */
function treeScan(steps: readonly Step[], withRoot: boolean): Scan {
  return (region, limits, visit) => {
    const root = parseHtml(region.bytes.toString('latin1', region.start, region.end), limits);
    const [top] = descendants(root);
    const scope = region.isElement ? top : root;
    let reached = 0;
    for (const element of descendants(root)) {
      const [start, end] = [region.start + element.range[0], region.start + element.range[1]];
      if (start < reached || (element === scope && !withRoot) || !matches([steps], element, scope)) continue;
      reached = end;
      const tagEnd = endOfTag(region.bytes, start, region.end);
      if (tagEnd > 0 && visit(new Region(region.bytes, region.decoder, start, tagEnd, region.end))) return true;
    }
    return false;
  };
}

function chainScan(steps: readonly Step[], fenced: boolean): Scan {
  const [head, ...rest] = steps as readonly [Step, ...Step[]];
  const looksAround = rest[0]?.combinator === 'adjacent' || rest[0]?.combinator === 'sibling';
  if (looksAround || head.structural.length > 0) return treeScan(steps, head.scope);
  const heads: Scan = head.scope
    ? (region, _limits, visit) => head.fitsTag(region) && visit(region)
    : byteScan(head, fenced && rest.length === 0);
  if (rest.length === 0) return heads;
  const inside = rest[0]!.combinator === 'descendant' ? chainScan(rest, fenced) : treeScan(steps, false);
  return (region, limits, visit) => heads(region, limits, (element) => inside(element, limits, visit));
}

/**
 * Tags, ids, classes, attributes and the descendant combinator are matched in the bytes. Anything else gets a DOM of
 * the smallest element around it. With `fenced`, a match that is never closed ends where the next one starts.
 */
export function compileScan(selector: Selector, fenced = false): Scan {
  const chains = selector.map((steps) => chainScan(steps, fenced));
  if (chains.length === 1) return chains[0]!;
  return (region, limits, visit) => chains.some((chain) => chain(region, limits, visit));
}
