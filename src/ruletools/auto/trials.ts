// Tries on one exchange the rules that a site is not read with.
import { BlockReader } from '../../forum/blocks.js';
import { isUnreadable, type ForumCounters, type SiteCounters } from '../../forum/counts.js';
import type { Engine, Fit } from '../../forum/engine.js';
import { BodyLost, Messages } from '../../forum/messages.js';
import type { Observation } from '../../forum/observation.js';
import type { ForumObserver } from '../../forum/observer.js';
import { engineOf, type Site } from '../../forum/sites.js';
import type { Exchange } from '../../http/exchange.js';
import type { Rules } from '../../rules/format.js';
import { Address } from '../../rules/url-shape.js';
import { bearsSigns, type BundledEngine } from './candidates.js';
import { inferForGuest } from './pages/guest.js';
import { PAGES, type Attempt } from './report.js';

/**
 * A script that serves uploads also answers at any address below its own, such as `file.php/viewtopic.php`. The scripts
 * that show threads take their friendly addresses in the same way, as in `showthread.php/12-title`.
 */
const BELOW_A_SCRIPT = /(?<!\/index|\/app|(?:thread|topic|forum)s?)\.php\//i;

/** An attempt, and a function that adds what it counted to the real counters. */
export interface Tried {
  readonly attempt: Attempt;
  readonly count: () => void;
}

/** Whether the forum itself made this page. What members upload must not speak for an engine. */
function isOwnPage({ request, response }: Exchange): boolean {
  if (response?.status !== 200 || !/html|json/i.test(response.header('content-type') ?? '')) return false;
  return response.header('content-disposition') === undefined && !BELOW_A_SCRIPT.test(request.path.split('?')[0]!);
}

/** Without an engine's signs, an address and a class or two may fit by chance. Authors are then needed too. */
export function postsIn(observations: readonly Observation[], hasSigns: boolean): number {
  const blocks = observations.flatMap((one) => (one.kind === 'view' ? one.blocks : []));
  const posts = blocks.filter(({ content, author }) => content && (hasSigns || author !== null)).length;
  return hasSigns || posts > blocks.length / 2 ? posts : 0;
}

export class ExchangeTrial {
  readonly address: Address;
  readonly isOwnPage: boolean;
  private readonly signs = new Map<BundledEngine, boolean>();

  /** `exchange` must be `shareable`. */
  constructor(
    private readonly observer: ForumObserver,
    private readonly counters: ForumCounters,
    private readonly site: Site,
    private readonly exchange: Exchange,
  ) {
    this.address = new Address(exchange.request.path);
    this.isOwnPage = isOwnPage(exchange);
  }

  readonly bearsSigns = (candidate: BundledEngine): boolean => {
    if (!this.signs.has(candidate)) this.signs.set(candidate, this.isOwnPage && bearsSigns(candidate, this.exchange));
    return this.signs.get(candidate)!;
  };

  /** Without `fit`, the engine looks for a thread at a rewritten address. Empty if its rules find nothing. */
  withEngine(candidate: BundledEngine, fit?: Fit): Tried[] {
    const { name, engine } = candidate;
    const views = this.isOwnPage ? engine.viewsAtAnyAddress.map((route) => ({ route, ids: {}, folder: null })) : [];
    if (!fit && views.length === 0) return [];
    const where = fit ?? { address: this.address, actions: [], views };
    return this.read(engine, where, { engine: name }, () => this.bearsSigns(candidate));
  }

  /** Infers a layout from the page itself. `mayParse` is asked before the costly part. */
  withOwnLayout(mayParse: (bytes: number) => boolean): Tried[] {
    const { exchange, site } = this;
    const { request, response } = exchange;
    if (!this.isOwnPage || !/html/i.test(response!.header('content-type')!)) return [];
    let rules: Rules | null;
    try {
      const messages = new Messages(exchange, response!, this.address, site.engine, this.observer.state.limits, site);
      rules = inferForGuest(messages, mayParse);
    } catch (error) {
      if (isUnreadable(error) || error instanceof BodyLost) return [];
      throw error;
    }
    if (!rules) return [];
    const engine = engineOf(rules);
    const fit = engine.fit('GET', request.path);
    return fit ? this.read(engine, fit, { engine: PAGES, rules }, () => false) : [];
  }

  private read(engine: Engine, fit: Fit, name: Pick<Attempt, 'engine' | 'rules'>, bearsSigns: () => boolean): Tried[] {
    const { site, observer } = this;
    const counts: (() => void)[] = [];
    const later = <Name>(real: { add(name: Name, amount?: number): void }): ForumCounters & SiteCounters => ({
      add: (counter: unknown, amount?: number) => void counts.push(() => real.add(counter as Name, amount)),
      set: () => undefined,
    });
    const plan = { ...fit, site: site.using(engine, later(site.counters)), state: observer.state };
    // A block cache of its own, since a text that one engine's rules read is of no use to another's.
    const scratch = { blocks: new BlockReader(0), counters: later(this.counters) };
    const observations = observer.observe(plan, this.exchange, scratch);
    if (observations.length === 0) return [];
    const hasSigns = bearsSigns();
    const { folder } = (fit.views[0] ?? fit.actions[0])!;
    const posts = this.isOwnPage ? postsIn(observations, hasSigns) : 0;
    return [
      { attempt: { ...name, folder, hasSigns, posts, observations }, count: () => counts.forEach((add) => add()) },
    ];
  }
}

/** Finding posts comes first, then an engine's signs, then the number of posts. */
export function bestFirst({ attempt: a }: Tried, { attempt: b }: Tried): number {
  return Number(b.posts > 0) - Number(a.posts > 0) || Number(b.hasSigns) - Number(a.hasSigns) || b.posts - a.posts;
}
