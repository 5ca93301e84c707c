// A worker's half of `auto`: reads with a site's chosen rules, and reports what other rules make of the rest.
import { siteLabel } from '../../core/site.js';
import type { ForumCounters } from '../../forum/counts.js';
import type { Fit } from '../../forum/engine.js';
import type { Observation } from '../../forum/observation.js';
import type { ForumObserver, ForumPlan } from '../../forum/observer.js';
import type { Choice } from '../../forum/site-facts.js';
import { chosenEngine, type ConfiguredSite, type Site } from '../../forum/sites.js';
import type { Exchange, ExchangeReader, RequestHead, ResponseHead } from '../../http/exchange.js';
import { Address, MAX_LENGTH, pathOf } from '../../rules/url-shape.js';
import { bundledCandidates, candidateOf, shareable, type BundledEngine } from './candidates.js';
import type { Attempt, TrialReport } from './report.js';
import { PageSampler } from './sampler.js';
import { bestFirst, ExchangeTrial, postsIn, type Tried } from './trials.js';

const STATIC_FILE =
  /\.(?:css|[cm]?js|map|txt|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|eot|mp[34]|webm|pdf|zip|gz)$/i;
/** After a trial has found the chosen engine's signs, the site's other pages are left alone for this long. */
const CONFIRMED_MS = 1000;
/** While a site's engine has shown a thread this recently, other engines are tried only at their own addresses. */
const BUSY_MS = 60_000;
/** A site's engine must have shown no thread for this long before layouts are inferred from its other pages. */
const QUIET_MS = 600_000;
/** Where named rules have found no post in so many pages, the bundled engines are tried on so many more. */
const MISFIT_AFTER_PAGES = 6;
const MISFIT_TRIED_PAGES = 200;

export interface AutoOptions {
  readonly counters: ForumCounters;
  readonly emit: (observation: Observation) => void;
  readonly report: (trial: TrialReport) => void;
  /** A bundled engine reads the pages of a configured site whose named rules read none. */
  readonly fits: (label: string, engine: string) => void;
}

interface Others {
  /** The other engines whose rules fit the request line. */
  readonly fits: ReadonlyMap<BundledEngine, Fit>;
  /** Whether to look for a thread in the page, whatever its address. */
  readonly searches: boolean;
}

const NO_OTHERS: Others = { fits: new Map(), searches: false };
/** For named rules that have read nothing yet. The others are compiled only if the response gives cause. */
const OTHERS_IF_UNREAD: Others = { fits: new Map(), searches: true };

export interface AutoPlan {
  readonly site: Site;
  /** The site's choice when the request began, or else the one that this worker expects. */
  readonly choice: Choice | undefined;
  readonly chosen: ForumPlan | undefined;
  /** Undefined where the chosen rules are likely to do, so that the others are looked at only if they fail. */
  readonly others: Others | undefined;
}

function reportOf(
  { name }: Site,
  exchange: Exchange,
  attempts: readonly Attempt[],
  signs: readonly string[] = [],
): TrialReport {
  return {
    kind: 'trial',
    id: exchange.identity(),
    time: exchange.time,
    order: exchange.order,
    site: name,
    signs,
    attempts,
  };
}

export class AutoReader implements ExchangeReader<AutoPlan> {
  private readonly sampler = new PageSampler();
  /** When each site's chosen rules last read something here, or else when it was first seen. */
  private readonly lastRead = new WeakMap<Site, number>();
  private readonly lastConfirmed = new WeakMap<Site, number>();
  /** A choice reaches the workers some batches late. Until then, each reads with the engine that it saw win. */
  private readonly expected = new WeakMap<Site, { readonly choice: Choice; readonly site: Site }>();
  /** For sites with named rules: the pages asked for so far, or Infinity once it is clear which rules fit. */
  private readonly unreadPages = new WeakMap<ConfiguredSite, number>();

  constructor(
    private readonly observer: ForumObserver,
    private readonly options: AutoOptions,
  ) {}

