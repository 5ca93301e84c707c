// What a sensor makes of its recent traffic. It imports nothing, so that a browser may import it.

/** Why a sensor is blind, or sees less than it should. These are the `reason` label of `threadtap_site_problem`. */
export const PROBLEM_REASONS = [
  'stalled',
  'link_down',
  'no_packets',
  'one_direction',
  'packets_dropped',
  'capture_loss',
  'reload_rejected',
  'no_requests',
  'wrong_engine',
  'no_rule_fits',
  'pages_without_posts',
  'posts_without_authors',
  'writes_unrecognised',
] as const;
export type ProblemReason = (typeof PROBLEM_REASONS)[number];

export interface Problem {
  readonly reason: ProblemReason;
  /** With a `warning` something is missed. With a `fault` next to nothing is stored. */
  readonly severity: 'warning' | 'fault';
  /** The site as configured; null if it concerns them all. */
  readonly site: string | null;
  readonly title: string;
  /** What was seen, and what to do about it. */
  readonly advice: string;
  /** A shell command that mends it or shows more. */
  readonly command: string;
}

/** `ok` takes proof: posts were read of late. A site with neither proof nor a problem is `waiting`. */
export type HealthState = 'ok' | 'waiting' | Problem['severity'];

export interface SiteVerdict {
  readonly site: string;
  readonly state: HealthState;
  /** Of its worst problem. */
  readonly reason: ProblemReason | null;
  /** Its rules as configured, or what `auto` has chosen. */
  readonly rules: string;
}

export interface Verdict {
  /** The worst problem's severity; without one, `ok` if any site is. */
  readonly state: HealthState;
  /** The worst first. */
  readonly problems: readonly Problem[];
  readonly sites: readonly SiteVerdict[];
}

export function worstFirst(problems: Problem[]): Problem[] {
  return problems.sort((a, b) => Number(b.severity === 'fault') - Number(a.severity === 'fault'));
}
