import { Heap } from 'heap-js';
import { between, least, sum, type Random } from './numbers.js';
import { attributesOf, type Drawn, type FormShape, type SearchForm } from './search.js';
import { Cutter, widthOf, type Stratum } from './stratum.js';
import { weighAndThin } from './thinning.js';

/** Plans leave this share of the budget for strata that turn out fuller than planned. */
const RESERVE = 0.12;
/** The share of the remaining budget that is spent before planning again. */
const ROUND = 0.1;
/** Above this many pieces a span is halved, so that an early end leaves no era untouched. Below, it is sliced. */
const SLICES = 8;
/** A span is cut by category when it needs between so many pieces for each: fewer waste queries on small categories. */
const PIECES_PER_CATEGORY = { min: 4, max: 16 };
/** The most of the budget that goes to finding the categories, and to halving spans whose totals are capped. */
const SURVEY = { categories: 0.08, capped: 0.08 };
/** A category that no page has shown cannot be asked for. Spans are cut by category only while such hold less than this. */
const UNSEEN = 0.004;

/** Why a form cannot be sampled by strata, or null if it can. */
export function whyNoStrata(shape: FormShape): string | null {
  if (!shape.reportsTotals) return 'it reports no totals';
  if (attributesOf(shape, 'keyword').some(({ required }) => required)) return 'every query needs a keyword';
  if (!shape.paged && attributesOf(shape, 'range').length === 0) return 'it has neither a range nor later pages';
  return null;
}

/**
 * Cuts the forum into strata of about equal size, one first page each, and weights each by its total.
 * A page then stands only for its own few days, so the order in which the forum ranks results hardly matters.
 */
export async function sampleStrata(search: SearchForm, random: Random): Promise<Drawn> {
  const plan = new Plan(search, random);
  await plan.survey();
  await plan.refine();
  return weighAndThin([...plan.strata], plan.cutter, random);
}

class Plan {
  readonly strata = new Set<Stratum>();
  readonly cutter: Cutter;
  /** Those of which no query can tell more. */
  private readonly spent = new Set<Stratum>();
  private looksLeft = 0;

  constructor(
    private readonly search: SearchForm,
    private readonly random: Random,
  ) {
    this.cutter = new Cutter(search, random);
  }

  async survey(): Promise<void> {
    const { cutter, search } = this;
    const budget = search.left;
    this.looksLeft = Math.floor(budget * SURVEY.categories);
    this.replace(null, [await cutter.open(cutter.range ? [cutter.range.min, cutter.range.max] : [0, 0], null)]);
    const guessed = (): Stratum[] => [...this.strata].filter(({ exact }) => !exact);

    while (cutter.queries < budget * SURVEY.capped && search.left > 1) {
      const widest = least(guessed(), (each) => -widthOf(each));
      if (!widest || widthOf(widest) === 1) break;
      const [from, to] = widest.span;
      const middle = Math.floor((from + to) / 2);
      this.replace(widest, [await cutter.open([from, middle], null), await cutter.open([middle + 1, to], null)]);
    }
    for (const stratum of guessed()) if (search.left > budget / 2) await this.gauge(stratum);
  }

  /** Guesses a capped total from a window narrow enough to be counted, or else from one category of it. */
  private async gauge(stratum: Stratum): Promise<void> {
    const { cutter, search } = this;
    const from = between(this.random, ...stratum.span);
    let window = stratum;
    while (!window.exact && widthOf(window) > 1 && search.left > 0) {
      const to = Math.min(from + Math.ceil(widthOf(window) / SLICES) - 1, stratum.span[1]);
      window = await cutter.open([from, to], null);
    }
    let { total } = window;
    const values = cutter.categoriesIn(window).sort((a, b) => cutter.categories.get(b)! - cutter.categories.get(a)!);
    for (let rank = 0; !window.exact && rank < values.length && search.left > 0; rank = rank * 2 + 1) {
      window = await cutter.open(window.span, values[rank]!);
      total = Math.max(total, window.total / cutter.shareOf(values[rank]!, values));
    }
    stratum.total = Math.max(stratum.total, (total * widthOf(stratum)) / widthOf(window));
  }

