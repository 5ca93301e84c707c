// What a page proves about a post's text. Every function gives the post as it must be saved: the same object for
// no change.
import { HOUR } from '../../core/time.js';
import type { Content } from '../../forum/observation.js';
import { type Post, READERS, type Version } from '../format/records.js';
import { withFirstPage } from './first-page.js';
import type { History } from './history.js';
import { withLatePage } from './late-page.js';
import {
  CACHE_MS,
  comesBefore,
  follows,
  isStale,
  missedNothing,
  renderedBefore,
  type Sight,
  surelyBefore,
} from './order.js';
import { findRendering, readerOf, withRendering, withShownRendering } from './renderings.js';
import { differsByPreview, sameAddresses, sameContent, showsAttachments } from './same-content.js';
import {
  ALIKE,
  differsByMasks,
  differsByTimeZone,
  sameButDigits,
  sameText,
  similarity,
  wordsMissing,
} from './similarity.js';
import { confirmed, earlierVersion, shownVersion } from './versions.js';
import { fitsLatest } from './written-text.js';

/** This many versions in a row, each shown once and within the hour, are one text that differs on every view. */
const MAX_FLEETING = 6;
/**
 * A rendering becomes a version once it has been the only text for longer than a cache lasts, and for this many
 * views.
 */
const STREAK_VIEWS = 5;
const MAX_DEMOTIONS = 2;

export function withShownText(history: History, post: Post, seen: Sight, content: Content): Post {
  const { latest } = post;
  if (!latest) return history.splice(post, 0, [shownVersion(seen, content)]);
  const isEarly =
    latest.shown === null &&
    seen.requested < latest.time &&
    !renderedBefore(seen, latest) &&
    !surelyBefore(seen, latest);
  // By the clocks it came just before the write had ended, but its words are that write's.
  const page =
    isEarly && fitsLatest(history, post, content)
      ? { ...seen, requested: latest.time, time: Math.max(seen.time, latest.time) }
      : seen;
  if (latest.shown === null && !isStale(page, latest)) {
    const next = withFirstPage(history, post, latest, page, content);
    // The version before a withdrawn one may be waiting for its page too.
    return next.versions < post.versions && page.reader !== READERS.ANSWER
      ? withShownText(history, next, page, content)
      : next;
  }
  // The answer to a write often lacks a part of the post, so it can only confirm that write.
  if (page.reader === READERS.ANSWER) return post;
  if (latest.shown !== null && page.time >= latest.time && sameContent(latest.content, content))
    return shownAgain(history, post, latest, page, content);
  if (isStale(page, latest) || (latest.written && latest.shown !== null && comesBefore(page, latest.shown)))
    return withLatePage(history, post, page, content);
  return withOtherText(history, post, latest, page, content);
}

function shownAgain(history: History, post: Post, latest: Version, page: Sight, content: Content): Post {
  const readers = latest.readers | readerOf(page, content);
  const isFuller = detailOf(content) > detailOf(latest.content) || latest.readers === READERS.ANSWER;
  const hasSettled = page.audience === 'member' || page.time - (post.silentEdit?.time ?? 0) > CACHE_MS;
  const silentEdit = hasSettled && follows(page, post.silentEdit) ? null : post.silentEdit;
  if (readers === latest.readers && !isFuller && silentEdit === post.silentEdit && !post.streak && post.fleeting === 0)
    return post;
  const next = history.replaceLatest(post, { ...latest, readers, content: isFuller ? content : latest.content });
  return { ...next, silentEdit, streak: null, fleeting: 0 };
}

/** What a page may add to a version without changing it. */
function detailOf({ attachments, fields, quotes }: Content): number {
  const named = quotes.filter(({ post, author }) => post !== null || author !== null);
  return attachments.filter(({ href }) => href !== null).length + Object.keys(fields).length + named.length;
}

