// The first pages after a write: they confirm it, contradict it, or say nothing of it.
import type { Content } from '../../forum/observation.js';
import { type Post, READERS, type Version } from '../format/records.js';
import type { History } from './history.js';
import { follows, isPrompt, missedNothing, type Sight } from './order.js';
import { findRendering, withShownRendering } from './renderings.js';
import { sameContent, showsAddresses } from './same-content.js';
import {
  ALIKE,
  CONTAINED,
  isSlight,
  ownLength,
  rendersForm,
  sameText,
  sameWords,
  similarity,
  wordsMissing,
} from './similarity.js';
import { confirmed, earlierVersion, shownVersion } from './versions.js';

/** `latest` is a write that no page has shown, and the page is later than it. */
export function withFirstPage(history: History, post: Post, latest: Version, page: Sight, shown: Content): Post {
  const previous = post.versions > 1 ? history.last(post, 2)[0] : undefined;
  const isAnswer = page.reader === READERS.ANSWER;
  // An answer shows the text alone. The next page will tell whether the attachments are still these.
  const content =
    isAnswer && previous && shown.attachments.length === 0
      ? { ...shown, attachments: previous.content.attachments }
      : shown;
  const form = latest.content;
  const confirm = (): Post => {
    history.keepForm(post, latest.time, form, content);
    return history.splice(post, post.versions - 1, [confirmed(latest, page, content)]);
  };

  const rendering = post.renderings[findRendering(post, content)];
  const earlier =
    earlierVersion(history, post, content) ??
    (rendering && rendering.time < latest.requested ? rendering.version : null);
  if (previous && earlier !== null) {
    const [old] = history.writer.reads.versions(post, earlier, earlier + 1);
    const fits = sameText(form, content) || (sameWords(form, content) && !sameWords(previous.content, content));
    const isRevert =
      (fits && showsAddresses(content, form)) || (latest.source !== null && latest.source === old?.source);
    if (isRevert && !sameContent(previous.content, content)) return confirm();
    return withOldText(history, post, latest, previous, earlier, page, content);
  }

  const creates = post.created && post.versions === 1;
  if (showsWrite(latest, previous, creates, page, content)) return confirm();
  // Only a member's page is surely no older than an edit, but any page of a post is newer than its creation.
  const isCurrent = creates || page.audience === 'member';
  // A guest may be shown a notice in place of a passage, and the sensor would have seen an edit.
  const mayBeNotice = page.audience === 'guest' && missedNothing(page, latest) && similarity(form, content) >= ALIKE;
  const isChange = isCurrent && !mayBeNotice && !content.partial && wordsMissing(content, form) > 0;
  if (!isChange || !follows(page, latest)) return withShownRendering(history.writer, post, page, content);
  if (creates || previous || !missedNothing(page, latest)) {
    history.writer.counters.add('edits_noticed');
    return { ...history.splice(post, post.versions, [shownVersion(page, content)]), sent: null };
  }
  // The text before this edit is unknown, so a like one may be that text or the edit's own.
  if (similarity(form, content) >= ALIKE) return withShownRendering(history.writer, post, page, content);
  return withdrawn(history, post);
}

/** The content, which the post has not had before, is the write's as this reader is shown it. */
function showsWrite(
  write: Version,
  previous: Version | undefined,
  creates: boolean,
  page: Sight,
  content: Content,
): boolean {
  const form = write.content;
  const score = similarity(form, content);
  const renders = rendersForm(form, content);
  const prompt = isPrompt(page, write);
  if (page.reader === READERS.ANSWER || (creates && (renders || prompt))) return true;
  if (creates) return wordsMissing(content, form) === 0;
  if (page.audience === 'member' || (page.audience === undefined && prompt))
    return renders || (prompt && (isSlight(form) || score >= (previous ? ALIKE : CONTAINED)));
  // A cache may be showing a text from before the edit that no page has shown yet.
  if (!previous) return renders && ownLength(content) <= ownLength(form) && showsAddresses(content, form);
  if (sameWords(previous.content, form)) return renders && showsAddresses(content, form);
  return renders && score > similarity(previous.content, content);
}

/** The page shows the version with the index `earlier`, from before the write. */
function withOldText(
  history: History,
  post: Post,
  latest: Version,
  previous: Version,
  earlier: number,
  page: Sight,
  content: Content,
): Post {
  if (!follows(page, latest)) return post;
  const isMember = page.audience === 'member';
  const isPrevious = earlier === post.versions - 2;
  // With the last form unknown, this one may differ from its page only by what rendering does.
  const mayBeSame = previous.source === null && showsAddresses(content, latest.content);
  const isSame = sameWords(latest.content, content)
    ? isMember || mayBeSame
    : mayBeSame &&
      page.audience !== 'guest' &&
      wordsMissing(content, latest.content) === 0 &&
      rendersForm(latest.content, content);
  if (isPrevious && isSame) {
    const { time, requested, rendered, source, editor } = latest;
    const silentEdit = page.reader === READERS.ANSWER ? { time, requested, rendered, source, editor } : null;
    return { ...history.splice(post, post.versions - 1, []), silentEdit };
  }
  if (!isMember) return post;
  const between = history.writer.reads.versions(post, earlier + 1);
  if (missedNothing(page, between[0] ?? latest) && between.every(({ shown }) => shown === null))
    return withdrawn(history, post);
  return withShownRendering(history.writer, post, page, content);
}

/** Takes away the latest version, a write that never took effect. */
export function withdrawn(history: History, post: Post): Post {
  const { writer } = history;
  writer.counters.add('writes_withdrawn');
  for (const listener of writer.listeners) listener.withdrawn?.(post, post.latest!);
  return { ...history.splice(post, post.versions - 1, []), sent: null };
}
