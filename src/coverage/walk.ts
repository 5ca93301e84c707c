import { amend, type Sent } from './amend.js';
import { LocalGraph, type Vertex } from './graph.js';
import { least, sum } from './numbers.js';
import { attributesOf } from './search.js';
import type { SearchResult, Attribute, Drawn, Hit, Interval, FormQuery, SearchForm, Size } from './search.js';

export interface WalkSettings {
  /** The walk stops after this many queries in a row (the paper's n_g)... */
  readonly stopAfter: number;
  /** ...that each return more than this share of known records (σ). */
  readonly stopShare: number;
  /** How far above the mean a query's share may stay, as a part of the mean (ε). */
  readonly tolerance: number;
}

export const WALK_DEFAULTS: WalkSettings = { stopAfter: 7, stopShare: 0.15, tolerance: 0.05 };

/** The first query should have more results than this. */
const MANY_RESULTS = 100;

const CAVEAT = 'The walk favours some posts by an amount that cannot be measured, so it gives no estimate.';

/** WDB-Sampler (Liu, Meng and Ling, Journal of Software, 2008). */
export async function sampleWalk(search: SearchForm, settings: WalkSettings = WALK_DEFAULTS): Promise<Drawn> {
  const walk = new Walk(search);
  await walk.start();
  await walk.run(settings);
  const kept = amend(walk.graph, walk.sent, settings.tolerance);
  const sample = kept.map(({ hit }) => hit);
  const size = walk.size();
  const weight = size ? size.value / kept.length : 1;
  const weighted = kept.map(({ hit, broughtBy }) => ({ hit, weight, cluster: broughtBy }));
  return { sample, weighted, fetched: walk.graph.vertices.size, size, notes: [CAVEAT], isFair: false };
}

class Walk {
  readonly graph: LocalGraph;
  readonly sent: Sent[] = [];
  private readonly asked = new Set<string>();
  /** The vertices that no query was made from yet. */
  private readonly waiting = new Set<Vertex>();
  private pageSize = 1;

  constructor(private readonly search: SearchForm) {
    this.graph = new LocalGraph(search.shape.attributes);
  }

  async start(): Promise<void> {
    const keywords = attributesOf(this.search.shape, 'keyword');
    const byWord = keywords.flatMap(({ name, start }) => start.map((word) => ({ terms: { [name]: word } })));
    const blank = !keywords.some(({ required }) => required);
    for (const query of blank ? [{}, ...byWord] : byWord) {
      if (this.search.left === 0) break;
      const { hits, total } = await this.ask(query);
      if (total === null ? hits.length > 0 : total > MANY_RESULTS) return;
    }
  }

  async run({ stopAfter, stopShare }: WalkSettings): Promise<void> {
    for (let stale = 0, turn = 0; stale < stopAfter && this.search.left > 0; turn++) {
      const vertex = least(this.waiting, ({ degree }) => degree);
      if (!vertex) return;
      this.waiting.delete(vertex);
      const query = this.queryFrom(vertex.hit, turn);
      if (!query) continue;
      const before = this.graph.vertices.size;
      const { hits } = await this.ask(query);
      // A vertex whose query does not fill a page is set aside, and says nothing about when to stop.
      if (hits.length < this.pageSize) continue;
      const known = hits.filter((hit) => hit.id !== vertex.hit.id).length - (this.graph.vertices.size - before);
      stale = known > hits.length * stopShare ? stale + 1 : 0;
    }
  }

  /**
   * The attributes take turns, since all of them together seldom fill a page. A required keyword is in every query,
   * and no query is sent twice.
   */
  private queryFrom(vertex: Hit, turn: number): FormQuery | undefined {
    const { attributes } = this.search.shape;
    const required = attributesOf(this.search.shape, 'keyword').filter((each) => each.required);
    for (let step = 0; step < attributes.length; step++) {
      const attribute = attributes[(turn + step) % attributes.length]!;
      const partials = [...new Set([...required, attribute])].map((each) => this.rarest(each, vertex));
      if (partials.includes(undefined)) continue;
      const query = partials.reduce<FormQuery>(both, {});
      if (!this.asked.has(keyOf(query))) return query;
    }
    return undefined;
  }

  /** The condition on one attribute that leads furthest from the records in hand. */
  private rarest(attribute: Attribute, vertex: Hit): FormQuery | undefined {
    const { name } = attribute;
    let choices: FormQuery[];
    if (attribute.kind === 'range') {
      const value = vertex.numbers[name];
      if (value === undefined) return undefined;
      const spans = Array.from({ length: attribute.width }, (_, step): Interval => {
        return [value - step, value - step + attribute.width - 1];
      });
      choices = spans.map((span) => ({ ranges: { [name]: span } }));
    } else {
      const values = attribute.kind === 'keyword' ? (vertex.terms[name] ?? []) : this.graph.valuesOf(name);
      choices = values.map((value) => ({ terms: { [name]: value } }));
    }
    return least(
      choices.filter((query) => !this.asked.has(keyOf(query))),
      (query) => sum(this.graph.matching(query), ({ hit }) => Number(this.graph.areNeighbours(vertex, hit))),
    );
  }

  private async ask(query: FormQuery): Promise<SearchResult> {
    const answer = await this.search.ask(query);
    this.asked.add(keyOf(query));
    this.pageSize = Math.max(this.pageSize, answer.hits.length);
    for (const hit of answer.hits) {
      const vertex = this.graph.add(hit, this.sent.length);
      if (vertex) this.waiting.add(vertex);
    }
    this.sent.push({ query, total: answer.capped ? null : answer.total });
    return answer;
  }

  /** The blank query's total, if the form takes one. */
  size(): Size | null {
    const whole = this.sent.find(({ query }) => keyOf(query) === keyOf({}))?.total;
    return typeof whole === 'number' ? { value: whole, low: whole, high: whole } : null;
  }
}

function both(a: FormQuery, b: FormQuery | undefined): FormQuery {
  return { terms: { ...a.terms, ...b?.terms }, ranges: { ...a.ranges, ...b?.ranges } };
}

function keyOf({ terms = {}, ranges = {} }: FormQuery): string {
  return JSON.stringify([terms, ranges]);
}
