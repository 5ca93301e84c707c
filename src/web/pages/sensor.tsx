import { CircleCheck, Unplug } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Gap, SensorReport } from '../../server/answers.js';
import type { CaptureHealth, InterfaceHealth, SiteHealth, UnreadableTraffic } from '../../server/health.js';
import type { SiteRow } from '../../store/rows.js';
import { useApi, useTicks } from '../lib/api.js';
import { bytes, counted, duration, figure, percent } from '../lib/format.js';
import { address } from '../lib/links.js';
import { useStatus } from '../lib/scope.js';
import { Badge, Card, type Column, Empty, Notice, Stat, Table, Time } from '../parts/basics.js';
import { Loaded } from '../parts/loaded.js';
import { Page } from '../parts/page.js';

const REFRESH_SECONDS = 5;
/** A few pages without posts are normal, and so is a little loss. */
const WORRYING_LOSS = 0.01;
const rulesAreFailing = ({ threadPages, pagesWithoutBlocks }: SiteHealth): boolean =>
  pagesWithoutBlocks >= 5 && pagesWithoutBlocks > threadPages / 5;

const sum = <Row,>(rows: readonly Row[], of: (row: Row) => number): number =>
  rows.reduce((total, row) => total + of(row), 0);

function CaptureStats({ capture }: { capture: CaptureHealth }): VNode {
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

function ArchiveStats({ parts }: Pick<SensorReport, 'parts'>): VNode {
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

function Warnings({ report: { problem, capture } }: { report: SensorReport }): VNode {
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
  const health = useApi('/health', {}, useTicks(REFRESH_SECONDS));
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

const INTERFACES: Column<InterfaceHealth>[] = [
  { label: 'Interface', cell: ({ name }) => <code>{name}</code> },
  { label: 'Link', cell: ({ up }) => <Badge tone={up ? 'good' : 'bad'}>{up ? 'Up' : 'Down'}</Badge> },
  { label: 'Packets', class: 'figure', cell: ({ packets }) => figure(packets) },
  { label: 'Dropped', class: 'figure', cell: ({ dropped }) => figure(dropped) },
];

const RULES: Column<SiteHealth>[] = [
  { label: 'Site', cell: ({ host }) => host },
  {
    label: 'Rules',
    cell: (site) => (rulesAreFailing(site) ? <Badge tone="bad">Failing</Badge> : <Badge tone="good">Matching</Badge>),
  },
  { label: 'Pages', class: 'figure', cell: ({ threadPages }) => figure(threadPages) },
  { label: 'Empty', class: 'figure', cell: ({ pagesWithoutBlocks }) => figure(pagesWithoutBlocks) },
];

const UNREADABLE: Column<UnreadableTraffic>[] = [
  {
    label: 'Reason',
    cell: ({ reason, help }) => (
      <>
        <code>{reason}</code>
        <p class="meta">{help}</p>
      </>
    ),
  },
  { label: 'Count', class: 'figure', cell: ({ count }) => figure(count) },
];

const SITES: Column<SiteRow>[] = [
  {
    label: 'Site',
    cell: ({ host }) => (
      <a class="link" href={address('/', { host })}>
        {host}
      </a>
    ),
  },
  { label: 'Threads', class: 'figure', cell: ({ threads }) => figure(threads) },
  { label: 'Posts', class: 'figure', cell: ({ posts }) => figure(posts) },
  { label: 'Last seen', class: 'figure wide-only', cell: ({ to }) => <Time at={to} /> },
];

const PARTS: Column<SensorReport['parts'][number]>[] = [
  { label: 'Node', cell: ({ name }) => name },
  { label: 'Sites', class: 'figure', cell: ({ sites }) => figure(sites) },
  { label: 'Posts', class: 'figure', cell: ({ posts }) => figure(posts) },
  { label: 'On disk', class: 'figure', cell: (part) => bytes(part.bytes) },
];

const GAPS: Column<Gap>[] = [
  { label: 'From', cell: ({ from }) => <Time at={from} /> },
  { label: 'To', cell: ({ to }) => <Time at={to} /> },
  { label: 'Length', class: 'figure', cell: ({ from, to }) => duration(Date.parse(to) - Date.parse(from)) },
];

function Capture({ capture, started }: { capture: CaptureHealth; started: string }): VNode {
  const unreadable = capture.unreadable.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
  return (
    <>
      <Card
        title="Capture"
        note={
          <>
            since <Time at={started} />
          </>
        }
      >
        <CaptureStats capture={capture} />
      </Card>
      <div class="halves">
        <div class="stack">
          <Card title="Interfaces">
            <Table columns={INTERFACES} rows={capture.interfaces} />
          </Card>
          {capture.sites.length > 0 && (
            <Card title="Rules" note="an empty page is a thread page with no post found">
              <Table columns={RULES} rows={capture.sites} />
            </Card>
          )}
        </div>
        <Card title="Unreadable traffic">
          {unreadable.length > 0 ? (
            <Table columns={UNREADABLE} rows={unreadable} />
          ) : (
            <Empty
              icon={CircleCheck}
              tone="good"
              title="All of it was readable"
              advice="Traffic that the sensor gives up on is listed here, with the reason."
            />
          )}
        </Card>
      </div>
    </>
  );
}

function Downtime(): VNode {
  const gaps = useApi('/gaps', {}, useTicks(60));
  const count = gaps.answer?.data.length ?? 0;
  return (
    <Card title="Downtime" note={count > 0 && counted(count, 'gap')}>
      <Loaded from={gaps} lines={2}>
        {(rows) =>
          rows.length > 0 ? (
            <Table columns={GAPS} rows={rows.toReversed().slice(0, 20)} />
          ) : (
            <Empty
              icon={Unplug}
              tone="good"
              title="No gaps"
              advice="Times at which no sensor watched are listed here, and hatched in the charts."
            />
          )
        }
      </Loaded>
    </Card>
  );
}

export function SensorPage(): VNode {
  const { sites } = useStatus();
  const health = useApi('/health', {}, useTicks(REFRESH_SECONDS));
  const metrics = (
    <a class="button" href="/metrics" target="_blank">
      Prometheus metrics
    </a>
  );
  return (
    <Page title="Sensor" facts={<span>What reaches it, and what the archive holds</span>} controls={metrics}>
      <Loaded from={health} lines={8}>
        {(report) => (
          <div class="stack">
            <Warnings report={report} />
            {report.capture ? (
              <Capture capture={report.capture} started={report.started} />
            ) : (
              <Notice tone="info" title="This process serves an archive and does not capture">
                <p>
                  Packets, loss and unreadable traffic are shown by <code>threadtap run</code>, at its own address.
                </p>
              </Notice>
            )}
            <Card title="Archive">
              <ArchiveStats parts={report.parts} />
            </Card>
            <div class="halves">
              <Card title="Sites">
                {sites.length > 0 ? (
                  <Table columns={SITES} rows={sites} />
                ) : (
                  <p class="padded faint flush">None has been seen yet.</p>
                )}
              </Card>
              <Downtime />
              {report.parts.length > 1 && (
                <Card title="Cluster">
                  <Table columns={PARTS} rows={report.parts} />
                </Card>
              )}
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
