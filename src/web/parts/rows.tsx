import {
  ArchiveRestore,
  Eye,
  FolderInput,
  History,
  type LucideIcon,
  MessageSquare,
  MessageSquarePlus,
  PencilLine,
  Reply,
  ScanSearch,
  Trash2,
  TrendingUp,
} from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { Routes } from '../../server/answers.js';
import type { Alert } from '../../analysis/results.js';
import { MINUTE } from '../../core/time.js';
import { duration, number, threadTitle } from '../lib/format.js';
import { address, closestPath } from '../lib/links.js';
import { useScopedLink } from '../lib/scope.js';
import { Empty, Glyph, SiteName, Time, type Tone } from './basics.js';
import { Diff, Excerpt } from './text.js';

/** Each kind of happening has one look on every page. */
export const LOOKS = {
  view: { label: 'Viewed', tone: 'accent', icon: Eye },
  thread: { label: 'New thread', tone: 'violet', icon: MessageSquarePlus },
  reply: { label: 'Reply', tone: 'info', icon: Reply },
  edit: { label: 'Edited', tone: 'hot', icon: PencilLine },
  delete: { label: 'Deleted', tone: 'bad', icon: Trash2 },
  restore: { label: 'Restored', tone: 'good', icon: ArchiveRestore },
  move: { label: 'Moved', tone: 'plain', icon: FolderInput },
  title: { label: 'Renamed', tone: 'hot', icon: PencilLine },
  post: { label: 'Post', tone: 'plain', icon: MessageSquare },
  burst: { label: 'Burst', tone: 'hot', icon: TrendingUp },
  watch: { label: 'Watch', tone: 'violet', icon: ScanSearch },
} as const satisfies Record<string, { label: string; tone: Tone; icon: LucideIcon }>;

interface RowProps {
  look: keyof typeof LOOKS;
  title: string;
  /** The site, board and period of this page are added, unless it names its own. */
  href: string | undefined;
  time: VNode;
  facts: ComponentChildren;
  children?: ComponentChildren;
}

/** One entry of a list. The whole of it is the title's link. */
export function Row({ look, title, href, time, facts, children }: RowProps): VNode {
  const scoped = useScopedLink();
  return (
    <li class="row">
      <Glyph tone={LOOKS[look].tone} icon={LOOKS[look].icon} />
      <div class="row-body">
        <div class="row-head">
          <a class="row-link" href={href && scoped(href)} dir="auto">
            {title}
          </a>
          {time}
        </div>
        <p class="meta">{facts}</p>
        {children}
      </div>
    </li>
  );
}

function alertDetail(alert: Alert): string {
  if (alert.kind === 'watch') return `“${alert.keyword}” matched the watch ${alert.watch}`;
  const usual = alert.expected < 1 ? 'under 1' : number(alert.expected);
  return `${number(alert.count)} readers and posts in ${duration(alert.minutes * MINUTE)}, usually ${usual}`;
}

function AlertRow({ alert }: { alert: Alert }): VNode {
  const path = closestPath(alert);
  return (
    <Row
      look={alert.kind}
      title={path === undefined ? `All of ${alert.host}` : threadTitle(alert)}
      href={path ?? address('/', { host: alert.host })}
      time={<Time at={alert.time} />}
      facts={<span>{alertDetail(alert)}</span>}
    />
  );
}

type Change = Routes['/changes'][number];

function changePath({ version, ...change }: Change): string | undefined {
  const path = closestPath(change);
  return path && address(path, { version: version === null ? null : version + 1 });
}

function ChangeRow({ change }: { change: Change }): VNode {
  const { kind, author, before, text } = change;
  return (
    <Row
      look={kind}
      title={threadTitle(change)}
      href={changePath(change)}
      time={<Time at={change.time} />}
      facts={
        <>
          <span>
            {change.number === null ? 'Thread' : 'Post'}
            {author !== null && (
              <>
                {' '}
                by <bdi>{author}</bdi>
              </>
            )}{' '}
            {LOOKS[kind].label.toLowerCase()}
          </span>
          {change.version !== null && <span>version {change.version + 1}</span>}
          <SiteName host={change.host} />
        </>
      }
    >
      {text !== null && (before === null ? <Excerpt text={text} /> : <Diff before={before} after={text} brief />)}
    </Row>
  );
}

export function ChangeList({ changes }: { changes: Change[] }): VNode {
  if (changes.length === 0) {
    const advice = 'When a post is edited or deleted, it appears here with what it said before. Try a longer period.';
    return <Empty icon={History} title="No changes in this period" advice={advice} />;
  }
  return (
    <ol class="rows">
      {changes.map((change) => (
        <ChangeRow key={[change.time, change.kind, change.host, change.number, change.thread].join()} change={change} />
      ))}
    </ol>
  );
}

export function AlertList({ alerts }: { alerts: readonly Alert[] }): VNode {
  return (
    <ol class="rows">
      {alerts.map((alert) => (
        <AlertRow key={alert.id} alert={alert} />
      ))}
    </ol>
  );
}
