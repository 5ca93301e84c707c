// Chooses each site's engine on the main thread, in capture order, so the choice cannot depend on the workers.
import { LRUCache } from 'lru-cache';
import type { Log } from '../../core/log.js';
import type { Observation } from '../../forum/observation.js';
import type { Choice } from '../../forum/site-facts.js';
import { candidateKey, isSameForum, PAGES, type Attempt, type TrialReport } from './report.js';

export const selectorLimits = {
  /** Observations that wait for a choice, as JSON, for one site and for all. */
  siteBytes: 4 * 2 ** 20,
  totalBytes: 32 * 2 ** 20,
};

/** Before pages alone are settled for, a bundled engine gets this many pages, or this long, to show itself. */
const FALLBACK_PAGES = 20;
const FALLBACK_WAIT_MS = 30_000;
/** Thread pages that only another engine reads, with none of the chosen one between them, before it takes over. */
const TAKEOVER_PAGES = 3;
/** What lies in another folder may be a second forum, so the chosen one must also have been silent for this long. */
const TAKEOVER_SILENCE_MS = 3_600_000;
const SITE_OVERHEAD_BYTES = 1024;

export interface SelectorOptions {
  choiceOf(site: string): Choice | undefined;
  /** Stores a choice and tells the workers. `choiceOf` must give it from then on. */
  choose(site: string, choice: Choice): void;
  readonly log: Log;
  readonly limits?: typeof selectorLimits;
}

interface HeldAttempt {
  readonly key: string;
  readonly time: number;
  readonly attempt: Attempt;
  /** No other candidate read the page better. */
  readonly won: boolean;
  readonly bytes: number;
}

/** What has been seen of a site since its chosen rules, if it has any, last read a thread's page. */
interface Undecided {
  readonly held: HeldAttempt[];
  readonly signs: ReadonlySet<string>;
  /** When each candidate first won a page, and how many it has won. */
  readonly wins: Map<string, { readonly since: number; pages: number }>;
  readonly bytes: number;
}

const choiceIn = ({ engine, folder, hasSigns, rules }: Attempt): Choice => ({ engine, folder, hasSigns, rules });

/** Passes on the observations of each site's chosen rules, and holds back those of the other candidates. */
export class EngineSelector {
  private readonly limits: typeof selectorLimits;
  private readonly undecided: LRUCache<string, Undecided>;
  /** When each waiting site falls back to pages alone, the soonest first. */
  private readonly deadlines = new Map<string, number>();
  private readonly warned = new LRUCache<string, true>({ max: 1000 });
  private output: Observation[] = [];

  constructor(private readonly options: SelectorOptions) {
    this.limits = options.limits ?? selectorLimits;
    this.undecided = new LRUCache({
      maxSize: this.limits.totalBytes,
      sizeCalculation: ({ bytes }) => SITE_OVERHEAD_BYTES + bytes,
      dispose: ({ held }, site, reason) => {
        if (reason !== 'set') this.deadlines.delete(site);
        if (reason === 'evict' && held.length > 0) this.warnOfLoss(site);
      },
    });
  }

  /** Takes items in capture order. What it gives may be older than what it gave before, for a site just decided. */
  accept(items: readonly (Observation | TrialReport)[], clock: number | null): Observation[] {
    for (const item of items) {
      this.advance(item.time);
      if (item.kind === 'trial') this.weigh(item);
      else {
        if (item.kind === 'view' && item.blocks.length > 0) this.confirm(item.site);
        this.output.push(item);
      }
    }
    if (clock !== null) this.advance(clock);
    return this.takeOutput();
  }

  /** Decides for the sites that have no choice, as far as there are grounds, since no more traffic will come. */
  finish(): Observation[] {
    this.advance(Infinity);
    for (const [site, { held, signs }] of [...this.undecided.entries()].reverse()) {
      if (this.options.choiceOf(site)) continue;
      // No thread's page was seen, but one engine both left its signs and accepted a write.
      const marked = held.filter(({ key }) => signs.has(key));
      if (new Set(marked.map(({ key }) => key)).size === 1) this.decide(site, marked[0]!.attempt);
    }
    return this.takeOutput();
  }

  private takeOutput(): Observation[] {
    const { output } = this;
    this.output = [];
    return output;
  }

  private advance(time: number): void {
    if (this.deadlines.size === 0) return;
    for (const [site, deadline] of this.deadlines) {
      if (deadline > time) return;
      this.fallBack(site);
    }
  }

  /** The chosen rules still read the site, so whatever the others found was something beside the forum. */
  private confirm(site: string): void {
    if (this.undecided.size === 0) return;
    const rival = this.undecided.peek(site)?.held.find(({ won, attempt }) => won && attempt.hasSigns)?.attempt;
    if (rival) {
      const advice = 'give each forum a site of its own, with its folder';
      this.warnOnce(site, `${site} also shows ${rival.engine} pages, which are not read: ${advice}`);
    }
    this.undecided.delete(site);
  }

