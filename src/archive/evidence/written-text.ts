// Where the text of an accepted write belongs among a post's versions, in whatever order writes and pages arrive.
import { MINUTE } from '../../core/time.js';
import type { Content } from '../../forum/observation.js';
import type { Authorship, ExchangeTime, Post, Version, VersionHead } from '../format/records.js';
import type { History } from './history.js';
import { endedBefore, pageStamp, renderedBefore, surelyAfter, surelyBefore } from './order.js';
import { formKey, sameAddresses, showsAddresses } from './same-content.js';
import { ALIKE, isSlight, rendersForm, sameText, sameWords, similarity } from './similarity.js';

export type Submission = ExchangeTime & Authorship;

/** A page this soon after a write is taken for its rendering, if it is at all like it. */
const SOON_MS = 5 * MINUTE;

/** `creates` is for the write that made the post. Gives the post as it must then be saved. */
export function withWrittenText(
  history: History,
  known: Post,
  write: Submission,
  content: Content,
  creates: boolean,
): Post {
  const post = creates ? known : withoutFalseRevert(history, known, write, content);
  const isLater = (head: VersionHead): boolean =>
    creates ||
    (head.written
      ? endedBefore(write, head)
      : head.time >= write.requested ||
        (head === post.latest && !surelyBefore(head, write) && fitsLatest(history, post, content)));
  const place = history.placeOf(post, isLater);
  if (place === null) return post;
  const from = Math.max(0, place - 1);
  const tail = history.writer.reads.versions(post, from);
  let at = place - from;
  if (!creates && tail[at] && showsTextBefore(tail[at]!, write, content, place > 0)) at += 1;
  const [previous, next] = [tail[at - 1], tail[at]];
  const { time, requested, rendered, source, editor } = write;
  const head = { time, requested, rendered, source, editor, written: true };
  const claims = next?.written === false && rendersWrite(next, write, content);
  const sent = at + Number(claims) >= tail.length ? formKey(content) : post.sent;

  if (previous && wasConfirmedByLaterText(history, post, previous, write, content)) {
    if (post.sent === formKey(content)) return post;
    const form = history.formOf(post, previous);
    const restored = form ? [{ ...previous, shown: null, readers: 0, content: form }] : [];
    tail.splice(at - 1, 1, ...restored, { ...previous, ...head });
    history.keepForm(post, time, content, previous.content);
  } else if (previous && !claims && leavesText(next ? null : post.sent, previous, content)) {
    return next ? post : { ...post, sent, silentEdit: { time, requested, rendered, source, editor } };
  } else if (claims) {
    tail[at] = { ...next, ...head, editor: editor ?? next.editor };
    history.keepForm(post, time, content, next.content);
  } else tail.splice(at, 0, { ...head, shown: null, readers: 0, content });
  const spliced = history.splice(post, from, tail);
  return next && !claims ? spliced : { ...spliced, sent, silentEdit: null, fleeting: 0 };
}

/** The text is the latest version's in another rendering, and not the one before's. */
export function fitsLatest(history: History, post: Post, content: Content): boolean {
  const [latest, previous] = history.last(post, 2).reverse();
  if (!latest) return false;
  if (!previous) return sameWords(latest.content, content) && showsAddresses(latest.content, content);
  const [score, rival] = [similarity(latest.content, content), similarity(previous.content, content)];
  if (score === 1 && rival === 1)
    return sameAddresses(latest.content, content) && !sameAddresses(previous.content, content);
  return score >= ALIKE && score > rival;
}

/** The page that confirmed the write before this one was in truth showing this one. */
function wasConfirmedByLaterText(
  history: History,
  post: Post,
  previous: Version,
  write: ExchangeTime,
  content: Content,
): boolean {
  if (!previous.written || previous.shown === null || !rendersWrite(previous, write, content)) return false;
  if (surelyAfter(previous.shown, write)) return true;
  const form = surelyBefore(previous.shown, write) ? undefined : history.formOf(post, previous);
  return form !== undefined && similarity(previous.content, content) > similarity(previous.content, form);
}

/** Pages from just after and just before this write, in that order by two sensors' clocks, looked like two edits. */
function withoutFalseRevert(history: History, post: Post, write: ExchangeTime, content: Content): Post {
  const { latest } = post;
  if (!latest || latest.written || post.versions < 2 || surelyBefore(latest, write) || surelyAfter(latest, write))
    return post;
  const [, edited, earlier] = history.last(post, 3).reverse();
  if (!edited?.shown || surelyBefore(edited.shown, write)) return post;
  const original = edited.written ? history.formOf(post, edited) : earlier?.content;
  const reverts = original !== undefined && similarity(latest.content, original) > similarity(latest.content, content);
  if (!reverts || similarity(edited.content, content) <= similarity(latest.content, content)) return post;
  return history.splice(post, post.versions - 1, []);
}

/** A page that was delivered after the write began, but made before it took effect. */
function showsTextBefore(version: Version, write: ExchangeTime, content: Content, hasEarlier: boolean): boolean {
  if (version.written || version.content.text === content.text) return false;
  const raced = !surelyAfter(pageStamp(version), write);
  return (renderedBefore(version, write) || (raced && !hasEarlier)) && !sameWords(version.content, content);
}

function rendersWrite({ shown, content: page }: Version, write: ExchangeTime, form: Content): boolean {
  if (sameWords(page, form)) return true;
  if ((shown?.time ?? Infinity) - write.time > SOON_MS)
    return rendersForm(form, page) && similarity(page, form) >= ALIKE;
  return isSlight(form) || rendersForm(form, page) || similarity(page, form) >= ALIKE;
}

/**
 * The write changes neither text nor addresses, as when it is for a title or an attachment. `sent` is the last
 * form's.
 */
function leavesText(sent: string | null, previous: Version, form: Content): boolean {
  if (sent === formKey(form)) return true;
  if (!sameText(previous.content, form)) return false;
  // A page has addresses that its form never had, so without the last form only a new address proves a change.
  return sent === null ? showsAddresses(previous.content, form) : sameAddresses(previous.content, form);
}
