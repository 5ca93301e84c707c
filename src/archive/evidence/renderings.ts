// The texts of a post that some readers were shown, and that are no version.
import type { Content } from '../../forum/observation.js';
import { type Post, READERS, type Rendering } from '../format/records.js';
import type { Writer } from '../write/writer.js';
import type { Sight } from './order.js';
import { sameContent } from './same-content.js';

/** Renderings are part of the post's record, so their total length has a bound beside their number. */
const MAX_CHARS = 2 ** 19;

/** The kind of reader that was shown this content. */
export function readerOf(page: Pick<Sight, 'reader'>, content: Content): number {
  return content.partial && page.reader !== READERS.ANSWER ? READERS.PARTIAL : page.reader;
}

export function findRendering(post: Post, content: Content): number {
  return post.renderings.findIndex((rendering) => sameContent(rendering.content, content));
}

export function withoutRendering(post: Post, content: Content): Post {
  const at = findRendering(post, content);
  return at < 0 ? post : { ...post, renderings: post.renderings.toSpliced(at, 1), streak: null };
}

/** Keeps each distinct text once. Gives the same post if there is nothing to add. */
export function withRendering(writer: Writer, post: Post, added: Rendering): Post {
  const at = findRendering(post, added.content);
  const known = post.renderings[at];
  if (known) {
    const readers = known.readers | added.readers;
    return readers === known.readers ? post : { ...post, renderings: post.renderings.with(at, { ...known, readers }) };
  }
  const renderings = [...post.renderings, added];
  const isTooMuch = (): boolean =>
    renderings.length > writer.limits.maxRenderings ||
    (renderings.length > 1 && renderings.reduce((sum, { content }) => sum + content.text.length, 0) > MAX_CHARS);
  if (isTooMuch()) writer.counters.add('unsteady_text');
  while (isTooMuch()) {
    const outdated = renderings.findIndex(({ version }) => version < added.version);
    if (outdated < 0) return post;
    renderings.splice(outdated, 1);
  }
  writer.counters.add('renderings_stored');
  return { ...post, renderings, streak: null };
}

/** Keeps what a page showed as a rendering of the version with this index. */
export function withShownRendering(
  writer: Writer,
  post: Post,
  page: Sight,
  content: Content,
  version = post.versions - 1,
): Post {
  return withRendering(writer, post, {
    time: page.time,
    content,
    readers: readerOf(page, content),
    version,
    demotions: 0,
  });
}
