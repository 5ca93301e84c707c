import { CircleCheck, Unplug } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Gap, SensorReport } from '../../server/answers.js';
import type { CaptureHealth, InterfaceHealth, SiteHealth, UnreadableTraffic } from '../../server/health.js';
import type { SiteRow } from '../../archive/read/rows.js';
import { useApi, useTicks } from '../lib/api.js';
import { bytes, counted, duration, figure } from '../lib/format.js';
import { address } from '../lib/links.js';
import { useStatus } from '../lib/scope.js';
import { Badge, Card, type Column, Empty, Notice, Table, Time } from '../parts/basics.js';
import { ArchiveStats, CaptureStats, rulesAreFailing, useHealth, Warnings } from '../parts/health.js';
import { Loaded } from '../parts/loaded.js';
import { Page } from '../parts/page.js';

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
  const health = useHealth();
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
