import type { LinkReport } from '../../capture/live.js';
import { memoize } from '../../core/memoize.js';
import { siteLabel } from '../../core/site.js';
import { specificity } from '../../forum/sites.js';
import { bundledEngines, locateRules } from '../../rules/files.js';
import { AUTO } from '../../rules/format.js';
import type { WorkerCount } from '../layers.js';
import type { WorkerMetrics } from '../metrics.js';
import type { Survey } from '../sensor.js';
import type { Sink } from '../sink.js';
import { CaptureEvidence } from './capture-evidence.js';
import { PLAIN_HOST, shell, type Invocation } from './commands.js';
import { SiteEvidence } from './site-evidence.js';
import { siteProblems } from './site-problems.js';
import { type HealthState, type Problem, type SiteVerdict, type Verdict, worstFirst } from './verdict.js';

/** What the monitor is told once a second. */
export interface Readings {
  readonly survey: Survey;
  readonly links: readonly LinkReport[];
  /** Why the latest reload was rejected, if it was. */
  readonly reloadError: string | null;
}

/** A host that is not listed. */
interface OtherHost {
  requests: number;
  /** The second of its latest request. */
  askedAt: number;
}

export function rejectedReload(cause: string, config: string | null): Problem {
  const reload = `kill -HUP ${process.pid}`;
  return {
    reason: 'reload_rejected',
    severity: 'warning',
    site: null,
    title: 'A reload was rejected',
    advice: `The old settings stay in force, and a restart would fail. Mend this, and reload again: ${cause}`,
    command: config === null ? reload : `${shell('threadtap', 'check', config)} && ${reload}`,
  };
}

/** Makes one verdict for each site from recent traffic. Whatever reports on a sensor's health reports this. */
export class HealthMonitor {
  verdict: Verdict = { state: 'waiting', problems: [], sites: [] };
  private readonly capture: CaptureEvidence;
  private sites: SiteEvidence[] = [];
  private evidenceOf: (name: string) => SiteEvidence | null = () => null;
  private readonly otherHosts = new Map<string, OtherHost>();
  private seconds = 0;
  private loadedAt = 0;

  constructor(
    private readonly metrics: Pick<WorkerMetrics, 'ofSite'> & { get(name: WorkerCount): number },
    private invocation: Invocation,
  ) {
    this.capture = new CaptureEvidence((name) => metrics.get(name));
    this.configure(invocation);
  }

  /** Forgets what it knew of the sites, since new rules or hosts must prove themselves afresh. */
  configure(invocation: Invocation): void {
    // A config file gives a bundled engine as the path of its rule file.
    const engines = new Map(bundledEngines().map((name) => [locateRules(name), name]));
    const named = invocation.sites.map((site) => ({ ...site, rules: engines.get(site.rules) ?? site.rules }));
    this.invocation = { ...invocation, sites: named };
    this.loadedAt = this.seconds;
    const sites = (this.sites = named.map(
      (site) => new SiteEvidence(site, (name) => this.metrics.ofSite(siteLabel(site), name)),
    ));
    // An observation names a wildcard's site by its host.
    this.evidenceOf = memoize((name) => {
      const wildcards = sites.filter(({ site }) => site.name === null && specificity(site, name) > 0);
      const closest = wildcards.sort((a, b) => specificity(b.site, name) - specificity(a.site, name))[0];
      return sites.find(({ site }) => site.name === name) ?? closest ?? null;
    });
  }

  /** The same sink, whose deliveries are evidence too. */
  watching(sink: Sink): Sink {
    return {
      readerKey: sink.readerKey,
      folder: sink.folder,
      isStored: sink.isStored?.bind(sink),
      flush: () => sink.flush(),
      accept: async (delivery) => {
        for (const observation of delivery.observations) this.evidenceOf(observation.site)?.note(observation);
        await sink.accept(delivery);
        this.capture.noteDelivery();
      },
    } satisfies Sink & Record<keyof Sink, unknown>;
  }

  /** Called once a second or, with `isFinal`, when the traffic has ended. */
  tick(readings: Readings, isFinal = false): Verdict {
    this.seconds += 1;
    this.capture.tick(readings.links);
    for (const site of this.sites) site.tick();
    for (const [host, requests] of readings.survey.otherHosts) {
      if (requests === this.otherHosts.get(host)?.requests || !PLAIN_HOST.test(host)) continue;
      this.otherHosts.set(host, { requests, askedAt: this.seconds });
    }
    return (this.verdict = this.judge(readings, isFinal));
  }

  private judge({ survey, reloadError }: Readings, isFinal: boolean): Verdict {
    const { invocation, capture } = this;
    const blindness = capture.blindness(invocation, isFinal);
    const reload = reloadError === null ? null : rejectedReload(reloadError, invocation.config);
    const shared = [blindness ?? capture.loss(invocation), reload].filter((problem) => problem !== null);
    const anySiteIsAsked = this.sites.some(({ requests }) => requests.isRecent && !requests.hasStopped);
    const otherHosts = [...this.otherHosts].sort((a, b) => b[1].requests - a[1].requests);
    const problems = [...shared];
    const sites = this.sites.map((evidence): SiteVerdict => {
      const site = siteLabel(evidence.site);
      const rules = evidence.site.rules === AUTO ? (survey.chosen.get(site) ?? AUTO) : evidence.site.rules;
      const silentSince = Math.max(this.loadedAt, this.seconds - evidence.requests.silentSeconds);
      const own = blindness
        ? []
        : siteProblems(evidence, {
            invocation,
            seconds: this.seconds - this.loadedAt,
            isFinal,
            otherHosts: () =>
              otherHosts.flatMap(([host, { requests, askedAt }]) =>
                askedAt > silentSince ? [[host, requests] as const] : [],
              ),
            anySiteIsAsked,
            hasTls: capture.tls.isRecent,
            rules,
            fits: survey.fits.get(site),
          });
      problems.push(...own);
      const [worst] = worstFirst([...own, ...shared]);
      const state: HealthState = worst?.severity ?? (evidence.goodPages.isRecent ? 'ok' : 'waiting');
      return { site, state, reason: worst?.reason ?? null, rules };
    });
    const state = worstFirst(problems)[0]?.severity ?? (sites.some((site) => site.state === 'ok') ? 'ok' : 'waiting');
    return { state, problems, sites };
  }
}
