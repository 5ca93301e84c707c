/** Turns a stored alert into one that a person can act on, with what the archive knows now. */
import { assertNever } from '../../core/errors.js';
import { counted } from '../../core/numbers.js';
import { boundsOf, endOfMinute, floorTo, iso, MINUTE } from '../../core/time.js';
import type { Post } from '../../archive/format/records.js';
import type { Reads } from '../../archive/read/reads.js';
import type { Content } from '../../forum/observation.js';
import { SLOT } from '../clock.js';
import { DISGUISED } from '../crawlers/classifier.js';
import { duration, rounded } from '../phrases.js';
import type { Alert, AlertState, WatchMatch } from '../results.js';
import type { StoredAlert } from '../tables.js';
import { excerptOf, ownText } from '../words/text.js';
import { type KeywordMatch, matchedText } from '../words/watch.js';
import { ageAt, changedLinks } from './link-edits.js';

const WHERE_FOUND = {
  text: 'mentions',
  title: 'has in its title',
  link: 'links to',
  media: 'embeds',
  attachment: 'attaches',
};

type Subject = Pick<Alert, 'time' | 'host' | 'thread' | 'title' | 'board' | 'author' | 'excerpt' | 'state' | 'url'>;

/** What an alert is about: a post as of one version, a thread, or a host. */
function subjectOf(
  reads: Reads,
  alert: Pick<StoredAlert, 'time' | 'host' | 'thread'>,
  post?: Post,
  version?: number | null,
): Subject {
  const { time, host } = alert;
  const id = post?.thread ?? alert.thread;
  const thread = id === null ? undefined : reads.thread(host, id);
  const shown = post ?? (typeof thread?.opener === 'number' ? reads.post(thread.opener) : undefined);
  const content = (post && versionOf(reads, post, version ?? null)) ?? shown?.latest?.content;
  const isEdited =
    post && (typeof version === 'number' ? post.versions > version + 1 : (post.latest?.time ?? 0) >= time + 1);
  const state: AlertState = post?.deleted || thread?.deleted ? 'deleted' : isEdited ? 'edited' : 'visible';
  return {
    time: iso(time),
    host,
    thread: id,
    title: thread?.title ?? null,
    board: thread?.board ?? null,
    author: shown?.author ?? null,
    excerpt: content ? excerptOf(ownText(content) || content.text) : null,
    state: (post ?? thread) ? state : null,
    url: post?.url ?? thread?.url ?? null,
  };
}

function versionOf(reads: Reads, post: Post, version: number | null): Content | undefined {
  return version === null ? undefined : reads.versions(post, version, version + 1)[0]?.content;
}

export function describeMatch(
  reads: Reads,
  time: number,
  post: Post,
  version: number | null,
  match: KeywordMatch,
): WatchMatch {
  const subject = subjectOf(reads, { time, host: post.site, thread: post.thread }, post, version);
  const content = versionOf(reads, post, version) ?? post.latest?.content;
  const text = content && matchedText(match, content, subject.title);
  const { keyword, field } = match;
  const excerpt = text ? excerptOf(text, keyword) : subject.excerpt;
  return { ...subject, excerpt, post: post.post, number: post.number, version, keyword, field };
}

export function describeAlert(reads: Reads, id: string, alert: StoredAlert): Alert | undefined {
  if ('post' in alert) {
    const post = reads.post(alert.post);
    return post && describePostAlert(reads, id, alert, post);
  }
  const first = alert.kind === 'blanking' ? reads.post(alert.posts[0]!) : undefined;
  // The excerpt of an emptied post is what it said before.
  const subject = { id, ...subjectOf(reads, alert, first, first && Math.max(0, first.versions - 2)) };
  const { host, thread } = subject;
  if (alert.kind === 'burst') {
    const { kind, count, time, slots } = alert;
    const period = { start: Math.max(0, floorTo(time, SLOT) - (slots - 1) * SLOT), end: endOfMinute(time) };
    const length = period.end - period.start;
    const expected = rounded(alert.expected);
    const usual = expected < 1 ? 'under 1' : `about ${Math.round(expected)}`;
    const where = thread === null ? host : `thread ${thread} on ${host}`;
    const summary = `Burst in ${where}: ${counted(count, 'reader or post', 'readers and posts')} in ${duration(length)}, against ${usual} as a rule.`;
    return { ...subject, kind, summary, count, expected, minutes: length / MINUTE, ...boundsOf(period) };
  }
  const common = { ...subject, ...boundsOf({ start: alert.from, end: alert.to }) };
  const span = duration(alert.to - alert.from);
  switch (alert.kind) {
    case 'deletions': {
      const { kind, count } = alert;
      return { ...common, kind, count, summary: `${counted(count, 'deletion')} on ${host} in ${span}.` };
    }
    case 'blanking': {
      const count = alert.posts.length;
      const summary = `${counted(count, 'post')} of one member on ${host} emptied in ${span}.`;
      return { ...common, kind: alert.kind, count, summary };
    }
    case 'crawl': {
      const { kind, count, crawler } = alert;
      const who = crawler === DISGUISED ? 'crawlers that pose as browsers' : `crawlers, mostly ${crawler}`;
      return {
        ...common,
        kind,
        count,
        crawler,
        summary: `Crawl of ${host}: ${counted(count, 'view')} in ${span} by ${who}.`,
      };
    }
    default:
      return assertNever(alert);
  }
}

function describePostAlert(reads: Reads, id: string, alert: Extract<StoredAlert, { post: number }>, post: Post): Alert {
  const where = post.thread === null ? `on ${post.site}` : `in thread ${post.thread} on ${post.site}`;
  if (alert.kind === 'watch') {
    const { kind, watch, keyword, field, time, version } = alert;
    const summary = `Watch "${watch}": a post ${where} ${WHERE_FOUND[field]} "${keyword}".`;
    return { id, ...describeMatch(reads, time, post, version, alert), kind, summary, watch };
  }
  const { version } = alert;
  const common = { id, ...subjectOf(reads, alert, post, version), post: post.post, number: post.number, version };
  if (alert.kind === 'rewrite') {
    const { kind, answers } = alert;
    return {
      ...common,
      kind,
      answers,
      summary: `A post ${where} was rewritten after ${counted(answers, 'answer')} to it.`,
    };
  }
  const { added, removed } = changedLinks(reads, post, version);
  const age = ageAt(post, alert.time);
  const summary = `A link was ${removed.length > 0 ? 'swapped in' : 'added to'} a post ${where} that was ${duration(age)} old.`;
  return { ...common, kind: alert.kind, summary, added, removed, ageSeconds: Math.floor(age / 1000) };
}
