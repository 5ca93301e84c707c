import type { Exchange, ExchangeReader, RequestHead, ResponseHead } from '../http/exchange.js';

import { withArena } from '../markup/arena.js';
import { readAction } from './actions.js';
import { BlockReader } from './blocks.js';
import { detach } from '../core/memoize.js';
import { isUnreadable, type ForumCounters } from './counts.js';
import type { Engine, Fit } from './engine.js';
import type { ForumLimits } from './limits.js';
import { BodyLost, Messages } from './messages.js';
import type { Observation } from './observation.js';
import { Readers, type Zones } from './readers.js';
import type { Reading, Trace } from './reading.js';
import { Sites, type ConfiguredSite, type Site } from './sites.js';
import { FactBook } from './site-facts.js';
import { readView } from './views.js';
import { Address, MAX_LENGTH } from '../rules/url-shape.js';

export type { ConfiguredSite, Zones };

/** What a reload may change. */
export interface ObserverSettings {
  readonly sites: readonly ConfiguredSite[];
  readonly limits: ForumLimits;
  readonly zones: Zones;
}

export interface ObserverOptions extends ObserverSettings {
  /** The key under which client addresses are hashed. */
  readonly readerKey: Uint8Array;
  readonly counters: ForumCounters;
  readonly emit: (observation: Observation) => void;
  /** Without it, the observer learns alone. */
  readonly book?: FactBook;
  readonly trace?: Trace;
}

export interface ForumPlan extends Fit {
  readonly site: Site;
  /** What was in force when the request began. */
  readonly state: ObserverState;
  /** The site's when the request began, since `auto` may choose another before the response ends. */
  readonly engine?: Engine;
}

export interface ObserverState {
  readonly sites: Sites;
  readonly limits: ForumLimits;
  readonly blocks: BlockReader;
  readonly readers: Readers;
}

const MAX_HOST_CHARS = 253;
const isText = (response: ResponseHead): boolean =>
  /html|xml|json|^text\/|^$/i.test(response.header('content-type') ?? '');
const isPage = (response: ResponseHead): boolean => response.status === 200 && isText(response);

/** The views to try on a request that fits no rule, if its address may be a thread's in a rewritten form. */
function fitByContent({ engine, addresses }: Site, { method, path }: RequestHead): Fit | null {
  if (method !== 'GET' || engine.viewsAtAnyAddress.length === 0 || path.length > MAX_LENGTH) return null;
  const address = new Address(path);
  if (!addresses.isWorthReading(address)) return null;
  return { address, actions: [], views: engine.viewsAtAnyAddress.map((route) => ({ route, ids: {}, folder: null })) };
}

/** Turns the exchanges of listed sites into observations, by each site's rules. */
export class ForumObserver implements ExchangeReader<ForumPlan> {
  /** While set, requests for thread pages are counted and skipped. Writes are still read. */
  shedViews = false;
  state: ObserverState;
  private readonly book: FactBook;
  private readonly unlisted = new Map<string, number>();

  constructor(private readonly options: ObserverOptions) {
    this.book = options.book ?? new FactBook();
    this.state = this.stateOf(options);
  }

  private stateOf({ sites, limits, zones }: ObserverSettings): ObserverState {
    const { counters, readerKey } = this.options;
    counters.set('block_cache_bytes', 0);
    return {
      sites: new Sites(sites, this.book),
      limits,
      blocks: new BlockReader(limits.blockCacheBytes),
      readers: new Readers(readerKey, zones),
    };
  }

  /** Exchanges under way are finished under the settings that they began with. */
  configure(settings: ObserverSettings): void {
    this.state = this.stateOf(settings);
  }

  /** Requests to hosts that are not listed, by host, for the first hosts seen. */
  otherHosts(): ReadonlyMap<string, number> {
    return this.unlisted;
  }

  private countUnlisted(host: string): void {
    const count = this.unlisted.get(host);
    if (count !== undefined) this.unlisted.set(host, count + 1);
    else if (this.unlisted.size < this.state.limits.maxOtherHosts) this.unlisted.set(detach(host), 1);
  }

  plan(request: RequestHead): ForumPlan | undefined {
    const site = this.siteOf(request);
    return site && this.planFor(site, request);
  }

  /** Finds and counts a request's site. */
  siteOf(request: RequestHead): Site | undefined {
    const { state, options } = this;
    const { hostname } = request;
    if (hostname === null || hostname.length > MAX_HOST_CHARS) return undefined;
    const sites = state.sites.on(hostname);
    if (sites.length === 0) {
      this.countUnlisted(hostname);
      return undefined;
    }
    const site = sites.find((one) => one.holds(request.path));
    if (!site) return undefined;
    options.counters.add('listed_exchanges');
    site.counters.add('site_requests');
    return site;
  }

  planFor(site: Site, request: RequestHead): ForumPlan | undefined {
    const { state, options } = this;
    const { engine } = site;
    const fit = engine.fit(engine.methodOf(request), request.path) ?? fitByContent(site, request);
    if (!fit) return undefined;
    if (this.shedViews && fit.actions.length === 0) {
      options.counters.add('shed_views');
      return undefined;
    }
    return { site, address: fit.address, actions: fit.actions, views: fit.views, state, engine };
  }

  wantsRequestBody(): boolean {
    return true;
  }

  wantsResponseBody(plan: ForumPlan, response: ResponseHead): boolean {
    return plan.actions.length > 0 ? isText(response) : isPage(response);
  }

  read(plan: ForumPlan, exchange: Exchange): void {
    for (const observation of this.observe(plan, exchange)) this.options.emit(observation);
  }

  /** Rules on trial bring a `scratch` block cache and counters, so that a wrong engine leaves no trace. */
  observe(plan: ForumPlan, exchange: Exchange, scratch?: Pick<Reading, 'blocks' | 'counters'>): readonly Observation[] {
    const { trace } = this.options;
    const { state, engine = plan.site.engine } = plan;
    const site = engine === plan.site.engine ? plan.site : plan.site.using(engine, plan.site.counters);
    const { counters = this.options.counters, blocks = state.blocks } = scratch ?? {};
    const { response } = exchange;
    const rule = (plan.actions[0] ?? plan.views[0])!.route.name;
    if (!response || (plan.actions.length === 0 && !isPage(response))) {
      const cause = response?.status === 200 ? 'the response is no page' : `the status is ${response?.status}`;
      trace?.(rule, response ? cause : 'no response was captured');
      return [];
    }
    const messages = new Messages(exchange, response, plan.address, engine, state.limits, site);
    let observations: readonly Observation[] = [];
    const reading = { site, messages, blocks, counters, readers: state.readers, trace, rule };
    try {
      observations = withArena(() => applyRules(plan, reading, response));
    } catch (error) {
      if (isUnreadable(error)) counters.add(error.reason);
      else if (!(error instanceof BodyLost)) throw error;
      trace?.(reading.rule, isUnreadable(error) ? `given up. ${error.message}` : 'a body could not be read');
    }
    if (messages.bytesRead > 0) {
      counters.add('extracted_exchanges');
      counters.add('extracted_body_bytes', messages.bytesRead);
    }
    return observations;
  }
}

function applyRules({ actions, views }: ForumPlan, reading: Reading, response: ResponseHead): readonly Observation[] {
  const { site, counters } = reading;
  const done = readAction(reading, actions);
  if (done === 'refused') {
    counters.add('refused_writes');
    site.counters.add('site_writes_refused');
    return [];
  }
  if (done) {
    site.counters.add('site_writes_accepted');
    return done;
  }
  const view = isPage(response) ? readView(reading, views) : null;
  return view ? [view] : [];
}
