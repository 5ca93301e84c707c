// Judges one site by its evidence, and words what to do.
import { counted } from '../../core/numbers.js';
import { siteLabel } from '../../core/site.js';
import { AUTO } from '../../rules/format.js';
import { PAGES } from '../../ruletools/auto/report.js';
import { doctorCommand, learnCommand, restartCommand, rulesCommand, siteFlag, type Invocation } from './commands.js';
import type { RecentOutcomes, FailureCount } from './recent.js';
import { PAGES_KEPT, type SiteEvidence } from './site-evidence.js';
import type { Problem } from './verdict.js';

/** The first readers get this long to turn up. */
const GRACE_SECONDS = 10;
/** While other sites are read, a silent one is more likely quiet than misnamed. */
const GRACE_AMONG_OTHERS_SECONDS = 600;
/** One visit to a forum's front page can make nearly this many requests, none of them for a thread. */
const REQUESTS_WITHOUT_PAGE = 20;
const REQUESTS_SINCE_PAGE = 100;
const LATEST_PAGES = 10;
const FAILED_PAGES = 3;
/** Posts also come by mail, from bots and out of the approval queue, so a site whose writes are known may have more. */
const UNEXPLAINED_POSTS = 3;
const UNEXPLAINED_POSTS_WITH_WRITES = 10;
const HOSTS_SHOWN = 5;

export interface SiteContext {
  readonly invocation: Invocation;
  /** Since the settings were loaded. */
  readonly seconds: number;
  /** The traffic has ended, so there is nothing more to wait for. */
  readonly isFinal: boolean;
  /** Hosts that are not listed and were asked for since this site last was, the busiest first. */
  readonly otherHosts: () => readonly (readonly [host: string, requests: number])[];
  readonly anySiteIsAsked: boolean;
  readonly hasTls: boolean;
  /** The rules in use. */
  readonly rules: string;
  /** A bundled engine that fits where these rules do not. */
  readonly fits: string | undefined;
}

type Finding = Omit<Problem, 'site'>;
type Judge = (evidence: SiteEvidence, context: SiteContext) => Finding | null;

const noRequests: Judge = ({ site, requests }, context) => {
  const { invocation, seconds, isFinal, anySiteIsAsked, hasTls } = context;
  const grace = anySiteIsAsked ? GRACE_AMONG_OTHERS_SECONDS : GRACE_SECONDS;
  if (requests.count > 0 ? !requests.hasStopped : !isFinal && seconds < grace) return null;
  const label = siteLabel(site);
  const title = requests.count > 0 ? `Requests for ${label} have stopped` : `No request for ${label} has been seen`;
  const finding = { reason: 'no_requests', title, command: doctorCommand(invocation) } as const;
  const severity = anySiteIsAsked || requests.mayBeLull ? 'warning' : 'fault';
  const otherHosts = context.otherHosts();
  const [busiest] = otherHosts[0] ?? [];
  if (busiest !== undefined) {
    const hosts = otherHosts.slice(0, HOSTS_SHOWN).map(([host, count]) => `${host} (${counted(count, 'request')})`);
    if (otherHosts.length > HOSTS_SHOWN) hosts.push(`${otherHosts.length - HOSTS_SHOWN} more`);
    const where = invocation.config === null ? 'with --site' : `as a host or an alias in ${invocation.config}`;
    const isBackEnd = /^(?:localhost|[\d.]+)$/.test(busiest);
    const proxy = isBackEnd
      ? ' If a proxy has put its back end in place of the host, have it pass the Host header on.'
      : '';
    return {
      ...finding,
      severity,
      advice: `The traffic is for ${hosts.join(', ')}. If one of these is the forum, name it ${where}.${proxy}`,
      command: restartCommand(invocation, site, { ...site, hosts: [busiest] }) ?? finding.command,
    };
  }
  if (hasTls && !anySiteIsAsked) {
    const advice = 'The traffic is TLS, which is never decrypted. Capture behind the TLS terminator: docs/tapping.md.';
    return { ...finding, severity, advice };
  }
  const advice = isFinal
    ? 'Check that this is the link that carries its plain HTTP or FastCGI.'
    : 'Open a page of the forum. If this stays, its plain HTTP or FastCGI goes another way, such as a Unix socket; "threadtap doctor" with no flags finds it.';
  return { ...finding, severity: isFinal ? severity : 'warning', advice };
};

