import type { VNode } from 'preact';
import type { SensorReport } from '../../server/answers.js';
import type { CaptureHealth, ProblemReason, Verdict } from '../../server/health.js';
import { type RemoteData, useApi, useTicks } from '../lib/api.js';
import { bytes, figure, percent } from '../lib/format.js';
import { useStatus } from '../lib/scope.js';
import { Card, Stat, type Tone } from './basics.js';
import { TONES } from './health-verdict.js';
import { Loaded } from './loaded.js';

const REFRESH_SECONDS = 5;

/** Loads at once when the verdict changes, so that the figures never lag behind a notice. */
export function useHealth(): RemoteData<SensorReport> {
  const { state, problems } = useStatus().verdict;
  return useApi('/health', {}, `${useTicks(REFRESH_SECONDS)} ${state} ${problems.map(({ reason }) => reason).join()}`);
}

const sum = <Row,>(rows: readonly Row[], of: (row: Row) => number): number =>
  rows.reduce((total, row) => total + of(row), 0);

export function CaptureStats({ capture, verdict }: { capture: CaptureHealth; verdict: Verdict }): VNode {
  const { interfaces, estimatedLoss, viewsShed, unreadable, sites } = capture;
  const up = interfaces.filter((device) => device.up).length;
  const dropped = sum(interfaces, (device) => device.dropped);
  // The figures run from the start, but only a present problem colours one.
  const toneOf = (...reasons: ProblemReason[]): Tone | undefined => {
    const problem = verdict.problems.find(({ reason }) => reasons.includes(reason));
    return problem && TONES[problem.severity];
  };
  return (
    <dl class="stats under-head">
      <Stat
        label="Interfaces up"
        value={`${up} of ${interfaces.length}`}
        tone={up < interfaces.length ? 'bad' : undefined}
      />
      <Stat
        label="Packets"
        value={figure(sum(interfaces, (device) => device.packets))}
        note={`${figure(dropped)} dropped`}
        tone={toneOf('no_packets', 'packets_dropped')}
      />
      <Stat label="Estimated loss" value={percent(estimatedLoss)} tone={toneOf('capture_loss')} />
      <Stat label="Views shed" value={figure(viewsShed)} tone={viewsShed > 0 ? 'hot' : undefined} />
      <Stat label="Unreadable" value={figure(sum(unreadable, ({ count }) => count))} />
      <Stat
        label="Empty pages"
        value={figure(sum(sites, (site) => site.pagesWithoutBlocks))}
        tone={toneOf('pages_without_posts')}
      />
    </dl>
  );
}

export function ArchiveStats({ parts }: Pick<SensorReport, 'parts'>): VNode {
  const { sites } = useStatus();
  return (
    <dl class="stats under-head">
      <Stat label="Threads" value={figure(sum(sites, (site) => site.threads))} />
      <Stat label="Posts" value={figure(sum(sites, (site) => site.posts))} />
      <Stat label="Versions" value={figure(sum(sites, (site) => site.versions))} />
      <Stat label="On disk" value={bytes(sum(parts, (part) => part.bytes))} />
    </dl>
  );
}

export function SensorSummary(): VNode {
  const health = useHealth();
  const details = (
    <a class="link" href="/sensor">
      Details
    </a>
  );
  return (
    <Card
      title="Sensor health"
      note={useStatus().capturing ? 'since it started' : 'serving an archive, not capturing'}
      action={details}
    >
      <Loaded from={health} lines={2}>
        {({ capture, verdict, parts }) =>
          capture ? <CaptureStats capture={capture} verdict={verdict} /> : <ArchiveStats parts={parts} />
        }
      </Loaded>
    </Card>
  );
}
