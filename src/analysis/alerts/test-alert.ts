import { iso } from '../../core/time.js';
import { idFrom } from '../clock.js';
import type { AnalysisLimits } from '../limits.js';
import type { WatchAlert } from '../results.js';
import type { AnalysisSettings } from '../settings.js';
import { payloadOf } from './payloads.js';
import { postJson, webhookName } from './post.js';

/** Long enough for Alertmanager's usual wait before it notifies. */
const FIRING_MS = 10 * 60_000;

/** Posts a made-up match to every webhook once, whatever its `kinds`, and tells how each answered. */
export function sendTestAlert(
  { webhooks, dashboardUrl }: AnalysisSettings,
  limits: AnalysisLimits,
): Promise<{ webhook: string; cause: string | null }[]> {
  const now = Date.now();
  const alert: WatchAlert = {
    id: `${idFrom(now)}-test`,
    time: iso(now),
    kind: 'watch',
    summary: 'This is a test alert from threadtap. Nothing has happened.',
    host: 'forum.example',
    thread: '1',
    title: 'The title of a thread',
    board: '1',
    post: '1',
    number: 1,
    version: 0,
    author: 'An author',
    excerpt: 'A passage of a post that mentions a test.',
    state: 'visible',
    url: '//forum.example/',
    watch: 'test',
    keyword: 'test',
    field: 'text',
  };
  return Promise.all(
    webhooks.map(async (settings, at) => {
      const payload = payloadOf(alert, settings, { dashboardUrl, now, activeUntil: now + FIRING_MS });
      const { cause } = await postJson(settings, payload, limits.webhookTimeoutSeconds);
      return { webhook: `webhook ${at + 1} (${settings.format}, ${webhookName(settings)})`, cause };
    }),
  );
}
