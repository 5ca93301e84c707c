import type { Exchange, ExchangeReader, RequestHead, ResponseHead } from '../http/exchange.js';
import { bearsSigns, bundledCandidates, shareable } from './auto/candidates.js';
import { Trial } from './trial.js';

export interface Recognition {
  readonly engine: string;
  /** Pages that bear the engine's marks. */
  readonly signs: number;
  /** Thread pages in which its rules found posts. None, beside signs, may mean a custom theme. */
  readonly views: number;
  readonly writes: number;
}

type Evidence = { -readonly [Key in keyof Recognition]: Recognition[Key] };

const MAX_HOSTS = 1000;
/** More exchanges of one host would not change the answer. */
const MAX_READ_PER_HOST = 2000;

const isText = (response: ResponseHead | null): boolean =>
  /html|xml|json/i.test(response?.header('content-type') ?? '');

/** Tells which bundled engine each host seems to run, by trying every rule file on its traffic. */
export class EngineRecognizer implements ExchangeReader<true> {
  private readonly engines = bundledCandidates().map((candidate) => ({
    ...candidate,
    trial: new Trial(candidate.engine.rules),
  }));
  private readonly hosts = new Map<string, { read: number; readonly evidence: Evidence[] }>();

  plan({ hostname }: RequestHead): true | undefined {
    if (hostname === null) return undefined;
    const host = this.hosts.get(hostname);
    return (host ? host.read < MAX_READ_PER_HOST : this.hosts.size < MAX_HOSTS) || undefined;
  }

  wantsRequestBody(): boolean {
    return true;
  }

  wantsResponseBody(_plan: true, response: ResponseHead): boolean {
    return isText(response);
  }

  read(_plan: true, original: Exchange): void {
    const { request, response } = original;
    if (!response || !this.plan(request) || (!isText(response) && response.header('location') === undefined)) return;
    const host = this.hosts.get(request.hostname!) ?? {
      read: 0,
      evidence: this.engines.map(({ name }) => ({ engine: name, signs: 0, views: 0, writes: 0 })),
    };
    this.hosts.set(request.hostname!, host);
    host.read++;
    const exchange = shareable(original);
    for (const [at, candidate] of this.engines.entries()) {
      const evidence = host.evidence[at]!;
      if (isText(response) && bearsSigns(candidate, exchange)) evidence.signs++;
      for (const seen of candidate.trial.observe(exchange)) {
        if (seen.kind !== 'view') evidence.writes++;
        else if (seen.blocks.some((block) => block.content)) evidence.views++;
      }
    }
  }

  /** The engine that fits a host best, or null. Writes alone prove nothing: engines share their file names. */
  verdict(hostname: string): Recognition | null {
    const fitting = this.hosts.get(hostname)?.evidence.filter(({ signs, views }) => signs + views > 0);
    return fitting?.sort((a, b) => b.views - a.views || b.signs - a.signs)[0] ?? null;
  }
}
