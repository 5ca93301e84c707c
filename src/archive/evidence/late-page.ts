// A page that was made before the post's latest version: a slow one, a cached one, or one from an older capture.
import type { Content } from '../../forum/observation.js';
import type { Post, Version } from '../format/records.js';
import type { History } from './history.js';
import { comesBefore, isStale, type Sight, surelyBefore } from './order.js';
import { findRendering, readerOf, withShownRendering } from './renderings.js';
import { sameContent, showsAddresses } from './same-content.js';
import { rendersForm, sameWords } from './similarity.js';
import { confirmed, earlierVersion, shownVersion } from './versions.js';

export function withLatePage(history: History, post: Post, page: Sight, content: Content): Post {
  const { reads, counters } = history.writer;
  const place = history.placeOf(post, (head) => isStale(page, head));
  if (place === null) return post;
  const [current, next] =
    place === 0 ? [undefined, ...reads.versions(post, 0, 1)] : reads.versions(post, place - 1, place + 1);
  if (next) counters.add('stale_blocks');
  /** Puts these in place of `current` and `next`. */
  const replace = (...versions: (Version | undefined)[]): Post =>
    history.splice(post, Math.max(0, place - 1), [
      ...versions.filter((one) => one !== undefined),
      ...reads.versions(post, place + 1),
    ]);
  const mayBeNext =
    next !== undefined &&
    (sameContent(next.content, content) ||
      (next.shown === null && sameWords(next.content, content) && showsAddresses(content, next.content)));

  if (next && !surelyBefore(page, next)) {
    // It raced with the next version or came from a cache, so it could show either, and only its words can tell.
    if (current?.shown === null && sameWords(current.content, content) && !sameWords(next.content, content))
      return replace(confirmed(current, { ...page, time: Math.min(page.time, next.requested) }, content), next);
    const isKnown =
      mayBeNext ||
      next.shown === null ||
      sameContent(post.latest!.content, content) ||
      earlierVersion(history, post, content) !== null;
    return isKnown ? post : withShownRendering(history.writer, post, page, content, Math.max(0, place - 1));
  }
  if (current?.shown && sameContent(current.content, content)) return post;
  const showsNext = next?.written === false && sameContent(next.content, content);
  const earlier = earlierVersion(history, post, content);
  if (earlier !== null && earlier < place - 1) return post;
  if (current?.shown === null && rendersForm(current.content, content)) {
    history.keepForm(post, current.time, current.content, content);
    return replace(confirmed(current, page, content), showsNext ? undefined : next);
  }
  if (showsNext)
    return replace(current, {
      ...shownVersion(page, content),
      readers: next.readers | readerOf(page, content),
      editor: next.editor,
    });
  if (mayBeNext || findRendering(post, content) >= 0) return post;
  const form =
    current?.written && current.shown && comesBefore(page, current.shown) ? history.formOf(post, current) : undefined;
  if (current?.shown && form && sameWords(form, content)) {
    // This is the first page after the write. The one that was taken for it showed a later edit.
    const later = {
      ...current,
      ...current.shown,
      requested: current.shown.time,
      written: false,
      source: null,
      editor: null,
    };
    return replace(confirmed({ ...current, shown: null }, page, content), later, next);
  }
  const neighbour = current ?? next!;
  const isComparable =
    neighbour.readers === 0 || (neighbour.readers & readerOf(page, content)) !== 0 || (!current && neighbour.written);
  const isSurelyBetween = current ? !current.shown || comesBefore(current.shown, page) : !post.created;
  if (isComparable && isSurelyBetween && !post.varies && earlier === null)
    return replace(current, shownVersion(page, content), next);
  return withShownRendering(history.writer, post, page, content, Math.max(0, place - 1));
}
