import { Engine } from '../forum/engine.js';
import type { Exchange, ExchangeReader, RequestHead, ResponseHead } from '../http/exchange.js';
import { findingOf, type Described } from './examples.js';
import type { Rules } from '../rules/format.js';
import { Trial } from './trial.js';
import { Address } from '../rules/url-shape.js';

export interface Explanation {
  readonly time: string;
  readonly host: string;
  readonly method: string;
  /** With secrets taken out. */
  readonly url: string;
  readonly status: number | null;
  /** The rules that were tried in order or, if no `request` fits, the nearest one. */
  readonly rules: readonly { readonly rule: string; readonly verdict: string }[];
  readonly found: readonly Described[];
}

/** Says, for each exchange that `accepts` lets through, what the rules make of it. */
export class Explainer implements ExchangeReader<true> {
  private readonly engine: Engine;
  private readonly trial: Trial;
  private verdicts: Explanation['rules'][number][] = [];

  constructor(
    rules: Rules,
    private readonly accepts: (host: string) => boolean,
    private readonly tell: (explanation: Explanation) => void,
  ) {
    this.engine = new Engine(rules);
    this.trial = new Trial(rules, { trace: (rule, verdict) => this.verdicts.push({ rule, verdict }) });
  }

  plan({ hostname }: RequestHead): true | undefined {
    return (hostname !== null && this.accepts(hostname)) || undefined;
  }

  wantsRequestBody(): boolean {
    return true;
  }

  wantsResponseBody(_plan: true, response: ResponseHead): boolean {
    return !/^(?:image|video|audio|font)\//.test(response.header('content-type') ?? '');
  }

  /** Of the rules for this path, the one that the request misses by least. */
  private nearest(request: RequestHead): Explanation['rules'] {
    const method = this.engine.methodOf(request);
    const address = new Address(this.engine.urls.plain(request.path));
    const misses = this.engine.entries.flatMap(({ methods, shape, route }) => {
      const unmet = shape.unmet(address);
      if (!unmet) return [];
      const needs = methods.includes(method) ? unmet : [`the method ${methods.join(' or ')}`, ...unmet];
      return needs.length > 0 ? [{ rule: route.name, needs, size: shape.text.length }] : [];
    });
    const [best] = misses.sort((a, b) => a.needs.length - b.needs.length || b.size - a.size);
    return best ? [{ rule: best.rule, verdict: `"request" does not fit: it needs ${best.needs.join(', ')}` }] : [];
  }

  read(_plan: true, exchange: Exchange): void {
    const { request, response } = exchange;
    this.verdicts = [];
    const found = this.trial.observe(exchange).map(findingOf);
    const isUnclaimed = this.verdicts.every(({ verdict }) => verdict.startsWith('"when"'));
    this.tell({
      time: new Date(exchange.time).toISOString(),
      host: request.hostname!,
      method: request.method,
      url: this.engine.scrub(request.path),
      status: response?.status ?? null,
      rules: isUnclaimed ? [...this.verdicts, ...this.nearest(request)] : this.verdicts,
      found,
    });
  }
}
