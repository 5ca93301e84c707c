import { between, least, sum, type Random } from './numbers.js';
import { attributesOf, matches } from './search.js';
import type { SearchResult, Category, Hit, Interval, Keyword, FormQuery, RangeField, SearchForm } from './search.js';

export interface FoundHit {
  readonly hit: Hit;
  /** The number of the query that brought it. */
  readonly cluster: number;
}

/** A part of the forum. Strata never overlap, and together they are the whole. */
export interface Stratum {
  /** Of the form's range attribute; `[0, 0]` when it has none. */
  readonly span: Interval;
  readonly category: string | null;
  /** Categories that were cut out. No query says "all but these", so such a stratum cannot be asked for. */
  readonly without: readonly string[];
  total: number;
  /** What the forum's totals prove. Where they are capped, `total` is a guess above it. */
  atLeast: number;
  exact: boolean;
  found: FoundHit[];
  /** Its own first page was fetched. Otherwise it has only what fell to it from its parent's. */
  asked: boolean;
  /** The later pages, and the words, that were asked for within it. */
  readonly pages: Set<number>;
  readonly words: Set<string>;
}

export const widthOf = ({ span }: Pick<Stratum, 'span'>): number => span[1] - span[0] + 1;

/** The ways to learn more of a stratum, at one query each. */
export class Cutter {
  readonly range: RangeField | undefined;
  readonly category: Category | undefined;
  readonly keyword: Keyword | undefined;
  /** How often each category came up in queries that named none. */
  readonly categories = new Map<string, number>();
  readonly fetched = new Set<string>();
  pageSize = 1;
  queries = 0;
  /** The form file or a result page names all the categories. */
  private listed: boolean;

  constructor(
    private readonly search: SearchForm,
    private readonly random: Random,
  ) {
    [this.range] = attributesOf(search.shape, 'range');
    [this.category] = attributesOf(search.shape, 'category');
    [this.keyword] = attributesOf(search.shape, 'keyword');
    for (const value of this.category?.values ?? []) this.categories.set(value, 0);
    this.listed = this.categories.size > 0;
  }

  /** Asks for a span and a category. `guess` stands in for a capped total. */
  async open(span: Interval, category: string | null, guess = 0): Promise<Stratum> {
    const { hits, total, capped } = await this.ask({ span, category });
    const atLeast = Math.max(total ?? 0, hits.length);
    return {
      ...blank(span, category),
      total: capped ? Math.max(atLeast, guess) : atLeast,
      atLeast,
      exact: !capped,
      found: hits.map((hit) => ({ hit, cluster: this.queries })),
      asked: true,
    };
  }

  /**
   * Cuts off a share of the span. Only that piece is asked for: the rest's total follows by subtraction, and its records
   * are those of the parent's page that lie in it. The piece is taken at the end where fewer of these lie.
   */
  async cutSpan(parent: Stratum, share: number): Promise<Stratum[]> {
    const [from, to] = parent.span;
    const width = Math.min(Math.max(Math.round(widthOf(parent) * share), 1), widthOf(parent) - 1);
    const ends: [Interval, Interval][] = [
      [
        [from, from + width - 1],
        [from + width, to],
      ],
      [
        [to - width + 1, to],
        [from, to - width],
      ],
    ];
    const within = (span: Interval): FoundHit[] =>
      parent.found.filter(({ hit }) => matches(hit, this.queryFor({ span, category: null })));
    const [span, restSpan] = least(ends, ([end]) => within(end).length)!;
    const piece = await this.open(span, parent.category, (parent.total * width) / widthOf(parent));
    const rest = { ...blank(restSpan, parent.category), found: within(restSpan) };
    return [piece, remainder(parent, piece, rest, 1 - width / widthOf(parent))];
  }

  /** The categories not yet cut out of a stratum. */
  categoriesIn({ category, without }: Stratum): string[] {
    return category === null ? [...this.categories.keys()].filter((value) => !without.includes(value)) : [];
  }

  /** The share of records in categories not yet seen, by Good and Turing's rule: that of the categories seen once. */
  unseenShare(): number {
    const counts = [...this.categories.values()];
    return this.listed ? 0 : (counts.filter((count) => count === 1).length + 1) / sum(counts, (count) => count);
  }

