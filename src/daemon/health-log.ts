import type { Log } from '../core/log.js';
import type { Problem, Verdict } from '../sensor/health/verdict.js';

/** Each of these has a log line of its own, written as it happens. */
const LOGGED_ELSEWHERE = new Set<Problem['reason']>(['link_down', 'reload_rejected']);

const keyOf = ({ reason, site }: Problem): string => `${reason} ${site}`;

/** Logs each problem once when it begins or worsens and once when it ends, and each site when its posts are first read. */
export function logChanges(log: Log, before: Verdict, now: Verdict): void {
  const earlier = new Map(before.problems.map((problem) => [keyOf(problem), problem]));
  for (const problem of now.problems) {
    const { reason, severity, site, title, advice, command } = problem;
    const isNews = earlier.get(keyOf(problem))?.severity !== severity;
    earlier.delete(keyOf(problem));
    if (!isNews || LOGGED_ELSEWHERE.has(reason)) continue;
    log[severity === 'fault' ? 'error' : 'warn']({ reason, site: site ?? undefined, command }, `${title}. ${advice}`);
  }
  for (const { reason, site } of earlier.values()) {
    if (!LOGGED_ELSEWHERE.has(reason)) log.info({ reason, site: site ?? undefined }, 'the problem has cleared');
  }
  const wereRead = new Set(before.sites.filter(({ state }) => state === 'ok').map(({ site }) => site));
  for (const { site, state, rules } of now.sites) {
    if (state === 'ok' && !wereRead.has(site)) log.info({ site, rules }, 'reading posts');
  }
}
