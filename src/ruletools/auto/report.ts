// What a worker tells the main thread about an exchange that it could not read with a site's chosen rules.
import type { Observation } from '../../forum/observation.js';
import type { Choice } from '../../forum/site-facts.js';

/** Stands in place of an engine's name where posts are read from pages alone. */
export const PAGES = 'pages';

/** What one candidate's rules made of an exchange. */
export interface Attempt extends Choice {
  /** Posts with a text that it found on a thread's page. Only such a page can decide for it. */
  readonly posts: number;
  readonly observations: readonly Observation[];
}

/** Plain data, which is put in capture order together with observations. */
export interface TrialReport {
  readonly kind: 'trial';
  readonly id: string;
  readonly time: number;
  readonly order?: number;
  readonly site: string;
  /** The engines whose `signs` the page bears. A post may imitate those, so they never decide alone. */
  readonly signs: readonly string[];
  /** The best first. */
  readonly attempts: readonly Attempt[];
}

/** An engine's name or, for inferred rules, the shape of the addresses that they read. */
export function candidateKey({ engine, rules }: Choice): string {
  return rules ? `${engine} ${String(rules.views?.page?.request)}` : engine;
}

const layoutOf = ({ rules }: Choice): string =>
  JSON.stringify([rules?.views?.page?.posts?.each, rules?.views?.page?.posts?.id]);

/** Rules that were inferred from two pages are of one forum if the addresses are alike, or the posts are. */
export function isSameForum(a: Choice, b: Choice): boolean {
  return (
    candidateKey(a) === candidateKey(b) || (a.engine === PAGES && b.engine === PAGES && layoutOf(a) === layoutOf(b))
  );
}
