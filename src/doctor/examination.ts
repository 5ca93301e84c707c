import type { FrameBatch } from '../capture/batch.js';
import type { LinkReport } from '../capture/live.js';
import { DiagnosticTap } from '../http/diagnostic.js';
import type { ExchangeReader, RequestHead } from '../http/exchange.js';
import type { ProxySettings } from '../http/proxies.js';
import { estimatedLoss } from '../net/counts.js';
import { EngineRecognizer } from '../ruletools/recognize.js';
import { LegSurvey, type LegReport } from './legs.js';
import { ProxySurvey, type ProxyMeasures } from './proxies.js';

const MAX_HOSTS = 1000;
/** The longest name that the DNS allows. */
const MAX_HOST_LENGTH = 253;

export interface HostReport {
  readonly host: string;
  readonly requests: number;
  /** The bundled engine that it seems to run. */
  readonly engine: string | null;
  /** Pages on which that engine's rules found posts. */
  readonly threadPages: number;
}

/** What was measured. These names are those of `doctor --json`. */
export interface Measures extends ProxyMeasures {
  readonly packets: number;
  readonly bytes: number;
  /** Packets that the kernel dropped before they could be read; 0 for a file. */
  readonly dropped: number;
  /** Packets that a network card dropped. */
  readonly interfaceDropped: number;
  /** Each interface's state and what libpcap warned of; empty for a file. */
  readonly links: readonly LinkReport[];
  readonly truncated: number;
  readonly flows: number;
  readonly oneSidedFlows: number;
  readonly httpFlows: number;
  readonly tlsFlows: number;
  readonly fastcgiFlows: number;
  readonly requests: number;
  readonly unansweredRequests: number;
  readonly unpairedResponses: number;
  readonly legs: readonly LegReport[];
  /** Shares from 0 to 1: of TCP segments with payload, and of TCP payload bytes. */
  readonly duplicates: number;
  readonly loss: number;
  readonly unreadable: Readonly<Record<string, number>>;
  /** Forums first, then the busiest. */
  readonly hosts: readonly HostReport[];
}

/** Looks at traffic of every host, and keeps nothing but counts. */
export class Examination {
  readonly tap: DiagnosticTap<boolean>;
  private readonly recognizer = new EngineRecognizer();
  private readonly requests = new Map<string, number>();
  private packets = 0;
  private bytes = 0;
  private readonly legs = new LegSurvey();
  private readonly proxies = new ProxySurvey();

  constructor({ trustedProxies, clientAddressHeader }: ProxySettings) {
    const { recognizer } = this;
    // A plan says whether the recognizer wants the exchange.
    const reader: ExchangeReader<boolean> = {
      plan: (request) => this.note(request) && recognizer.plan(request) !== undefined,
      wantsRequestBody: (isWanted) => isWanted && recognizer.wantsRequestBody(),
      wantsResponseBody: (isWanted, response) => isWanted && recognizer.wantsResponseBody(true, response),
      read: (isWanted, exchange) => {
        this.legs.end(exchange.request);
        if (isWanted) recognizer.read(true, exchange);
      },
    };
    this.tap = new DiagnosticTap(reader, trustedProxies, { clientAddressHeader, everyLeg: true });
  }

  /** Counts a batch that the tap has been fed. */
  count(batch: FrameBatch): void {
    this.packets += batch.count;
    for (let frame = 0; frame < batch.count; frame++) this.bytes += batch.wireLength[frame]!;
  }

  conclude(links: readonly LinkReport[]): Measures {
    this.tap.finish();
    const { counters } = this.tap;
    const hosts = [...this.requests].map(([host, requests]): HostReport => {
      const verdict = this.recognizer.verdict(host);
      return { host, requests, engine: verdict?.engine ?? null, threadPages: verdict?.views ?? 0 };
    });
    return {
      packets: this.packets,
      bytes: this.bytes,
      dropped: links.reduce((sum, link) => sum + link.dropped, 0),
      interfaceDropped: links.reduce((sum, link) => sum + link.interfaceDropped, 0),
      links,
      truncated: counters.get('truncated_frame'),
      flows: counters.get('flows'),
      oneSidedFlows: counters.get('one_sided_flows'),
      httpFlows: counters.get('http_flows') + counters.get('http2_flows'),
      tlsFlows: counters.get('tls_flows'),
      fastcgiFlows: counters.get('fastcgi_flows'),
      requests: counters.get('exchanges') - counters.get('relayed_requests'),
      unansweredRequests: counters.get('unanswered_requests'),
      unpairedResponses: counters.get('unpaired_response'),
      ...this.proxies.measures,
      legs: this.legs.report,
      duplicates: counters.get('tcp_duplicate_segments') / Math.max(1, counters.get('tcp_segments')),
      loss: estimatedLoss(counters),
      unreadable: Object.fromEntries(this.tap.unreadable().map(({ reason, count }) => [reason, count])),
      hosts: hosts.sort((a, b) => Number(a.engine === null) - Number(b.engine === null) || b.requests - a.requests),
    };
  }

  /** False if a sensor would skip the request. */
  private note(request: RequestHead): boolean {
    const { hostname } = request;
    const leg = request.leg!();
    this.legs.begin(request, leg);
    if (leg.isRelayed) return false;
    this.proxies.note(request, leg.sender);
    if (hostname === null || hostname.length > MAX_HOST_LENGTH) return true;
    const requests = this.requests.get(hostname);
    if (requests !== undefined || this.requests.size < MAX_HOSTS) this.requests.set(hostname, (requests ?? 0) + 1);
    return true;
  }
}
