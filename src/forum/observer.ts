import type { Exchange, ExchangeReader, RequestHead, ResponseHead } from '../http/exchange.js';

import { readAction } from './actions.js';
import { BlockReader } from './blocks.js';
import { detach } from '../core/memoize.js';
import { isUnreadable, type ForumCounters } from './counts.js';
import type { Fit } from './engine.js';
import type { ForumLimits } from './limits.js';
import { BodyLost, Messages } from './messages.js';
import type { Observation } from './observation.js';
import { Readers, type Zones } from './readers.js';
import type { Reading, Trace } from './reading.js';
import { Sites, type ConfiguredSite, type Site } from './sites.js';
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
  readonly trace?: Trace;
}

export interface ForumPlan extends Fit {
  readonly site: Site;
  /** What was in force when the request began. */
  readonly state: State;
}

interface State {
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
  private state: State;
  private readonly unlisted = new Map<string, number>();

  constructor(private readonly options: ObserverOptions) {
    this.state = this.stateOf(options);
  }

  private stateOf({ sites, limits, zones }: ObserverSettings): State {
    const { counters, readerKey } = this.options;
    counters.set('block_cache_bytes', 0);
    return {
      sites: new Sites(sites),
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
    const fit = site.engine.fit(site.engine.methodOf(request), request.path) ?? fitByContent(site, request);
    if (!fit) return undefined;
    if (this.shedViews && fit.actions.length === 0) {
      options.counters.add('shed_views');
      return undefined;
    }
    return { site, address: fit.address, actions: fit.actions, views: fit.views, state };
  }

  wantsRequestBody(): boolean {
    return true;
  }

  wantsResponseBody(plan: ForumPlan, response: ResponseHead): boolean {
    return plan.actions.length > 0 ? isText(response) : isPage(response);
  }

  read(plan: ForumPlan, exchange: Exchange): void {
    const { counters, trace } = this.options;
    const { site, state } = plan;
    const { response } = exchange;
    const ruleName = (plan.actions[0] ?? plan.views[0])!.route.name;
    if (!response) return trace?.(ruleName, 'no response was captured');
    if (plan.actions.length === 0 && !isPage(response))
      return trace?.(
        ruleName,
        response.status === 200 ? 'the response is no page' : `the status is ${response.status}`,
      );
    const messages = new Messages(exchange, response, plan.address, site.engine, state.limits, site);
    let observations: readonly Observation[] = [];
    const reading = { site, messages, blocks: state.blocks, counters, readers: state.readers, trace, rule: ruleName };
    try {
      observations = this.observe(plan, reading, response);
    } catch (error) {
      if (isUnreadable(error)) counters.add(error.reason);
      else if (!(error instanceof BodyLost)) throw error;
      trace?.(reading.rule, isUnreadable(error) ? `given up. ${error.message}` : 'a body could not be read');
    }
    if (messages.bytesRead > 0) {
      counters.add('extracted_exchanges');
      counters.add('extracted_body_bytes', messages.bytesRead);
    }
    for (const observation of observations) this.options.emit(observation);
  }

  private observe(
    { site, actions, views }: ForumPlan,
    reading: Reading,
    response: ResponseHead,
  ): readonly Observation[] {
    const done = readAction(reading, actions);
    if (done === 'refused') {
      this.options.counters.add('refused_writes');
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
}
