/** A search form as the methods see it: no HTTP and no HTML. Dates are days since 1970. */
export type Attribute = Keyword | RangeField | Category;

export interface Keyword {
  readonly kind: 'keyword';
  readonly name: string;
  /** The form refuses a query without it. */
  readonly required: boolean;
  /** Common words to begin with. */
  readonly start: readonly string[];
}

export interface RangeField {
  readonly kind: 'range';
  readonly name: string;
  readonly min: number;
  readonly max: number;
  /** How many whole values the walk's intervals span: the paper's δ. */
  readonly width: number;
}

export interface Category {
  readonly kind: 'category';
  readonly name: string;
  /** Those known beforehand. Result pages add to them. */
  readonly values: readonly string[];
}

/** Both ends belong to it. */
export type Interval = readonly [from: number, to: number];

/** Conditions by attribute name, all of which must hold. */
export interface FormQuery {
  readonly terms?: Readonly<Record<string, string>>;
  readonly ranges?: Readonly<Record<string, Interval>>;
  /** Asks for a later page: its number from 0, and how many records come before it. */
  readonly page?: { readonly number: number; readonly offset: number };
}

/** One record of a result page. */
export interface Hit {
  readonly id: string;
  /** Its words and its categories, by attribute name. */
  readonly terms: Readonly<Record<string, readonly string[]>>;
  readonly numbers: Readonly<Record<string, number>>;
  readonly thread: string | null;
  readonly board: string | null;
  readonly boardName: string | null;
  readonly day: number | null;
}

export interface SearchResult {
  readonly hits: readonly Hit[];
  /** Null when the form reports none. */
  readonly total: number | null;
  /** The forum stopped counting, so `total` is only a lower bound. */
  readonly capped: boolean;
  /** The values that the page offers for each category. */
  readonly options: Readonly<Record<string, readonly string[]>>;
}

export interface FormShape {
  readonly attributes: readonly Attribute[];
  readonly reportsTotals: boolean;
  readonly paged: boolean;
}

export interface SearchForm {
  readonly shape: FormShape;
  /** Queries that the budget still allows. */
  readonly left: number;
  ask(query: FormQuery): Promise<SearchResult>;
}

/** A record, and how many of the forum's it stands for. Records with one `cluster` came on one page. */
export interface Weighted {
  readonly hit: Hit;
  readonly weight: number;
  readonly cluster: number;
}

export interface Size {
  readonly value: number;
  readonly low: number;
  readonly high: number | null;
}

/** What a method found. */
export interface Drawn {
  /** Every record counts the same here. */
  readonly sample: readonly Hit[];
  /** For estimates. It may hold more records than `sample`, since weights need no thinning. */
  readonly weighted: readonly Weighted[];
  readonly fetched: number;
  readonly size: Size | null;
  readonly notes: readonly string[];
  /** Every post had a known chance to be drawn. Otherwise an interval would mean nothing, and no estimate is made. */
  readonly isFair: boolean;
}

export function attributesOf<Kind extends Attribute['kind']>(
  shape: FormShape,
  kind: Kind,
): Extract<Attribute, { kind: Kind }>[] {
  return shape.attributes.filter((each): each is Extract<Attribute, { kind: Kind }> => each.kind === kind);
}

export function matches(hit: Hit, { terms = {}, ranges = {} }: FormQuery): boolean {
  return (
    Object.entries(terms).every(([name, term]) => hit.terms[name]?.includes(term)) &&
    Object.entries(ranges).every(([name, [from, to]]) => from <= hit.numbers[name]! && hit.numbers[name]! <= to)
  );
}
