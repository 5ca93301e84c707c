// Judges what reaches a sensor, whichever site it is for.
import type { LinkReport } from '../../capture/live.js';
import { counted, percent } from '../../core/numbers.js';
import type { WorkerCount } from '../layers.js';
import { doctorCommand, shell, type Invocation } from './commands.js';
import { CounterWatch, Gains, MovingSum } from './recent.js';
import type { Problem } from './verdict.js';

const GRACE_SECONDS = 10;
/** Batches come ten times a second, even on a silent link. */
const STALLED_SECONDS = 15;
const RECENT_SECONDS = 60;
/** Of pages with 20 segments, this much loss damages one in five. */
const WORRYING_LOSS = 0.01;
/** A capture's start and end cut a few exchanges in half. */
const FEWEST_HALVES = 5;
/** A closing connection may leave a byte or a segment unaccounted for. */
const FEWEST_LOST_BYTES = 10_000;

const SUMS = ['exchanges', 'unanswered_requests', 'unpaired_response', 'tcp_bytes', 'tcp_lost_bytes'] as const;
const COUNTS = [...SUMS, 'capture_packets', 'tls_flows'] as const;

/** What the capture has shown since the sensor started. */
export class CaptureEvidence {
  readonly tls = new CounterWatch();
  private readonly packets = new CounterWatch();
  private readonly deliveries = new CounterWatch();
  private readonly sums = new Map(SUMS.map((name) => [name, new MovingSum(RECENT_SECONDS)]));
  private readonly dropped = new MovingSum(RECENT_SECONDS);
  private readonly interfaceDropped = new MovingSum(RECENT_SECONDS);
  private readonly gains: Gains<(typeof COUNTS)[number]>;
  private links: readonly LinkReport[] = [];
  private delivered = 0;

  constructor(read: (name: WorkerCount) => number) {
    this.gains = new Gains(read, COUNTS);
  }

  noteDelivery(): void {
    this.delivered += 1;
  }

  tick(links: readonly LinkReport[]): void {
    const gained = (key: 'dropped' | 'interfaceDropped'): number =>
      links.reduce((sum, link, at) => sum + link[key] - (this.links[at]?.[key] ?? 0), 0);
    this.dropped.add(gained('dropped'));
    this.interfaceDropped.add(gained('interfaceDropped'));
    this.links = links;
    this.packets.add(this.gains.take('capture_packets'));
    this.tls.add(this.gains.take('tls_flows'));
    for (const [name, sum] of this.sums) sum.add(this.gains.take(name));
    this.deliveries.add(this.delivered);
    this.delivered = 0;
  }

  /** A fault that leaves nothing to judge the sites by, if there is one. */
  blindness(invocation: Invocation, isFinal: boolean): Problem | null {
    const { interfaces, filter, files } = invocation;
    const { links, packets, deliveries } = this;
    const fault = { severity: 'fault', site: null, command: doctorCommand(invocation) } as const;
    if (!isFinal && deliveries.silentSeconds >= STALLED_SECONDS) {
      return {
        ...fault,
        reason: 'stalled',
        title: 'The sensor hangs',
        advice: `Nothing from ${interfaces.join(' or ')} has been processed for ${deliveries.silentSeconds} seconds. Look at its log, the disk and the broker if it has one. Then end it, and start it again.`,
        command: `kill -KILL ${process.pid}`,
      };
    }
    const down = links.filter(({ problem }) => problem !== null);
    if (down.length > 0) {
      return {
        ...fault,
        reason: 'link_down',
        title: `Nothing can be captured on ${down.map(({ name }) => name).join(' and ')}`,
        advice: `${down.map(({ name, problem }) => `${name}: ${problem!}`).join('; ')}. Check its cable, and bring it up. The capture resumes by itself.`,
        command: down.map(({ name }) => shell('ip', 'link', 'set', name, 'up')).join('; '),
      };
    }
    if (packets.count > 0 ? packets.hasStopped : isFinal || packets.silentSeconds >= GRACE_SECONDS) {
      const filtered = filter === null ? '' : ` The filter "${filter}" may pass nothing.`;
      const live = `Open a page of the forum. If this stays, its traffic does not cross this interface; "threadtap doctor" with no flags finds the one that it does.${filtered}`;
      return {
        ...fault,
        reason: 'no_packets',
        severity: packets.mayBeLull ? 'warning' : 'fault',
        title: files.length > 0 ? 'The capture has no packets' : `No packets arrive on ${interfaces.join(' or ')}`,
        advice: files.length > 0 ? 'Record it again while you open a page of the forum.' : live,
        command: doctorCommand({ ...invocation, filter: null }),
      };
    }
    const [unanswered, unpaired] = [this.recent('unanswered_requests'), this.recent('unpaired_response')];
    const halves = unanswered + unpaired;
    if (halves < (isFinal ? 1 : FEWEST_HALVES) || halves <= 0.9 * (this.recent('exchanges') + unpaired)) return null;
    return {
      ...fault,
      reason: 'one_direction',
      title: 'Only one direction of the traffic is captured',
      advice: `The ${unanswered > unpaired ? 'responses' : 'requests'} are missing. Mirror both receive and transmit, give both interfaces of a tap, and check that no filter names a direction.`,
    };
  }

  /** A warning that part of the traffic is missed, if it is. */
  loss(invocation: Invocation): Problem | null {
    const warning = { severity: 'warning', site: null, command: doctorCommand(invocation) } as const;
    if (this.dropped.sum > 0) {
      return {
        ...warning,
        reason: 'packets_dropped',
        title: 'The sensor cannot keep up',
        advice: `The kernel dropped ${counted(this.dropped.sum, 'packet')} in the last minute. Give it more --workers, or narrow its --filter.`,
      };
    }
    if (this.interfaceDropped.sum > 0) {
      const { name } = this.links.find((link) => link.interfaceDropped > 0)!;
      return {
        ...warning,
        reason: 'packets_dropped',
        title: `The network card ${name} drops packets`,
        advice: `It dropped ${counted(this.interfaceDropped.sum, 'packet')} in the last minute. Enlarge its receive ring with "ethtool -G", up to the maximum that this shows.`,
        command: shell('ethtool', '-g', name),
      };
    }
    const lost = this.recent('tcp_lost_bytes');
    const share = lost / (lost + this.recent('tcp_bytes'));
    if (lost < FEWEST_LOST_BYTES || share <= WORRYING_LOSS) return null;
    return {
      ...warning,
      reason: 'capture_loss',
      title: `About ${percent(share)} of the traffic does not reach the sensor`,
      advice:
        'A page or a post with a gap is not stored. Mirror less traffic or to a faster port, and capture whole frames.',
    };
  }

  private recent(name: (typeof SUMS)[number]): number {
    return this.sums.get(name)!.sum;
  }
}