/** The latest version has been shown, and this later page shows something else. */
function withOtherText(history: History, post: Post, latest: Version, page: Sight, content: Content): Post {
  const { writer } = history;
  const reader = readerOf(page, content);
  const earlier = earlierVersion(history, post, content);
  if (earlier !== null) return withEarlierText(history, post, latest, earlier, page, content);
  if (isFullerSight(latest, reader, content)) {
    const next = history.replaceLatest(post, confirmed(latest, page, content));
    if (latest.readers === 0 || latest.readers === READERS.ANSWER) return next;
    const { shown, readers } = latest;
    return withRendering(writer, next, {
      time: shown!.time,
      content: latest.content,
      readers,
      version: post.versions - 1,
      demotions: 0,
    });
  }
  const isComparable = latest.readers === 0 || (latest.readers & reader) !== 0;
  const known = findRendering(post, content);
  if (known >= 0) return withKnownRendering(history, post, known, isComparable, page, content);
  if (
    isComparable &&
    post.silentEdit &&
    follows(page, post.silentEdit) &&
    similarity(latest.content, content) >= ALIKE
  ) {
    const version = { ...shownVersion(page, content), ...post.silentEdit, written: true };
    return { ...history.splice(post, post.versions, [version]), silentEdit: null };
  }
  if (!isNewText(post, latest, isComparable, page, content)) return withShownRendering(writer, post, page, content);
  const isFleeting = page.time - latest.time < HOUR && sameButDigits(latest.content, content);
  const fleeting = isFleeting ? post.fleeting + 1 : 0;
  if (fleeting < MAX_FLEETING) return { ...withNoticedEdit(history, post, shownVersion(page, content)), fleeting };
  return withShownRendering(writer, withDemotion(history, post, post.versions - 1 - post.fleeting), page, content);
}

/** The page shows the latest version itself, with parts that its earlier readers were not shown. */
function isFullerSight({ content: known, readers, source }: Version, reader: number, content: Content): boolean {
  if (reader === READERS.PARTIAL || (readers & reader) !== 0) return false;
  // Format 1 kept no media, and the answer to a write has no attachments.
  if (readers === 0 || readers === READERS.ANSWER) return sameText(known, content);
  if (readers === READERS.PARTIAL) return wordsMissing(known, content) === 0;
  if (sameText(known, content) && sameAddresses(known, content)) return showsAttachments(content, known);
  if (source === null || reader !== READERS.MEMBER) return false;
  const form = { ...known, text: source, quotes: [] };
  return (
    wordsMissing(content, form) < wordsMissing(known, form) && wordsMissing(form, content) < wordsMissing(form, known)
  );
}

/** A text that was never shown before has replaced the old one, for the same kind of reader. */
function isNewText(post: Post, latest: Version, isComparable: boolean, page: Sight, content: Content): boolean {
  const reader = readerOf(page, content);
  const isMember = page.audience === 'member';
  // A cache may still hold a text from before the sensor's first sight of the post, which was an edit.
  if (!isMember && latest.written && post.versions === 1 && !post.created && page.time - latest.time < CACHE_MS)
    return false;
  // The answer to a write went to a member too. Its layout may add or drop words, but it does not replace them.
  const replacesAnswer =
    isMember &&
    latest.readers === READERS.ANSWER &&
    !content.partial &&
    wordsMissing(latest.content, content) > 0 &&
    wordsMissing(content, latest.content) > 0;
  const baselines =
    isComparable || replacesAnswer
      ? [latest.content]
      : post.renderings
          .filter(({ version, readers }) => version === post.versions - 1 && (readers & reader) !== 0)
          .filter(({ time }) => isMember || post.versions === 1 || time - latest.time > CACHE_MS)
          .map((rendering) => rendering.content);
  // No member is shown wholly other words than were written.
  if (baselines.length === 0)
    return isMember && latest.written && !content.partial && similarity(latest.content, content) < ALIKE;
  if (baselines.some((known) => differsByMasks(known, content))) return false;
  if (latest.written && differsByPreview(latest.content, content)) return false;
  if (missedNothing(page, latest) && baselines.some((known) => differsByTimeZone(known, content))) return false;
  // Format 1 left out words that are text now, such as a spoiler's.
  if (latest.readers === 0 && wordsMissing(latest.content, content) === 0 && !sameText(latest.content, content))
    return false;
  return !post.varies || baselines.every((known) => similarity(known, content) < ALIKE);
}

