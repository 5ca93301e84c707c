import { LRUCache } from 'lru-cache';
import type { Content } from '../../forum/observation.js';
import { packBody } from '../format/content.js';
import type { Post, Rendering, Version, VersionHead } from '../format/records.js';
import type { Writer } from '../write/writer.js';
import { SKEW_MS } from './order.js';
import { withoutRendering } from './renderings.js';
import { showsAddresses } from './same-content.js';
import { sameWords } from './similarity.js';

const MAX_FORM_CHARS = 2 ** 21;
const FORM_OVERHEAD_CHARS = 200;

/** The steps that writes and pages both take on a post's versions. Each gives the post as it must then be saved. */
export class History {
  /** Form texts that a page lately replaced with other words, in case that page showed a later write. */
  private readonly forms = new LRUCache<number, { time: number; content: Content }>({
    maxSize: MAX_FORM_CHARS,
    sizeCalculation: ({ content }) => content.text.length + FORM_OVERHEAD_CHARS,
  });

  constructor(readonly writer: Writer) {}

  /** The last `count` versions, oldest first. */
  last(post: Post, count: number): Version[] {
    return this.writer.reads.versions(post, Math.max(0, post.versions - count));
  }

  /** Puts `tail` in place of the versions from `from` on. No text is both a version and a rendering of it. */
  splice(post: Post, from: number, given: readonly Version[]): Post {
    const tail = given.map((version) => withoutErasedSource(withEarlyPage(post, version)));
    const spliced = this.writer.versions.splice(post, from, tail);
    if (post.renderings.length === 0) return spliced;
    const last = spliced.versions - 1;
    const renderings = post.renderings.map((one) => (one.version > last ? { ...one, version: last } : one));
    const next = { ...spliced, renderings, streak: null };
    return tail.reduce((rest, { content }) => withoutRendering(rest, content), next as Post);
  }

  replaceLatest(post: Post, latest: Version): Post {
    const old = post.latest!;
    const isSameBody = latest.content === old.content && latest.editor === old.editor;
    // The version before is a delta against this one's exact bytes.
    if (isSameBody || packBody(latest).equals(packBody(old))) return { ...post, latest };
    return this.splice(post, post.versions - 1, [latest]);
  }

  /** The index of the first of the versions at the end that `isLater` holds for, or null if that is too far back. */
  placeOf(post: Post, isLater: (head: VersionHead) => boolean): number | null {
    if (!post.latest || !isLater(post.latest)) return post.versions;
    let place = post.versions - 1;
    while (place > 0 && isLater(this.writer.reads.storedVersion(post, place - 1))) {
      place -= 1;
      if (post.versions - place <= this.writer.limits.maxLateVersions) continue;
      this.writer.counters.add('late_version_limit');
      return null;
    }
    return place;
  }

  keepForm({ number }: Post, time: number, form: Content, shown: Content): void {
    if (form.text !== shown.text) this.forms.set(number, { time, content: form });
  }

  formOf({ number }: Post, version: Version): Content | undefined {
    const form = this.forms.get(number);
    return form?.time === version.time ? form.content : undefined;
  }

  forgetForms(): void {
    this.forms.clear();
  }
}

/** A page that was applied before its write may have been kept as a rendering. */
function withEarlyPage({ renderings }: Post, version: Version): Version {
  const shows = ({ time, content }: Rendering): boolean =>
    time >= version.requested - SKEW_MS &&
    sameWords(content, version.content) &&
    showsAddresses(content, version.content);
  const page = version.shown === null ? renderings.find(shows) : undefined;
  if (!page) return version;
  return {
    ...version,
    shown: { time: Math.max(page.time, version.time), rendered: null },
    readers: page.readers,
    content: page.content,
  };
}

/** What stands in a post's text in place of a quote of an erased post. */
export const ERASED_QUOTE = '[erased]';

export function hasErasedQuote({ quotes, text }: Content): boolean {
  return quotes.length > 0 && text.includes(ERASED_QUOTE);
}

/** The submitted markup holds the quote too, in a form that only the engine knows. */
function withoutErasedSource(version: Version): Version {
  return version.source !== null && hasErasedQuote(version.content) ? { ...version, source: null } : version;
}
