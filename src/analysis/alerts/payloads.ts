import { assertNever } from '../../core/errors.js';
import type { Alert } from '../results.js';
import type { WebhookSettings } from '../settings.js';

const MAX_TITLE_CHARS = 300;

/** Slack reads `<...>` as a link or a mention, and asks for these three to be escaped and no others. */
const forSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** The JSON body that tells a webhook of an alert. */
export function payloadOf(alert: Alert, { format, titles }: WebhookSettings): unknown {
  const title = titles ? (alert.title?.slice(0, MAX_TITLE_CHARS) ?? null) : null;
  switch (format) {
    case 'json':
      return { version: 1, ...alert, title, author: undefined, excerpt: undefined };
    case 'slack': {
      // The title stands only in a plain block, where no markup, address or mention in it takes effect.
      const lines = title ? [alert.summary, title] : [alert.summary];
      const blocks = lines.map((line) => ({
        type: 'section',
        text: { type: 'plain_text', text: forSlack(line), emoji: false },
      }));
      return { text: forSlack(alert.summary), mrkdwn: false, blocks };
    }
    case 'alertmanager': {
      const labels = {
        alertname: alert.kind === 'burst' ? 'ForumBurst' : 'ForumWatch',
        severity: 'info',
        host: alert.host,
        thread: alert.thread ?? undefined,
        ...(alert.kind === 'watch' && { watch: alert.watch, post: alert.post ?? undefined }),
      };
      const annotations = { summary: alert.summary, title: title ?? undefined, id: alert.id };
      return [{ labels, annotations, startsAt: alert.time }];
    }
    default:
      return assertNever(format);
  }
}
