// What a run found, for the person who started it.
import { counted, percent } from '../core/numbers.js';
import { BEHAVIORS } from '../forum/observation.js';
import { estimatedLoss } from '../net/counts.js';
import type { ProcessMetrics } from '../daemon/process-metrics.js';
import type { Destination } from '../sensor/sink.js';
import { BEHAVIOR_NAMES } from './events.js';

const HOSTS_SHOWN = 8;

/** Why no exchange with a listed site was seen, and what to do about it. */
function whyNoSite(metrics: ProcessMetrics, otherHosts: ReadonlyMap<string, number>, doctor: string): string {
  if (metrics.get('capture_packets') === 0) return 'Nothing matched: there were no packets.';
  if (otherHosts.size > 0) {
    const busiest = [...otherHosts].sort((a, b) => b[1] - a[1]);
    const hosts = busiest.slice(0, HOSTS_SHOWN).map(([host, requests]) => `${host} (${counted(requests, 'request')})`);
    if (busiest.length > HOSTS_SHOWN) hosts.push(`${busiest.length - HOSTS_SHOWN} more`);
    return `Nothing matched: no request was for ${metrics.sites.join(' or ')}. The traffic is for ${hosts.join(', ')}.\nName one of these with --site; "${doctor}" tells which engine each runs.`;
  }
  if (metrics.get('tls_flows') > 0) {
    return 'Nothing matched: the traffic is TLS, which threadtap never decrypts. Capture behind your TLS terminator, where it is plain HTTP (docs/deployment.md).';
  }
  return `Nothing matched: there was no HTTP request for a listed site. "${doctor}" tells what the traffic holds.`;
}

function advice(metrics: ProcessMetrics, otherHosts: ReadonlyMap<string, number>, doctor: string): string[] {
  if (metrics.get('listed_exchanges') === 0) return [whyNoSite(metrics, otherHosts, doctor)];
  const mend = '"threadtap rules explain" shows why, and "threadtap rules suggest" learns rules from a capture';
  const pages = (site: string): number => metrics.ofSite(site, 'site_thread_pages');
  const empty = (site: string): number => metrics.ofSite(site, 'site_thread_pages_without_blocks');
  if (metrics.sites.every((site) => pages(site) + empty(site) + metrics.ofSite(site, 'site_writes_accepted') === 0)) {
    return metrics.get('one_sided_flows') > metrics.get('flows') / 2
      ? [`Nothing matched: most connections were captured in one direction only. Mirror both; "${doctor}" checks that.`]
      : [
          `Nothing matched: the host was seen, but no rule fitted its traffic. If it runs another engine, "${doctor}" tells which.\n${mend}.`,
        ];
  }
  return metrics.sites
    .filter((site) => empty(site) > 0)
    .map(
      (site) =>
        `${site}: no post was found on ${counted(empty(site), 'thread page')}, as happens with a custom theme.\n${mend}.`,
    );
}

export interface Run {
  readonly metrics: ProcessMetrics;
  readonly seconds: number;
  /** Only who stores can count posts, and only who is told of events can count those. */
  readonly destination: Destination;
  readonly otherHosts: ReadonlyMap<string, number>;
  /** The command that examines the same traffic. */
  readonly doctor: string;
}

export function summary({ metrics, seconds, destination, otherHosts, doctor }: Run): string {
  const get = metrics.get.bind(metrics);
  const unreadable = metrics.unreadable().filter(({ count }) => count > 0);
  const skipped = get('capture_bytes') > 0 ? Math.max(0, 1 - get('extracted_body_bytes') / get('capture_bytes')) : 1;
  const rows: [label: string, text: string | false][] = [
    [
      'Read',
      `${counted(get('capture_packets'), 'packet')}, ${(get('capture_bytes') / 1e6).toFixed(1)} MB, in ${seconds.toFixed(1)} s`,
    ],
    ['HTTP', `${counted(get('exchanges'), 'exchange')}; ${percent(skipped)} of the bytes needed no extraction`],
    [
      'Published',
      destination === 'cluster' &&
        `${counted(get('published_observations'), 'observation')}, for "threadtap archive" to store`,
    ],
    [
      'Events',
      destination !== 'cluster' &&
        BEHAVIORS.map((behavior) => counted(metrics.events[behavior], ...BEHAVIOR_NAMES[behavior])).join(', '),
    ],
    [
      'Stored',
      destination === 'archive' &&
        `${counted(get('posts_stored'), 'new post')}, ${counted(get('versions_stored'), 'new version')}`,
    ],
    [
      'Known',
      get('observations_repeated') > 0 &&
        `${counted(get('observations_repeated'), 'exchange')} that the archive had already`,
    ],
    [
      'Loss',
      get('tcp_lost_bytes') > 0 &&
        `about ${percent(estimatedLoss(metrics))} of the TCP data is missing from the capture`,
    ],
    [
      'Dropped',
      get('capture_dropped_packets') + get('shed_views') > 0 &&
        `${counted(get('capture_dropped_packets'), 'packet')} and ${counted(get('shed_views'), 'view')}, while the sensor was behind`,
    ],
    ['Unreadable', unreadable.length > 0 && unreadable.map(({ reason, count }) => `${reason} ${count}`).join(', ')],
  ];
  const table = rows.flatMap(([label, text]) => (text === false ? [] : `${label.padEnd(11)}${text}`));
  return [table.join('\n'), ...advice(metrics, otherHosts, doctor)].join('\n\n');
}
