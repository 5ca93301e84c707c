import { counted, percent } from '../core/numbers.js';
import type { Measures } from './examination.js';
import { filterFor, isInner, type LegReport } from './legs.js';

/** After a `warning` the sensor works but misses something. After a `fault` it is of no use. */
export type Severity = 'ok' | 'warning' | 'fault';

export interface Finding {
  readonly status: Severity;
  readonly text: string;
  /** What to do about it. */
  readonly advice: string | null;
}

export interface Check extends Finding {
  readonly check: string;
}

/** A capture's start and end cut a few connections, and the network itself repeats a few segments. */
const USUAL_ONE_SIDED = 0.1;
const USUAL_DUPLICATES = 0.1;
/** Of pages with 20 segments, the first figure damages 2% and the second most. */
const NOTABLE_LOSS = 0.001;
const RUINOUS_LOSS = 0.05;
const LEGS_SHOWN = 3;

const ok = (text: string, advice: string | null = null): Finding => ({ status: 'ok', text, advice });
const warning = (text: string, advice: string): Finding => ({ status: 'warning', text, advice });
const fault = (text: string, advice: string): Finding => ({ status: 'fault', text, advice });

function link({ links }: Measures): Finding | null {
  const down = links.find(({ problem }) => problem !== null);
  if (down) return fault(`${down.name}: ${down.problem!}.`, `Check its cable, and run "ip link set ${down.name} up".`);
  const warned = links.find((one) => one.warning !== null);
  if (!warned) return null;
  return warning(
    `${warned.name}: ${warned.warning!}.`,
    "Unless an interface is promiscuous, its card drops what a mirror port sends. Name the mirror's own interface.",
  );
}

function traffic({ packets, bytes, flows, truncated, unreadable }: Measures): Finding {
  const seen = `${counted(packets, 'packet')}, ${(bytes / 1e6).toFixed(1)} MB`;
  if (packets === 0) {
    return fault(
      'No packet was captured.',
      'Check the interface, the filter and the source port of the mirror, and open a page of the forum meanwhile.',
    );
  }
  if (flows > 0 || truncated > 0) return ok(`${seen}, ${counted(flows, 'TCP connection')} with data.`);
  if (unreadable.unknown_link_type) {
    return fault(`${seen}, of a link type that is not supported.`, 'Capture on an Ethernet interface or on loopback.');
  }
  return fault(
    `${seen}, but no TCP data.`,
    'A port that is not mirrored gets only broadcasts. If the mirror is a tunnel, docs/wire.md lists those that are read.',
  );
}

function directions({ flows, oneSidedFlows, unansweredRequests, unpairedResponses }: Measures): Finding | null {
  if (flows === 0) return null;
  const share = oneSidedFlows / flows;
  if (share <= USUAL_ONE_SIDED) return ok('Both directions are captured.');
  let which = '';
  if (unansweredRequests > 2 * unpairedResponses) which = ': the responses are missing';
  if (unpairedResponses > 2 * unansweredRequests) which = ': the requests are missing';
  return (share > 0.5 ? fault : warning)(
    `${percent(share)} of the connections are captured in one direction only${which}.`,
    'Mirror both receive and transmit, of every link in a bond. On a tap, give both of its interfaces.',
  );
}

function duplicates({ flows, duplicates }: Measures): Finding | null {
  if (flows === 0) return null;
  const text = `${percent(duplicates)} of the segments are copies.`;
  if (duplicates <= USUAL_DUPLICATES) return ok(text);
  return warning(
    text,
    'They are ignored, but use up the mirror port. Mirror one port, not a whole VLAN; name one interface, not "any".',
  );
}

function loss({ flows, packets, loss, dropped, interfaceDropped, truncated }: Measures): Finding | null {
  // What truncation cuts off is missing too, but has a cure of its own.
  if (flows === 0 || truncated / packets >= NOTABLE_LOSS) return null;
  const text = loss === 0 ? 'No TCP data is missing.' : `About ${percent(loss)} of the TCP data is missing.`;
  if (dropped > 0) {
    return warning(
      `${text} This machine dropped ${counted(dropped, 'packet')}.`,
      'Doctor reads every host on one thread, so "run" may well keep up. Narrow the traffic with --filter to be sure.',
    );
  }
  if (interfaceDropped > 0) {
    return warning(
      `${text} The network card dropped ${counted(interfaceDropped, 'packet')}.`,
      'Enlarge its receive ring with "ethtool -G".',
    );
  }
  if (loss < NOTABLE_LOSS) return ok(text);
  return (loss < RUINOUS_LOSS ? warning : fault)(
    text,
    'A damaged page or post is not stored. Mirror less traffic, or to a faster port; give tcpdump a larger buffer (-B).',
  );
}

