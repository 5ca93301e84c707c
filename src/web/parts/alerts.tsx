import { BellRing } from 'lucide-preact';
import type { VNode } from 'preact';
import type { AlertState, Alert, LinkAlert, WatchField } from '../../analysis/results.js';
import { assertNever } from '../../core/errors.js';
import { MINUTE } from '../../core/time.js';
import type { ReferenceChange } from '../../export/comparison.js';
import { threadTitle } from '../../export/wording.js';
import { counted, duration, number } from '../lib/format.js';
import { address, versionPath } from '../lib/links.js';
import { Badge, Empty, Place, Time, type Tone } from './basics.js';
import { ReferenceChanges } from './content.js';
import { Row } from './rows.js';

export const FIELDS: Record<WatchField, string> = {
  text: 'the text',
  title: 'the title',
  link: 'a link',
  media: 'a picture or video',
  attachment: 'an attachment',
};

const STATES: Record<AlertState, [Tone, string]> = {
  visible: ['plain', 'Still visible'],
  edited: ['hot', 'Edited since'],
  deleted: ['bad', 'Deleted since'],
};

export function StateBadge({ state }: { state: AlertState | null }): VNode | null {
  return state && <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>;
}

/** Where a moderator can act on it. An alert about a period leads to that period. */
export function alertPath(alert: Alert): string {
  if ('number' in alert) return versionPath(alert, alert.version);
  const { host, from, to } = alert;
  switch (alert.kind) {
    case 'burst':
      return `/alerts/${encodeURIComponent(alert.id)}`;
    case 'deletions':
      return address('/changes', { host, from, to, kind: 'delete' });
    case 'blanking':
      return address('/changes', { host, from, to, kind: 'edit' });
    case 'crawl':
      return address('/crawling', { host, from, to });
    default:
      return assertNever(alert);
  }
}

export function alertDetail(alert: Alert): string {
  const length = 'from' in alert ? duration(Date.parse(alert.to) - Date.parse(alert.from)) : '';
  switch (alert.kind) {
    case 'burst': {
      const usual = alert.expected < 1 ? 'under 1' : number(alert.expected);
      return `${alert.thread === null ? '' : 'Burst: '}${number(alert.count)} readers and posts in ${duration(alert.minutes * MINUTE)}, usually\u00a0${usual}`;
    }
    case 'watch':
      return `Watch ${alert.watch}: “${alert.keyword}” in ${FIELDS[alert.field]}`;
    case 'link':
      return `Link ${alert.removed.length > 0 ? 'swapped' : 'added'} ${duration(alert.ageSeconds * 1000)} after posting`;
    case 'rewrite':
      return `Edited after ${counted(alert.answers, 'post')} had quoted or answered it`;
    case 'deletions':
      return `${counted(alert.count, 'deletion')} in ${length}`;
    case 'blanking':
      return `A member emptied ${counted(alert.count, 'post')} in ${length}`;
    case 'crawl':
      return `${counted(alert.count, 'view')} in ${length} by ${alert.crawler === 'disguised' ? 'a disguised crawler' : alert.crawler}`;
    default:
      return assertNever(alert);
  }
}

const SITE_TITLES: Partial<Record<Alert['kind'], string>> = {
  burst: 'Burst across',
  deletions: 'Many deletions on',
  crawl: 'Crawl of',
};

export const alertTitle = (alert: Alert): string =>
  alert.thread === null && !('number' in alert)
    ? `${SITE_TITLES[alert.kind] ?? 'All of'} ${alert.host}`
    : threadTitle(alert);

function linkChange({ added, removed }: LinkAlert): ReferenceChange {
  const links = (addresses: string[]): ReferenceChange['added'] =>
    addresses.map((href) => ({ kind: 'link', href, name: null }));
  return {
    kind: 'link',
    label: removed.length > 0 ? 'Swapped' : 'Added',
    removed: links(removed),
    added: links(added),
  };
}

/** Whose post it is. That says nothing of who edited it. */
function Author({ alert }: { alert: Alert }): VNode | null {
  return alert.author === null ? null : (
    <span>
      {alert.kind === 'burst' ? 'started by' : alert.kind === 'blanking' ? 'posts by' : 'post by'}{' '}
      <bdi>{alert.author}</bdi>
    </span>
  );
}

/** That a bursting thread is still there is no news. */
const stateOf = ({ kind, state }: Alert): AlertState | null => (kind === 'burst' && state !== 'deleted' ? null : state);

function AlertRow({ alert }: { alert: Alert }): VNode {
  return (
    <Row
      look={alert.kind}
      title={alertTitle(alert)}
      href={alertPath(alert)}
      badge={<StateBadge state={stateOf(alert)} />}
      time={<Time at={alert.time} />}
      detail={alertDetail(alert)}
    >
      <div class="content">
        {alert.excerpt && (
          <p class="excerpt" dir="auto">
            {alert.excerpt}
          </p>
        )}
        {alert.kind === 'link' && <ReferenceChanges changes={[linkChange(alert)]} brief />}
        {alert.thread !== null && (
          <p class="meta">
            <Author alert={alert} />
            <Place {...alert} />
          </p>
        )}
      </div>
    </Row>
  );
}

/** Newest first, with one watch's matches in one thread as the latest of them and their number. */
function folded(alerts: readonly Alert[]): { alert: Alert; count: number }[] {
  const rows = new Map<string, { alert: Alert; count: number }>();
  for (const alert of alerts) {
    const key = alert.kind === 'watch' ? JSON.stringify([alert.host, alert.thread, alert.watch]) : alert.id;
    const row = rows.get(key) ?? { alert, count: 0 };
    rows.set(key, { ...row, count: row.count + 1 });
  }
  return [...rows.values()];
}

/** For a narrow column. On a thread's own page its title is left out. */
export function BriefAlerts({
  alerts,
  most,
  ofThread,
}: {
  alerts: readonly Alert[];
  most?: number;
  ofThread?: boolean;
}): VNode {
  if (alerts.length === 0) return <AlertList alerts={alerts} />;
  return (
    <ol class="rows">
      {folded(alerts)
        .slice(0, most)
        .map(({ alert, count }) => {
          const detail = alertDetail(alert) + (count > 1 ? `, and ${count - 1} more` : '');
          return (
            <Row
              key={alert.id}
              look={alert.kind}
              title={ofThread ? detail : alertTitle(alert)}
              href={alertPath(alert)}
              badge={alert.state === 'deleted' && <StateBadge state="deleted" />}
              time={<Time at={alert.time} />}
              facts={!ofThread && <span>{detail}</span>}
            />
          );
        })}
    </ol>
  );
}

export function AlertList({ alerts }: { alerts: readonly Alert[] }): VNode {
  if (alerts.length === 0) {
    const advice =
      'Swapped links, rewritten or blanked posts, many deletions, bursts, crawls and the matches of watches appear here.';
    return <Empty icon={BellRing} title="No such alerts in this period" advice={advice} />;
  }
  return (
    <ol class="rows">
      {alerts.map((alert) => (
        <AlertRow key={alert.id} alert={alert} />
      ))}
    </ol>
  );
}