function withNoticedEdit(history: History, post: Post, version: Version): Post {
  history.writer.counters.add('edits_noticed');
  return { ...history.splice(post, post.versions, [version]), sent: null, silentEdit: null, fleeting: 0 };
}

/** A page alone never brings back an earlier text. But it may show that the texts since then were renderings. */
function withEarlierText(
  history: History,
  post: Post,
  latest: Version,
  index: number,
  page: Sight,
  content: Content,
): Post {
  if (!follows(page, latest.shown)) return post;
  const [earlier, ...later] = history.writer.reads.versions(post, index) as [Version, ...Version[]];
  const isMember = page.audience === 'member';
  const sawBoth = (earlier.readers & READERS.MEMBER) !== 0 && later.some(({ readers }) => readers & READERS.MEMBER);
  const cameAndWent = isMember || (!sawBoth && (latest.readers & readerOf(page, content)) !== 0);
  if (cameAndWent && later.every(({ written }) => !written)) {
    const next = withDemotion(history, post, index);
    return earlier.shown === null ? history.replaceLatest(next, confirmed(earlier, page, content)) : next;
  }
  return isMember || (earlier.shown === null && !sameText(earlier.content, content))
    ? withShownRendering(history.writer, post, page, content, isMember ? post.versions - 1 : index)
    : post;
}

/** Turns the versions after `index` into renderings of that one. */
function withDemotion(history: History, post: Post, index: number): Post {
  const demoted = history.writer.reads.versions(post, index + 1);
  const demotions = post.varies ? MAX_DEMOTIONS : 1;
  const next = demoted.reduce(
    (rest, { time, content, readers }) =>
      withRendering(history.writer, rest, { time, content, readers, version: index, demotions }),
    history.splice(post, index + 1, []),
  );
  return { ...next, varies: true, fleeting: 0, streak: null };
}

function withKnownRendering(
  history: History,
  post: Post,
  at: number,
  isComparable: boolean,
  page: Sight,
  content: Content,
): Post {
  const rendering = post.renderings[at]!;
  const latest = post.latest!;
  const isCandidate = isComparable && rendering.version === post.versions - 1 && rendering.demotions < MAX_DEMOTIONS;
  if (
    !isCandidate ||
    !isNewText({ ...post, varies: false }, latest, true, { ...page, watchedSince: Infinity }, content)
  )
    return withShownRendering(history.writer, post, page, content);
  const reader = readerOf(page, content);
  const streak = post.streak?.rendering === at ? post.streak : { rendering: at, since: page.time, views: 0 };
  const hasSpread = !post.varies && (rendering.readers & reader) === 0 && isNewText(post, latest, true, page, content);
  if (hasSpread || (streak.views >= STREAK_VIEWS && page.time - streak.since > CACHE_MS)) {
    const time = hasSpread ? rendering.time : streak.since;
    const version = { ...shownVersion(page, content), time, requested: time, readers: rendering.readers | reader };
    return withNoticedEdit(history, post, { ...version, rendered: null });
  }
  const next = withShownRendering(history.writer, post, page, content);
  return streak.views >= STREAK_VIEWS ? next : { ...next, streak: { ...streak, views: streak.views + 1 } };
}

/**
 * An edit notice names whoever last left one, and a moderator may leave none. So it speaks for the latest version only
 * if it named someone else, or nobody, under the version before. `before` is the post before this page.
 */
export function withEditNotice(history: History, before: Post, post: Post, editor: string, content: Content): Post {
  const { latest } = post;
  if (editor === post.notice || !latest?.shown || !sameContent(latest.content, content)) return post;
  const isKnownBefore =
    post.versions > 1 && history.writer.reads.storedVersion(post, post.versions - 2).readers & ~READERS.ANSWER;
  const isFirstSight = post.versions > before.versions || ((before.latest?.readers ?? 0) & ~READERS.ANSWER) === 0;
  const speaks = latest.editor === null && isKnownBefore && isFirstSight;
  return { ...(speaks ? history.replaceLatest(post, { ...latest, editor }) : post), notice: editor };
}