function truncation({ packets, flows, truncated }: Measures): Finding | null {
  if (truncated === 0) return flows === 0 ? null : ok('Frames are captured whole.');
  return (truncated / packets < RUINOUS_LOSS ? warning : fault)(
    `The end is cut off ${counted(truncated, 'frame')} (${percent(truncated / packets)}).`,
    "Capture whole frames (tcpdump -s 0). Turn off the mirror's truncation, and give its tunnel a larger MTU.",
  );
}

function protocols({ flows, httpFlows, tlsFlows, fastcgiFlows, requests, truncated }: Measures): Finding | null {
  if (flows === 0) return null;
  const readable = httpFlows + fastcgiFlows;
  const mix = Object.entries({
    HTTP: httpFlows,
    FastCGI: fastcgiFlows,
    TLS: tlsFlows,
    other: flows - readable - tlsFlows,
  })
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => counted(count, kind, kind));
  const text = `Connections: ${mix.join(', ')}; ${counted(requests, 'request')}.`;
  if (readable > 0) return ok(text);
  if (tlsFlows > 0) return fault(text, 'TLS is never decrypted. Capture behind your TLS terminator (docs/tapping.md).');
  if (truncated > 0) return fault(text, 'HTTP cannot be told in frames cut so short.');
  return fault(text, "Capture the link with the forum's plain HTTP or FastCGI (docs/tapping.md).");
}

const legName = ({ protocol, address, port }: LegReport): string =>
  `${protocol === 'http' ? 'HTTP' : 'FastCGI'} to ${address} port ${port}`;

function legs({ legs }: Measures): Finding | null {
  if (legs.length === 0) return null;
  const inner = legs.filter(isInner);
  const [first] = inner;
  if (first) {
    const outer = legs[first.repeats!]!;
    const filter = filterFor(
      legs.filter((leg) => !isInner(leg)),
      legs,
    );
    return fault(
      `Requests are captured twice, and would count twice: as ${legName(outer)}, and again as ${legName(first)}.`,
      `Drop ${inner.map(legName).join(' and ')}, since a cache may answer before it: --filter '${filter}'.`,
    );
  }
  const names = legs.slice(0, LEGS_SHOWN).map(legName).join(', ') + (legs.length > LEGS_SHOWN ? ' and more' : '');
  const isRelayed = legs.some(({ relayed }) => relayed > 0);
  return ok(`Requests go as ${names}.`, isRelayed ? 'One that is captured as both counts once.' : null);
}

function forums({ hosts }: Measures): Finding | null {
  if (hosts.length === 0) return null;
  const known = hosts.filter(({ engine }) => engine !== null);
  if (known.length === 0) {
    return warning(
      'No host runs a bundled engine, as far as these pages show.',
      'Open a thread of the forum while capturing. For another engine, "threadtap rules suggest" learns the rules.',
    );
  }
  const text = `${counted(known.length, 'host')} with a bundled engine.`;
  if (known.some(({ threadPages }) => threadPages > 0)) return ok(text);
  return warning(
    `${text} No post was found on any page.`,
    'Open a thread while capturing. If you did, the theme differs: "threadtap rules explain" shows where.',
  );
}

function proxy({
  requests,
  forwardedRequests,
  untrustedProxies,
  unattributedRequests,
  cdnHeader,
}: Measures): Finding | null {
  if (forwardedRequests > requests / 2) {
    const flags =
      untrustedProxies.map((address) => `--trusted-proxy ${address}`).join(' ') || '--trusted-proxy NETWORK';
    return warning(
      `${percent(forwardedRequests / requests)} of the requests name their reader in a header that is not believed.`,
      `All of a proxy's readers count as one. If the sender is your proxy or CDN, add ${flags}${cdnHeader === null ? '' : ` --client-address-header ${cdnHeader}`}.`,
    );
  }
  if (cdnHeader !== null) {
    return warning("The CDN's servers count as the readers.", `Add --client-address-header ${cdnHeader}.`);
  }
  if (unattributedRequests <= requests / 2) return null;
  return warning(
    'The requests of several browsers come from one address, so they count as one reader.',
    'Have the proxy send X-Forwarded-For (docs/tapping.md).',
  );
}

const CHECKS = { link, traffic, directions, duplicates, loss, truncation, protocols, legs, forums, proxy };

/** The checks that this traffic lets one make. */
export function checksOf(measures: Measures): Check[] {
  return Object.entries(CHECKS).flatMap(([check, judge]) => {
    const finding = judge(measures);
    return finding ? { check, ...finding } : [];
  });
}
