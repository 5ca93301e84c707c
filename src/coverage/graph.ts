import { file } from './numbers.js';
import { matches, type Attribute, type Hit, type FormQuery } from './search.js';

export interface Vertex {
  readonly hit: Hit;
  /** The number of the query that first returned it, from 0. */
  readonly broughtBy: number;
  /** Two records have an edge for each value that joins them. */
  degree: number;
}

/**
 * The records fetched so far. Two are neighbours if one query can return both: they share a word or a category, or
 * one interval of the walk's width holds them. Edges are never stored: the lists of who has each value imply them.
 */
export class LocalGraph {
  readonly vertices = new Map<string, Vertex>();
  private readonly having = new Map<string, Map<string | number, Vertex[]>>();

  constructor(private readonly attributes: readonly Attribute[]) {
    for (const { name } of attributes) this.having.set(name, new Map());
  }

  /** Null if the record was there already. */
  add(hit: Hit, broughtBy: number): Vertex | null {
    if (this.vertices.has(hit.id)) return null;
    const vertex = { hit, broughtBy, degree: 0 };
    for (const list of this.listsAround(hit)) {
      vertex.degree += list.length;
      for (const other of list) other.degree += 1;
    }
    this.vertices.set(hit.id, vertex);
    for (const [name, lists] of this.having) {
      const number = hit.numbers[name];
      for (const value of number === undefined ? (hit.terms[name] ?? []) : [number]) file(lists, value, vertex);
    }
    return vertex;
  }

  /** The records with this word, category or number. */
  with(name: string, value: string | number): readonly Vertex[] {
    return this.having.get(name)!.get(value) ?? [];
  }

  /** The words or categories seen so far. */
  valuesOf(name: string): string[] {
    return [...this.having.get(name)!.keys()].map(String);
  }

  areNeighbours(a: Hit, b: Hit): boolean {
    if (a === b) return false;
    return this.attributes.some((attribute) => {
      const { name } = attribute;
      if (attribute.kind === 'range') return Math.abs(a.numbers[name]! - b.numbers[name]!) < attribute.width;
      return a.terms[name]?.some((term) => b.terms[name]?.includes(term));
    });
  }

  matching(query: FormQuery): Vertex[] {
    const lists = [
      ...Object.entries(query.terms ?? {}).map(([name, term]) => this.with(name, term)),
      ...Object.entries(query.ranges ?? {}).map(([name, [from, to]]) => this.within(name, from, to).flat()),
    ];
    if (lists.length === 1) return [...lists[0]!];
    return (lists[0] ?? [...this.vertices.values()]).filter(({ hit }) => matches(hit, query));
  }

  private within(name: string, from: number, to: number): (readonly Vertex[])[] {
    return Array.from({ length: to - from + 1 }, (_, step) => this.with(name, from + step));
  }

  private listsAround(hit: Hit): (readonly Vertex[])[] {
    return this.attributes.flatMap((attribute) => {
      const { name } = attribute;
      if (attribute.kind !== 'range') return (hit.terms[name] ?? []).map((term) => this.with(name, term));
      const value = hit.numbers[name];
      return value === undefined ? [] : this.within(name, value - attribute.width + 1, value + attribute.width - 1);
    });
  }
}
