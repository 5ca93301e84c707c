import { Unplug } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Gap, SensorReport } from '../../server/answers.js';
import type {
  CaptureHealth,
  InterfaceHealth,
  SiteHealth,
  SiteVerdict,
  UnreadableTraffic,
  Verdict,
} from '../../server/health.js';
import type { SiteRow } from '../../archive/read/rows.js';
import { useApi, useTicks } from '../lib/api.js';
import { bytes, counted, duration, figure } from '../lib/format.js';
import { address } from '../lib/links.js';
import { useStatus } from '../lib/scope.js';
import { Badge, Card, type Column, Empty, Notice, Table, Time } from '../parts/basics.js';
import { Exclusions } from '../parts/exclusions.js';
import { LABELS, TONES } from '../parts/health-verdict.js';
import { ArchiveStats, CaptureStats, useHealth } from '../parts/health.js';
import { Loaded } from '../parts/loaded.js';
import { Page } from '../parts/page.js';

const INTERFACES: Column<InterfaceHealth>[] = [
  {
    label: 'Interface',
    cell: ({ name, warning }) => (
      <>
        <code>{name}</code>
        {warning !== null && <p class="meta">{warning}</p>}
      </>
    ),
  },
  { label: 'Link', cell: ({ up }) => <Badge tone={up ? 'good' : 'bad'}>{up ? 'Up' : 'Down'}</Badge> },
  { label: 'Packets', class: 'figure', cell: ({ packets }) => figure(packets) },
  { label: 'Dropped', class: 'figure', cell: ({ dropped }) => figure(dropped) },
];

const VERDICTS: Column<SiteVerdict & Partial<SiteHealth>>[] = [
  { label: 'Site', cell: ({ site }) => site },
  {
    label: 'Verdict',
    cell: ({ state, reason }) => (
      <Badge tone={TONES[state]}>{LABELS[reason ?? (state === 'ok' ? 'ok' : 'waiting')]}</Badge>
    ),
  },
  { label: 'Rules', class: 'wide-only', cell: ({ rules }) => <code>{rules}</code> },
  { label: 'Requests', class: 'figure wide-only', cell: ({ requests = 0 }) => figure(requests) },
  { label: 'Thread pages', class: 'figure', cell: ({ threadPages = 0 }) => figure(threadPages) },
  {
    label: 'Without posts',
    class: 'figure wide-only',
    cell: ({ pagesWithoutBlocks = 0 }) => figure(pagesWithoutBlocks),
  },
  { label: 'Writes', class: 'figure wide-only', cell: ({ writes = 0 }) => figure(writes) },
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

function Capture({ capture, verdict, started }: { capture: CaptureHealth; verdict: Verdict; started: string }): VNode {
  const unreadable = capture.unreadable.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
  const counts = new Map(capture.sites.map((site) => [site.host, site]));
  const since = (
    <>
      since <Time at={started} />
    </>
  );
  return (
    <>
      <Card title="Watched sites" note="each verdict is from recent traffic">
        <Table columns={VERDICTS} rows={verdict.sites.map((site) => ({ ...counts.get(site.site), ...site }))} />
      </Card>
      <Card title="Capture" note={since}>
        <CaptureStats capture={capture} verdict={verdict} />
      </Card>
      <div class="halves">
        <Card title="Interfaces">
          <Table columns={INTERFACES} rows={capture.interfaces} />
        </Card>
        <Card title="Unreadable traffic">
          {unreadable.length > 0 ? (
            <Table columns={UNREADABLE} rows={unreadable} />
          ) : (
            <p class="padded faint flush">Traffic that the sensor gives up on is listed here, with the reason.</p>
          )}
        </Card>
      </div>
    </>
  );
}

function Downtime(): VNode {
  const gaps = useApi('/gaps', {}, useTicks(10));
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
            {report.capture ? (
              <Capture capture={report.capture} verdict={report.verdict} started={report.started} />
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
              <Card title="Archived sites">
                {sites.length > 0 ? (
                  <Table columns={SITES} rows={sites} />
                ) : (
                  <p class="padded faint flush">None has been seen yet.</p>
                )}
              </Card>
              <Downtime />
              <Exclusions />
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
