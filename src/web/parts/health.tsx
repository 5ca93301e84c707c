import type { VNode } from 'preact';
import type { SensorReport } from '../../server/answers.js';
import type { CaptureHealth, SiteHealth } from '../../server/health.js';
import { type Remote, useApi, useTicks } from '../lib/api.js';
import { bytes, figure, percent } from '../lib/format.js';
import { useStatus } from '../lib/scope.js';
import { Card, Notice, Stat } from './basics.js';
import { Loaded } from './loaded.js';

const REFRESH_SECONDS = 5;
export const useHealth = (): Remote<SensorReport> => useApi('/health', {}, useTicks(REFRESH_SECONDS));

/** A few pages without posts are normal, and so is a little loss. */
const WORRYING_LOSS = 0.01;
export const rulesAreFailing = ({ threadPages, pagesWithoutBlocks }: SiteHealth): boolean =>
  pagesWithoutBlocks >= 5 && pagesWithoutBlocks > threadPages / 5;

const sum = <Row,>(rows: readonly Row[], of: (row: Row) => number): number =>
  rows.reduce((total, row) => total + of(row), 0);

export function CaptureStats({ capture }: { capture: CaptureHealth }): VNode {
  const { interfaces, estimatedLoss, viewsShed, unreadable, sites } = capture;
  const up = interfaces.filter((device) => device.up).length;
  const dropped = sum(interfaces, (device) => device.dropped);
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
      />
      <Stat
        label="Estimated loss"
        value={percent(estimatedLoss)}
        tone={estimatedLoss > WORRYING_LOSS ? 'bad' : undefined}
      />
      <Stat label="Views shed" value={figure(viewsShed)} tone={viewsShed > 0 ? 'hot' : undefined} />
      <Stat label="Unreadable" value={figure(sum(unreadable, ({ count }) => count))} />
      <Stat
        label="Empty pages"
        value={figure(sum(sites, (site) => site.pagesWithoutBlocks))}
        tone={sites.some(rulesAreFailing) ? 'bad' : undefined}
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

export function Warnings({ report: { problem, capture } }: { report: SensorReport }): VNode {
  const failing = capture?.sites.filter(rulesAreFailing) ?? [];
  return (
    <>
      {problem !== null && (
        <Notice tone="bad" title="The sensor needs attention">
          <p>{problem}</p>
        </Notice>
      )}
      {failing.length > 0 && (
        <Notice
          tone="bad"
          title={`The rules find no posts on many pages of ${failing.map(({ host }) => host).join(', ')}`}
        >
          <p>
            The forum's theme may have changed. Try its rule file on a fresh capture with{' '}
            <code>threadtap rules explain</code>.
          </p>
        </Notice>
      )}
      {capture && capture.estimatedLoss > WORRYING_LOSS && (
        <Notice tone="hot" title={`About ${percent(capture.estimatedLoss)} of the traffic does not reach the sensor`}>
          <p>
            Check the mirror port with <code>threadtap doctor</code>.
          </p>
        </Notice>
      )}
    </>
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
    <>
      {health.answer && <Warnings report={health.answer.data} />}
      <Card
        title="Sensor health"
        note={useStatus().capturing ? 'since it started' : 'serving an archive, not capturing'}
        action={details}
      >
        <Loaded from={health} lines={2}>
          {({ capture, parts }) => (capture ? <CaptureStats capture={capture} /> : <ArchiveStats parts={parts} />)}
        </Loaded>
      </Card>
    </>
  );
}