  plan(request: RequestHead): AutoPlan | undefined {
    const site = this.observer.siteOf(request);
    if (!site) return undefined;
    const known = site.choice;
    const expected = known || !site.isAuto ? undefined : this.expected.get(site);
    const choice = known ?? expected?.choice;
    const chosen = this.observer.planFor(expected?.site ?? site, request);
    if (chosen && choice?.hasSigns) return { site, choice, chosen, others: undefined };
    let others = NO_OTHERS;
    if (site.isAuto) others = this.othersFor(site, choice, request);
    else if (this.mayBeMisfit(site, request)) others = OTHERS_IF_UNREAD;
    return chosen || others !== NO_OTHERS ? { site, choice, chosen, others } : undefined;
  }

  wantsRequestBody(): boolean {
    return true;
  }

  wantsResponseBody({ chosen, others }: AutoPlan, response: ResponseHead): boolean {
    if (chosen && this.observer.wantsResponseBody(chosen, response)) return true;
    const type = response.header('content-type') ?? '';
    if (!others || !/html|xml|json|^text\/|^$/i.test(type)) return false;
    if (others === OTHERS_IF_UNREAD) return response.status === 200;
    if ([...others.fits.values()].some(({ actions }) => actions.length > 0 || response.status === 200)) return true;
    return others.searches && response.status === 200 && /html/i.test(type);
  }

  read(plan: AutoPlan, original: Exchange): void {
    const { site, choice, chosen, others } = plan;
    const exchange = others === NO_OTHERS ? original : shareable(original);
    const own = chosen ? this.observer.observe(chosen, exchange) : [];
    let trial: TrialReport | null = null;
    if (site.isAuto) {
      if (own.length > 0) this.lastRead.set(site, exchange.time);
      const isSettled = own.length > 0 && (!others || others === NO_OTHERS);
      if (!isSettled && exchange.response && exchange.response.status !== 304)
        trial = this.tryOthers(plan, exchange, own);
      // Only the main thread may let through what an expected engine found.
      if (!trial && own.length > 0 && chosen!.site !== site)
        trial = reportOf(site, exchange, [{ ...choice!, posts: postsIn(own, true), observations: own }]);
    } else if (this.unreadPages.get(site.configured) !== Infinity) this.checkFit(plan, exchange, own);
    if (trial) this.options.report(trial);
    else for (const observation of own) this.options.emit(observation);
  }

  private othersFor(site: Site, choice: Choice | undefined, request: RequestHead): Others {
    if (request.path.length > MAX_LENGTH || STATIC_FILE.test(pathOf(request.path))) return NO_OTHERS;
    const isGet = request.method === 'GET';
    if (isGet && Math.abs(request.time - (this.lastConfirmed.get(site) ?? Infinity)) < CONFIRMED_MS) return NO_OTHERS;
    const isPage = isGet && !this.observer.shedViews;
    const hasEngine = choice !== undefined && !choice.rules;
    const isSampled = isPage && this.sampler.isWorthTrying(site.name, new Address(request.path), hasEngine);
    if (choice?.hasSigns && isGet && !isSampled) return NO_OTHERS;
    if (!this.lastRead.has(site)) this.lastRead.set(site, request.time);
    const searches = isSampled && (!choice?.hasSigns || request.time - this.lastRead.get(site)! > BUSY_MS);
    const fits = new Map<BundledEngine, Fit>();
    for (const candidate of bundledCandidates()) {
      const { name, engine } = candidate;
      const fit = name === choice?.engine ? null : engine.fit(engine.methodOf(request), request.path);
      if (fit && (fit.actions.length > 0 || isSampled || (isPage && !choice))) fits.set(candidate, fit);
    }
    return searches || fits.size > 0 ? { fits, searches } : NO_OTHERS;
  }

  /** An engine whose signs hold is looked for at a rewritten address too. With `isOpen`, every engine is. */
  private tryEngines(
    trial: ExchangeTrial,
    { fits, searches }: Others,
    skipped?: BundledEngine,
    isOpen = false,
  ): Tried[] {
    return bundledCandidates().flatMap((candidate) => {
      const fit = fits.get(candidate);
      const isWorthIt = fit ?? (searches && candidate !== skipped && (isOpen || trial.bearsSigns(candidate)));
      return isWorthIt ? trial.withEngine(candidate, fit) : [];
    });
  }

