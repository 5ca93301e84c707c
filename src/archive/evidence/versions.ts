import type { Content } from '../../forum/observation.js';
import { checkOf } from '../format/codecs.js';
import type { Post, Version } from '../format/records.js';
import type { History } from './history.js';
import type { Sight } from './order.js';
import { readerOf } from './renderings.js';
import { sameContent, showsAddresses } from './same-content.js';
import { rendersForm, sameWords, similarity } from './similarity.js';

/** A cache seldom holds a text from further back. */
const MAX_COMPARED_VERSIONS = 64;
/** Before this many, a version is rebuilt only if its hash fits or no page has shown it. */
const ALWAYS_COMPARED = 4;

/** A version for which a page is the only evidence. */
export function shownVersion(page: Sight, content: Content): Version {
  const { time, requested, rendered } = page;
  const readers = readerOf(page, content);
  return {
    time,
    requested,
    rendered,
    written: false,
    shown: { time, rendered },
    readers,
    content,
    source: null,
    editor: null,
  };
}

/** The version with the text that a page gives it. */
export function confirmed(version: Version, page: Sight, content: Content): Version {
  const shown = version.shown ?? { time: page.time, rendered: page.rendered };
  return { ...version, shown, readers: readerOf(page, content), content };
}

/** The index of the last version before the latest that this is a text of, or null. */
export function earlierVersion(history: History, post: Post, content: Content): number | null {
  let count = ALWAYS_COMPARED;
  for (let back = count + 1; back <= Math.min(post.versions, MAX_COMPARED_VERSIONS); back += 1) {
    const { check, shown } = history.writer.reads.storedVersion(post, post.versions - back);
    if (shown === null || check === checkOf(content.md5)) count = back;
  }
  const versions = history.last(post, count);
  const latest = versions.pop()!;
  const isForm = ({ content: form }: Version): boolean =>
    sameWords(form, content)
      ? showsAddresses(content, form) &&
        (!sameWords(latest.content, content) || !showsAddresses(content, latest.content))
      : rendersForm(form, content) &&
        similarity(form, content) > similarity(latest.content, content) &&
        !rendersForm(latest.content, content);
  const at = versions.findLastIndex(
    (version) => sameContent(version.content, content) || (version.shown === null && isForm(version)),
  );
  return at < 0 ? null : post.versions - 1 - versions.length + at;
}
