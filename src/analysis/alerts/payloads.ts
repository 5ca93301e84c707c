import { assertNever } from '../../core/errors.js';
import { iso } from '../../core/time.js';
import type { Alert } from '../results.js';
import type { WebhookSettings } from '../settings.js';

const MAX_TITLE_CHARS = 300;

/** Slack reads `<...>` as a link or a mention, and asks for these three to be escaped and no others. */
const forSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** What a payload needs beside its alert. Times are the wall clock's. */
export interface PayloadContext {
  readonly dashboardUrl: string | null;
  /** Alertmanager shows the alert as firing from now until `activeUntil`. */
  readonly now: number;
  readonly activeUntil: number;
}

/** The JSON body that tells a webhook of an alert. What the forum's users wrote goes along only where its settings ask. */
export function payloadOf(
  alert: Alert,
  settings: WebhookSettings,
  { dashboardUrl, now, activeUntil }: PayloadContext,
): unknown {
  const title = settings.titles ? (alert.title?.slice(0, MAX_TITLE_CHARS) ?? null) : null;
  const author = settings.authors ? alert.author : undefined;
  const excerpt = settings.excerpts ? alert.excerpt : undefined;
  const links = {
    dashboard: dashboardUrl && `${dashboardUrl.replace(/\/+$/, '')}/alerts/${encodeURIComponent(alert.id)}`,
    // The sensor sits behind the forum's TLS terminator, and cannot see the scheme.
    forum: URL.parse(`https:${alert.url ?? ''}`)?.href ?? null,
  };
  switch (settings.format) {
    case 'json': {
      const addresses = settings.excerpts ? {} : { added: undefined, removed: undefined };
      // `version` is that of the payload's own format, so the post's has another name.
      const postVersion = 'version' in alert ? alert.version : undefined;
      return { ...alert, version: 1, postVersion, title, author, excerpt, ...addresses, links };
    }
    case 'slack': {
      // Users' text stands only in plain blocks, where no markup, address or mention in it takes effect.
      const plain = [alert.summary, title, [author, excerpt].filter(Boolean).join(': ')].flatMap((line) =>
        line ? { type: 'section', text: { type: 'plain_text', text: forSlack(line), emoji: false } } : [],
      );
      const text = Object.entries(links)
        .flatMap(([name, url]) => (url ? `<${forSlack(url).replaceAll('|', '%7C')}|Open the ${name}>` : []))
        .join(' · ');
      const blocks = text ? [...plain, { type: 'section', text: { type: 'mrkdwn', text, verbatim: true } }] : plain;
      return { text: forSlack(alert.summary), mrkdwn: false, blocks };
    }
    case 'alertmanager': {
      const labels = {
        alertname: `Forum${alert.kind.charAt(0).toUpperCase()}${alert.kind.slice(1)}`,
        severity: 'info',
        host: alert.host,
        thread: alert.thread ?? undefined,
        ...('post' in alert && { post: alert.post ?? undefined }),
        ...(alert.kind === 'watch' && { watch: alert.watch }),
        // Alertmanager takes alerts with equal labels for one.
        id: alert.id,
      };
      const annotations = Object.entries({ summary: alert.summary, title, author, excerpt, id: alert.id, ...links });
      return [
        {
          labels,
          annotations: Object.fromEntries(annotations.filter(([, value]) => value)),
          // It refuses an alert that ends before it starts, as one from a capture with a fast clock would.
          startsAt: iso(Math.min(now, Date.parse(alert.time))),
          endsAt: iso(activeUntil),
          generatorURL: links.dashboard ?? undefined,
        },
      ];
    }
    default:
      return assertNever(settings.format);
  }
}
