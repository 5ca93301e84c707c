import type { FrameBatch } from '../capture/batch.js';
import { DiagnosticTap } from '../http/diagnostic.js';
import type { ExchangeReader, RequestHead } from '../http/exchange.js';
import { estimatedLoss } from '../net/counts.js';
import { EngineRecognizer } from '../ruletools/recognize.js';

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
export interface Measures {
  readonly packets: number;
  readonly bytes: number;
  /** Packets that the kernel dropped before they could be read; 0 for a file. */
  readonly dropped: number;
  readonly truncated: number;
  readonly flows: number;
  readonly oneSidedFlows: number;
  readonly httpFlows: number;
  readonly tlsFlows: number;
  readonly fastcgiFlows: number;
  readonly requests: number;
  readonly unansweredRequests: number;
  readonly unpairedResponses: number;
  /** Requests with `X-Forwarded-For`, while no proxy is trusted. */
  readonly forwardedRequests: number;
  /** Shares from 0 to 1: of TCP segments with payload, and of TCP payload bytes. */
  readonly duplicates: number;
  readonly loss: number;
  readonly unreadable: Readonly<Record<string, number>>;
  /** Forums first, then the busiest. */
  readonly hosts: readonly HostReport[];
}

/** Looks at traffic of every host, and keeps nothing but counts. */
export class Examination {
  readonly tap: DiagnosticTap<true>;
  private readonly recognizer = new EngineRecognizer();
  private readonly requests = new Map<string, number>();
  private packets = 0;
  private bytes = 0;
  private forwardedRequests = 0;

  constructor(private readonly trustedProxies: readonly string[]) {
    const { recognizer } = this;
    const reader: ExchangeReader<true> = {
      plan: (request) => {
        this.note(request);
        return recognizer.plan(request);
      },
      wantsRequestBody: () => recognizer.wantsRequestBody(),
      wantsResponseBody: (plan, response) => recognizer.wantsResponseBody(plan, response),
      read: (plan, exchange) => recognizer.read(plan, exchange),
    };
    this.tap = new DiagnosticTap(reader, trustedProxies);
  }

  /** Counts a batch that the tap has been fed. */
  count(batch: FrameBatch): void {
    this.packets += batch.count;
    for (let frame = 0; frame < batch.count; frame++) this.bytes += batch.wireLength[frame]!;
  }

  conclude(dropped: number): Measures {
    this.tap.finish();
    const { counters } = this.tap;
    const hosts = [...this.requests].map(([host, requests]): HostReport => {
      const verdict = this.recognizer.verdict(host);
      return { host, requests, engine: verdict?.engine ?? null, threadPages: verdict?.views ?? 0 };
    });
    return {
      packets: this.packets,
      bytes: this.bytes,
      dropped,
      truncated: counters.get('truncated_frame'),
      flows: counters.get('flows'),
      oneSidedFlows: counters.get('one_sided_flows'),
      httpFlows: counters.get('http_flows') + counters.get('http2_flows'),
      tlsFlows: counters.get('tls_flows'),
      fastcgiFlows: counters.get('fastcgi_flows'),
      requests: counters.get('exchanges'),
      unansweredRequests: counters.get('unanswered_requests'),
      unpairedResponses: counters.get('unpaired_response'),
      forwardedRequests: this.forwardedRequests,
      duplicates: counters.get('tcp_duplicate_segments') / Math.max(1, counters.get('tcp_segments')),
      loss: estimatedLoss(counters),
      unreadable: Object.fromEntries(this.tap.unreadable().map(({ reason, count }) => [reason, count])),
      hosts: hosts.sort((a, b) => Number(a.engine === null) - Number(b.engine === null) || b.requests - a.requests),
    };
  }

  private note(request: RequestHead): void {
    const { hostname } = request;
    if (this.trustedProxies.length === 0 && request.header('x-forwarded-for')) this.forwardedRequests += 1;
    if (hostname === null || hostname.length > MAX_HOST_LENGTH) return;
    const requests = this.requests.get(hostname);
    if (requests !== undefined || this.requests.size < MAX_HOSTS) this.requests.set(hostname, (requests ?? 0) + 1);
  }
}