  /** Null if no other rules make anything of the exchange. `own` is what the chosen ones found. */
  private tryOthers(plan: AutoPlan, exchange: Exchange, own: readonly Observation[]): TrialReport | null {
    const { site, choice } = plan;
    const { request, time } = exchange;
    const others = plan.others ?? this.othersFor(site, choice, request);
    if (others === NO_OTHERS) return null;
    const trial = new ExchangeTrial(this.observer, this.options.counters, site, exchange);
    const current = bundledCandidates().find(({ name }) => name === choice?.engine);
    const keepsSigns = current !== undefined && trial.bearsSigns(current);
    if (keepsSigns && choice!.hasSigns) this.lastConfirmed.set(site, time);
    // An index or an error page of the chosen engine.
    if (keepsSigns && (choice!.hasSigns || own.length === 0)) return null;

    const withSigns = current ? [] : bundledCandidates().filter(trial.bearsSigns);
    const tried = this.tryEngines(trial, others, current, !choice && withSigns.length === 0);
    // An engine's rules know its lists better than inference does.
    const isList = withSigns.length > 0 && !withSigns.some((candidate) => others.fits.has(candidate));
    const isQuiet = !current || time - (this.lastRead.get(site) ?? time) > QUIET_MS;
    if (others.searches && isQuiet && !isList && own.length === 0 && tried.every(({ attempt }) => attempt.posts === 0))
      tried.push(...trial.withOwnLayout((bytes) => this.sampler.mayInfer(bytes, time)));
    if (tried.length === 0 && (choice ? !keepsSigns : withSigns.length === 0)) return null;

    const [best] = tried.sort(bestFirst);
    if (best && best.attempt.posts > 0) this.sampler.found(site.name, trial.address);
    if (own.length === 0 && (!choice || choice.engine === best?.attempt.engine)) best?.count();
    if (!choice && best?.attempt.hasSigns && best.attempt.posts > 0) {
      const { engine, folder } = best.attempt;
      this.expected.set(site, {
        choice: { engine, folder, hasSigns: true },
        site: site.using(chosenEngine({ engine }), site.counters),
      });
    }
    const attempts = tried.map(({ attempt }) => attempt);
    const chosen = choice &&
      own.length > 0 && { ...choice, hasSigns: keepsSigns, posts: postsIn(own, true), observations: own };
    if (chosen) attempts.splice(best?.attempt.hasSigns && !keepsSigns ? 1 : 0, 0, chosen);
    return reportOf(
      site,
      exchange,
      attempts,
      withSigns.map(({ name }) => name),
    );
  }

  private mayBeMisfit({ configured }: Site, { method, path }: RequestHead): boolean {
    const pages = this.unreadPages.get(configured) ?? 0;
    if (pages === Infinity || method !== 'GET' || this.observer.shedViews || STATIC_FILE.test(pathOf(path)))
      return false;
    this.unreadPages.set(configured, pages < MISFIT_AFTER_PAGES + MISFIT_TRIED_PAGES ? pages + 1 : Infinity);
    return pages >= MISFIT_AFTER_PAGES;
  }

  /** Only names the engine. What its rules find is dropped, since the operator chose others. */
  private checkFit({ site, others }: AutoPlan, exchange: Exchange, own: readonly Observation[]): void {
    const settle = (): void => void this.unreadPages.set(site.configured, Infinity);
    if (postsIn(own, true) > 0) return settle();
    if (others !== OTHERS_IF_UNREAD) return;
    const trial = new ExchangeTrial(this.observer, this.options.counters, site, exchange);
    if (!trial.isOwnPage) return;
    if (trial.bearsSigns(candidateOf(site.name, site.engine))) return settle();
    const [best] = this.tryEngines(trial, this.othersFor(site, undefined, exchange.request)).sort(bestFirst);
    if (!best || best.attempt.posts === 0) return;
    this.options.fits(siteLabel(site.configured), best.attempt.engine);
    settle();
  }
}