  /** Cuts out the largest category that is left. */
  async cutCategory(parent: Stratum): Promise<Stratum[]> {
    const values = this.categoriesIn(parent);
    const value = least(values, (each) => -this.categories.get(each)!)!;
    const share = this.shareOf(value, values);
    const piece = await this.open(parent.span, value, parent.total * share);
    const rest = {
      ...blank(parent.span, null),
      without: [...parent.without, value],
      found: parent.found.filter(({ hit }) => !hit.terms[this.category!.name]?.includes(value)),
    };
    return values.length === 1 && !parent.exact ? [piece] : [piece, remainder(parent, piece, rest, 1 - share)];
  }

  /** A category's share of the records in `values`, as far as the pages so far tell. */
  shareOf(value: string, values: readonly string[]): number {
    const seen = (each: string): number => this.categories.get(each)! + 1;
    return seen(value) / sum(values, seen);
  }

  /** Adds a later page, chosen at random. False when none is left. */
  async turnPage(stratum: Stratum): Promise<boolean> {
    const last = Math.ceil(stratum.atLeast / this.pageSize) - 1;
    if (!this.search.shape.paged || stratum.pages.size >= last) return false;
    let number: number;
    do number = between(this.random, 1, last);
    while (stratum.pages.has(number));
    stratum.pages.add(number);
    this.add(stratum, await this.ask(stratum, { page: { number, offset: number * this.pageSize } }));
    return true;
  }

  /** The last resort, since it favours wordy records: adds the first page of a word seen in the stratum. */
  async tryWord(stratum: Stratum): Promise<boolean> {
    if (!this.keyword) return false;
    const { name } = this.keyword;
    const words = stratum.found.flatMap(({ hit }) => hit.terms[name] ?? []).filter((word) => !stratum.words.has(word));
    if (words.length === 0) return false;
    const word = words[between(this.random, 0, words.length - 1)]!;
    stratum.words.add(word);
    this.add(stratum, await this.ask(stratum, { terms: { [name]: word } }));
    return true;
  }

  private add(stratum: Stratum, { hits }: SearchResult): void {
    const known = new Set(stratum.found.map(({ hit }) => hit.id));
    for (const hit of hits) if (!known.has(hit.id)) stratum.found.push({ hit, cluster: this.queries });
  }

  private queryFor({ span, category }: Pick<Stratum, 'span' | 'category'>): FormQuery {
    return {
      ...(this.range && { ranges: { [this.range.name]: span } }),
      ...(category !== null && { terms: { [this.category!.name]: category } }),
    };
  }

  private async ask(where: Pick<Stratum, 'span' | 'category'>, more: FormQuery = {}): Promise<SearchResult> {
    const query = this.queryFor(where);
    const answer = await this.search.ask({ ...query, ...more, terms: { ...query.terms, ...more.terms } });
    this.queries += 1;
    this.pageSize = Math.max(this.pageSize, answer.hits.length);
    const fresh = answer.hits.filter(({ id }) => !this.fetched.has(id) && this.fetched.add(id));
    if (this.category && where.category === null) {
      const { name } = this.category;
      const note = (value: string, times: number): unknown =>
        this.categories.set(value, (this.categories.get(value) ?? 0) + times);
      for (const value of answer.options[name] ?? []) note(value, 0);
      this.listed ||= Boolean(answer.options[name]?.length);
      for (const value of fresh.flatMap((hit) => hit.terms[name] ?? [])) note(value, 1);
    }
    return answer;
  }
}

function blank(span: Interval, category: string | null): Stratum {
  const counted = { total: 0, atLeast: 0, exact: true };
  return { span, category, without: [], ...counted, found: [], asked: false, pages: new Set(), words: new Set() };
}

/** Gives the rest of a cut its total. Without exact totals to subtract, it is taken to hold `share` of the parent's. */
function remainder(parent: Stratum, piece: Stratum, rest: Stratum, share: number): Stratum {
  // A forum's time zone can put a record's shown date on the other side of the cut.
  const taken = new Set(piece.found.map(({ hit }) => hit.id));
  const found = rest.found.filter(({ hit }) => !taken.has(hit.id));
  const exact = parent.exact && piece.exact;
  const atLeast = Math.max(piece.exact ? parent.atLeast - piece.total : 0, found.length);
  return { ...rest, found, exact, atLeast, total: exact ? atLeast : Math.max(atLeast, parent.total * share, 1) };
}