const wrongEngine: Judge = ({ site, goodPages, posts }, { invocation, rules, fits }) => {
  const { failed, total } = posts.latest(LATEST_PAGES);
  if (fits === undefined || fits === rules || (goodPages.count > 0 && !goodPages.hasStopped && failed < total))
    return null;
  const fitting = { ...site, rules: fits };
  const restart = restartCommand(invocation, site, fitting);
  const cure = invocation.config === null ? 'Use those' : `Set "rules: ${fits}" in ${invocation.config}, and reload`;
  return {
    reason: 'wrong_engine',
    severity: 'fault',
    title: `${siteLabel(site)} runs ${fits}, but is read as ${rules}`,
    advice: `No rule of ${rules} fits its thread pages, and those of ${fits} do. ${cure}.`,
    command: restart ?? rulesCommand(invocation, 'explain', '--site', siteFlag(fitting)),
  };
};

const noRuleFits: Judge = ({ site, goodPages, requestsSinceGoodPage: requests }, context) => {
  const { invocation, seconds, isFinal, rules } = context;
  const isLate = isFinal ? requests > 0 : requests >= REQUESTS_WITHOUT_PAGE && seconds >= GRACE_SECONDS;
  if (goodPages.count > 0 ? !goodPages.hasStopped || requests < REQUESTS_SINCE_PAGE : !isLate) return null;
  return {
    reason: 'no_rule_fits',
    severity: 'warning',
    title: `No rule fits the traffic of ${siteLabel(site)}`,
    advice: `No thread page was found in ${counted(requests, 'request')}, by ${rules === AUTO ? 'any rules' : `the rules of ${rules} or of any bundled engine`}. If threads were opened, learn rules while you post, edit and read one, and name that file as the site's rules.`,
    command: learnCommand(invocation, site.hosts[0]!),
  };
};

/** Most of the latest pages failed or, as with one theme of several, a fifth of many and some of the latest. */
function failures(outcomes: RecentOutcomes, isFinal: boolean): (FailureCount & { isMost: boolean }) | null {
  const latest = outcomes.latest(LATEST_PAGES);
  if (latest.failed >= (isFinal ? 1 : FAILED_PAGES) && latest.failed > latest.total / 2)
    return { ...latest, isMost: true };
  const many = outcomes.latest(PAGES_KEPT);
  const isLasting = outcomes.latest(2 * LATEST_PAGES).failed > 0;
  return isLasting && many.failed >= 2 * FAILED_PAGES && many.failed > many.total / 5
    ? { ...many, isMost: false }
    : null;
}

/** Inferred rules have no file in which to mend one. */
function explain({ site }: SiteEvidence, { invocation, rules }: SiteContext): string {
  if (rules === AUTO || rules === PAGES) return learnCommand(invocation, site.hosts[0]!);
  return rulesCommand(invocation, 'explain', '--site', siteFlag({ ...site, rules }));
}

const pagesWithoutPosts: Judge = (evidence, context) => {
  const share = failures(evidence.posts, context.isFinal);
  return (
    share && {
      reason: 'pages_without_posts',
      severity: share.isMost ? 'fault' : 'warning',
      title: `No posts are found on ${share.isMost ? 'the' : 'some'} thread pages of ${siteLabel(evidence.site)}`,
      advice: `The rules found none on ${share.failed} of the last ${counted(share.total, 'page')}, as happens when the theme changes. See which rule fails, and mend it in a rule file.`,
      command: explain(evidence, context),
    }
  );
};

const postsWithoutAuthors: Judge = (evidence, context) => {
  const share = failures(evidence.authors, context.isFinal);
  return (
    share && {
      reason: 'posts_without_authors',
      severity: 'warning',
      title: `Posts of ${siteLabel(evidence.site)} are stored without their authors`,
      advice: `No author was found on ${share.failed} of the last ${counted(share.total, 'page')}. Mend "posts.author" in a rule file.`,
      command: explain(evidence, context),
    }
  );
};

const writesUnrecognised: Judge = (evidence, context) => {
  const { site, hasWrites, postsWithoutWrite } = evidence;
  if (postsWithoutWrite.size < (hasWrites ? UNEXPLAINED_POSTS_WITH_WRITES : UNEXPLAINED_POSTS)) return null;
  return {
    reason: 'writes_unrecognised',
    severity: 'warning',
    title: `New posts appear on ${siteLabel(site)}, but no write is recognised`,
    advice: `Pages show ${counted(postsWithoutWrite.size, 'new post')} whose sending was not seen, so edits and deletions are likely missed too. Writes may go to another server, or the rules do not fit the forum's forms. Post a reply while this runs.`,
    command: explain(evidence, context),
  };
};

export function siteProblems(evidence: SiteEvidence, context: SiteContext): Problem[] {
  // Each of these would explain the ones after it, so only the first is told.
  const cause = [noRequests, wrongEngine, pagesWithoutPosts, noRuleFits].reduce<Finding | null>(
    (found, judge) => found ?? judge(evidence, context),
    null,
  );
  return [cause, postsWithoutAuthors(evidence, context), writesUnrecognised(evidence, context)].flatMap((finding) =>
    finding ? { ...finding, site: siteLabel(evidence.site) } : [],
  );
}