  /** Spends the budget in rounds, always on the strata whose records stand for the most others. */
  async refine(): Promise<void> {
    const { search } = this;
    while (search.left > 0) {
      const open = [...this.strata].filter((each) => !this.spent.has(each) && weightOf(each) > 1);
      if (open.length === 0) return;
      const target = this.affordableSize(open);
      const due = new Heap<Stratum>((a, b) => weightOf(b) - weightOf(a));
      due.init(open);
      const end = search.left - Math.ceil(search.left * ROUND);
      do {
        const stratum = due.pop()!;
        const pieces = await this.improve(stratum, target);
        if (!pieces) this.spent.add(stratum);
        else due.addAll(this.replace(stratum, pieces));
      } while (search.left > end && due.length > 0 && this.isThin(due.peek()!, target));
    }
  }

  /** The smallest stratum size that the rest of the budget can bring all strata down to. */
  private affordableSize(open: readonly Stratum[]): number {
    const cost = (size: number): number =>
      sum(open, (each) => {
        if (!this.isThin(each, size)) return 0;
        const pieces = Math.max(1, Math.ceil(each.total / size - each.found.length / this.cutter.pageSize));
        // Each category that is cut out ends in a piece that is half full, on average.
        return pieces + (each.without.length > 0 ? Math.min(this.cutter.categoriesIn(each).length / 2, pieces) : 0);
      });
    let [low, high] = [this.cutter.pageSize, sum(open, ({ total }) => total)];
    while (high > low * 1.01) {
      const middle = Math.sqrt(low * high);
      if (cost(middle) > this.search.left * (1 - RESERVE)) low = middle;
      else high = middle;
    }
    return low === this.cutter.pageSize ? low : high;
  }

  private isThin(stratum: Stratum, size: number): boolean {
    return weightOf(stratum) > Math.max(1, size / this.cutter.pageSize);
  }

  /** Sends one query, and gives what takes the stratum's place. Null when no query can tell more. */
  private async improve(stratum: Stratum, size: number): Promise<Stratum[] | null> {
    const { cutter } = this;
    const { paged } = this.search.shape;
    const pieces = Math.ceil(stratum.total / size);
    const width = widthOf(stratum);
    const categories = cutter.categoriesIn(stratum).length;
    if (stratum.without.length > 0) return categories > 0 ? cutter.cutCategory(stratum) : null;
    if (!stratum.asked && (pieces === 1 || width === 1))
      return [await cutter.open(stratum.span, stratum.category, stratum.total)];

    if (width > 1) {
      // Where one day is much of a stratum, days are too coarse to cut by. Each category alone has finer ones.
      const crowded = stratum.total / width > size / 2 && categories > 1 && !paged;
      const each = pieces / categories;
      if (crowded && each >= PIECES_PER_CATEGORY.min && each <= PIECES_PER_CATEGORY.max) {
        if (cutter.unseenShare() < UNSEEN) return cutter.cutCategory(stratum);
        if (this.looksLeft-- > 0) {
          const day = between(this.random, ...stratum.span);
          await cutter.open([day, day], null);
          return [stratum];
        }
      }
      return cutter.cutSpan(stratum, pieces > SLICES ? 1 / 2 : 1 / Math.max(pieces, 2));
    }

    // Once begun, a cut by category costs a query for nearly every category.
    const worthCutting = !stratum.exact || (!paged && pieces * 2 >= categories);
    if (categories > 0 && worthCutting) return cutter.cutCategory(stratum);
    if ((await cutter.turnPage(stratum)) || (await cutter.tryWord(stratum))) return [stratum];
    return categories > 0 ? cutter.cutCategory(stratum) : null;
  }

  private replace(parent: Stratum | null, pieces: readonly Stratum[]): Stratum[] {
    if (parent) this.strata.delete(parent);
    const filled = pieces.filter(({ total }) => total > 0);
    for (const piece of filled) this.strata.add(piece);
    return filled;
  }
}

/** How many records each found one stands for. A total that is a mere guess makes its stratum urgent. */
function weightOf({ total, found, exact, asked }: Stratum): number {
  return total / (found.length > 0 && (exact || asked) ? found.length : 0.5);
}