  private weigh(report: TrialReport): void {
    const { site, attempts, signs } = report;
    const choice = this.options.choiceOf(site);
    const best = attempts.find(({ posts }) => posts > 0);
    const own = choice && attempts.find((attempt) => isSameForum(attempt, choice));
    const isOutranked = choice && best && best !== own && !choice.hasSigns && best.hasSigns && !own?.hasSigns;
    if (choice && own && !isOutranked) {
      for (const observation of own.observations) this.output.push(observation);
      if (own.hasSigns && own.posts > 0 && !choice.hasSigns) this.options.choose(site, { ...choice, hasSigns: true });
      if (own.engine === PAGES) this.renewLayout(report, own);
      else if (own.posts > 0) this.confirm(site);
      return;
    }
    // An error page or a changed theme still shows that the engine is there.
    if (choice && !best && signs.includes(choice.engine)) return;
    if (choice && attempts.length === 0) return;

    const undecided = this.hold(report, best);
    if (!best) return;
    const { since, pages } = undecided.wins.get(candidateKey(best))!;
    if (choice) {
      const needed = best.engine === PAGES ? FALLBACK_PAGES : TAKEOVER_PAGES;
      const isElsewhere =
        best.folder === null || best.folder !== choice.folder || (best.engine === PAGES && choice.engine !== PAGES);
      const hasWaited = !isElsewhere || choice.engine === PAGES || report.time - since >= TAKEOVER_SILENCE_MS;
      if (isOutranked || (pages >= needed && hasWaited)) this.decide(site, best);
    } else if (best.engine !== PAGES) this.decide(site, best);
    else if (pages >= FALLBACK_PAGES) this.fallBack(site);
    else if (!this.deadlines.has(site)) this.deadlines.set(site, report.time + FALLBACK_WAIT_MS);
  }

  /** Inferring each page's layout anew is slow. Once the chosen one reads no page, as after a new theme, it is replaced. */
  private renewLayout(report: TrialReport, attempt: Attempt): void {
    if (attempt.posts < 2) return;
    const inferred = { ...attempt, observations: [] };
    const { wins } = this.hold({ ...report, attempts: [inferred] }, inferred);
    if (wins.get(candidateKey(attempt))!.pages < FALLBACK_PAGES) return;
    this.undecided.delete(report.site);
    this.options.choose(report.site, choiceIn(attempt));
  }

  private hold({ site, time, attempts, signs }: TrialReport, best: Attempt | undefined): Undecided {
    const known = this.undecided.get(site);
    const { held = [], wins = new Map() as Undecided['wins'] } = known ?? {};
    let bytes = known?.bytes ?? 0;
    for (const attempt of attempts) {
      const key = candidateKey(attempt);
      const size = JSON.stringify(attempt).length;
      held.push({ key, time, attempt, won: attempt === best, bytes: size });
      bytes += size;
      if (attempt !== best) continue;
      if (!wins.has(key)) wins.set(key, { since: time, pages: 0 });
      wins.get(key)!.pages++;
    }
    while (bytes > this.limits.siteBytes && held.length > 1) {
      // A page will be shown again, and a write will not.
      const oldestPage = held.findIndex(({ attempt }) => attempt.posts > 0 && attempt !== best);
      const [dropped] = held.splice(Math.max(0, oldestPage), 1);
      bytes -= dropped!.bytes;
      if (!held.some(({ key }) => key === dropped!.key)) wins.delete(dropped!.key);
      if (!this.options.choiceOf(site)) this.warnOfLoss(site);
    }
    if (best && !wins.has(candidateKey(best))) wins.set(candidateKey(best), { since: time, pages: 1 });
    // A new object, since the cache measures an entry only when that is replaced.
    const undecided = { held, wins, bytes, signs: new Set([...(known?.signs ?? []), ...signs]) };
    this.undecided.set(site, undecided);
    return undecided;
  }

  /** Takes the layout that most pages had, as inferred from the page that showed most of it. */
  private fallBack(site: string): void {
    this.deadlines.delete(site);
    const undecided = this.undecided.peek(site);
    if (!undecided) return;
    const pagesOf = ({ key }: HeldAttempt): number => undecided.wins.get(key)?.pages ?? 0;
    const [best] = undecided.held
      .filter(({ won, attempt }) => won && attempt.engine === PAGES)
      .toSorted((a, b) => pagesOf(b) - pagesOf(a) || b.attempt.posts - a.attempt.posts);
    if (best) this.decide(site, best.attempt);
  }

  private decide(site: string, attempt: Attempt): void {
    const { options } = this;
    const { held = [], signs = new Set<string>() } = this.undecided.peek(site) ?? {};
    const before = options.choiceOf(site)?.engine;
    this.undecided.delete(site);
    options.choose(site, choiceIn(attempt));
    const { engine, folder } = attempt;
    options.log.info({ site, engine, before }, describeChoice(site, engine, folder, before, [...signs]));
    for (const one of held) if (isSameForum(one.attempt, attempt)) this.output.push(...one.attempt.observations);
  }

  private warnOfLoss(site: string): void {
    this.warnOnce(site, `too much waited for the engine of ${site} to show itself, and the oldest was dropped`);
  }

  private warnOnce(site: string, message: string): void {
    if (!this.warned.has(message)) this.options.log.warn({ site }, message);
    this.warned.set(message, true);
  }
}

function describeChoice(
  site: string,
  engine: string,
  folder: string | null,
  before: string | undefined,
  signs: readonly string[],
): string {
  const change = before === undefined || before === engine ? '' : `, in place of ${before}`;
  if (engine !== PAGES)
    return `${site} is read as ${engine}${folder && folder !== '/' ? ` in ${folder}` : ''}${change}`;
  const cause =
    signs.length === 1 ? `looks like ${signs[0]}, but those rules find no posts there` : 'fits no bundled engine';
  return `${site} ${cause}: its posts are read from guests' pages alone${change}`;
}
