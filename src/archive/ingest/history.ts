import { hash } from 'node:crypto';
import type { Content } from '../../forum/observation.js';
import { packContent } from '../format/content.js';
import { ALIKE, similarity, sameText, sameWords } from './similarity.js';
import {
  comesBefore,
  endedBefore,
  isStale,
  type Moment,
  pageStamp,
  renderedBefore,
  sameSecond,
  SKEW_MS,
  surelyAfter,
  surelyBefore,
} from './order.js';
import type { Post, Version, VersionHead } from '../format/records.js';
import type { Writer } from './writer.js';

/** A page this soon after a write is taken for its rendering, whatever it says. */
const SOON_MS = 300_000;
/** How long a cache that sends no `Age` may go on showing the text from before an edit. */
const UNMARKED_CACHE_MS = 120_000;
const MAX_KEPT_FORM_CHARS = 2 ** 21;

/**
 * Decides where a text belongs among a post's versions, in whatever order writes and pages arrive.
 * Each method gives the post as it must be saved, which is the same object when nothing changed.
 */
export class History {
  /** Form texts that a page lately replaced with other words, in case that page showed a later write. */
  private readonly forms = new Map<number, { time: number; content: Content }>();
  private formChars = 0;

  constructor(private readonly writer: Writer) {}

  forget(): void {
    this.forms.clear();
    this.formChars = 0;
  }

  /** The forum accepted this text. `creates` is for the write that made the post. */
  write(known: Post, write: Moment, content: Content, creates: boolean): Post {
    const post = creates ? known : this.withoutFalseRevert(known, write, content);
    const follows = (head: VersionHead): boolean =>
      creates ||
      (head.written
        ? endedBefore(write, head)
        : head.time >= write.requested ||
          (head === post.latest && !surelyBefore(head, write) && this.fitsLatest(post, content)));
    const place = this.placeOf(post, follows);
    if (place === null) return post;
    const from = Math.max(0, place - 1);
    const tail = this.writer.reads.versions(post, from);
    let at = place - from;
    if (!creates && tail[at] && showsTextBefore(tail[at]!, write, content, place > 0)) at += 1;
    const [previous, next] = [tail[at - 1], tail[at]];
    const { time, requested, rendered } = write;
    const head = { time, requested, rendered, written: true };
    const claims = next?.written === false && rendersWrite(next, write, content);
    const sent = at + Number(claims) >= tail.length ? sentKey(content) : post.sent;

    if (
      previous?.written &&
      previous.shown !== null &&
      (surelyAfter(previous.shown, write) ||
        (!surelyBefore(previous.shown, write) && this.hides(post, previous, content))) &&
      rendersWrite(previous, write, content)
    ) {
      // The page that corrected the write before this one was showing this one.
      const form = this.forms.get(post.number);
      const restored = form?.time === previous.time ? [{ ...previous, shown: null, content: form.content }] : [];
      if (post.sent === sentKey(content)) return post;
      tail.splice(at - 1, 1, ...restored, { ...previous, ...head });
      this.keepForm(post, head.time, content, previous.content);
    } else if (previous && (previous.content.text === content.text || (!next && leavesText(post, previous, content)))) {
      return { ...post, sent, retouched: true };
    } else if (claims) {
      tail[at] = { ...next, ...head };
      this.keepForm(post, time, content, next.content);
    } else tail.splice(at, 0, { ...head, shown: null, content });
    return { ...this.writer.spliceVersions(post, from, inOrder(tail)), sent, reverts: 0 };
  }

  /** A page showed this text. */
  page(post: Post, seen: Moment, content: Content): Post {
    const { latest } = post;
    const early =
      latest?.shown === null &&
      seen.requested < latest.time &&
      !renderedBefore(seen, latest) &&
      !surelyBefore(seen, latest);
    // By the clocks it came just before the write had ended, but its words are that write's.
    const page =
      early && this.fitsLatest(post, content)
        ? { ...seen, requested: latest.time, time: Math.max(seen.time, latest.time) }
        : seen;
    if (latest && page.time >= latest.time) {
      if (latest.content.text === content.text) return this.confirm(post, latest, page, content);
      if (latest.shown !== null && sameText(latest.content, content)) return post;
    }
    const place = this.placeOf(post, (head) => isStale(page, head));
    if (place === null) return post;
    const from = Math.max(0, place - 2);
    const at = place - from;
    const near = this.writer.reads.versions(post, from, place + 1);
    const change = this.changeByPage(post, near.slice(0, at), near[at], page, content);
    if (near[at]) this.writer.counters.add('stale_blocks');
    if (!change) return post;
    const tail = inOrder([...change, ...this.writer.reads.versions(post, place + 1)]);
    const changed = this.writer.spliceVersions(post, from, tail);
    if (near[at] || !latest || changed.versions <= post.versions) return changed;
    this.writer.counters.add('edits_noticed');
    const reverted = sameText(near[at - 2]?.content, content);
    return { ...changed, sent: null, retouched: false, reverts: reverted ? post.reverts + 1 : 0 };
  }

  /** What takes the place of `earlier` (the last two versions from before the page) and `next`; null for no change. */
  private changeByPage(
    post: Post,
    earlier: Version[],
    next: Version | undefined,
    page: Moment,
    content: Content,
  ): Version[] | null {
    const [previous, current] = [earlier.at(-2), earlier.at(-1)];
    const before = earlier.slice(0, -1);
    const after = next ? [next] : [];
    const { time, requested, rendered } = page;
    const shown = { time, rendered };
    const noticed: Version = { time, requested, rendered, written: false, shown, content };

    if (next && !surelyBefore(page, next)) {
      // It raced with the next version or came from a cache, so it could show either, and only its words can tell.
      const corrects =
        current?.shown === null && sameWords(current.content, content) && !sameWords(next.content, content);
      return corrects
        ? [...before, { ...current, shown: { time: Math.min(time, next.requested), rendered }, content }, next]
        : null;
    }
    const showsPrevious = sameText(previous?.content, content) && current?.content.text !== content.text;
    if (current && showsPrevious && sameSecond(page, current)) {
      const isCopy = requested - current.time > SKEW_MS;
      if (isCopy || (current.written && current.shown !== null)) return null;
    }
    const showsNext = next?.written === false && sameText(next.content, content);
    if (current?.shown === null) {
      if (!showsPrevious) {
        this.keepForm(post, current.time, current.content, content);
        return [...before, { ...current, shown, content }, ...(showsNext ? [] : after)];
      }
      // The page shows the text from before the write, which therefore changed only markup, or was undone unseen.
      if (similarity(current.content, content) >= ALIKE) return [...before, ...after];
      if (time - current.time < UNMARKED_CACHE_MS) return null;
    } else if (sameText(current?.content, content)) return null;
    else if (current?.written && comesBefore(page, current.shown)) {
      if (showsPrevious) return null;
      // This is the first page after the write. The one that was taken for it showed a later edit.
      const later = { ...current, ...current.shown, requested: current.shown.time, written: false };
      return [...before, { ...current, shown, content }, later, ...after];
    }
    if (showsNext) return [...earlier, noticed];
    if (next && (sameText(next.content, content) || (next.shown === null && sameWords(next.content, content))))
      return null;
    if (showsPrevious && post.reverts >= this.writer.limits.maxUnseenReverts) {
      this.writer.counters.add('unsteady_text');
      return null;
    }
    return [...earlier, noticed, ...after];
  }

  /** The page agrees with the latest text, and may know better what stands beside it. */
  private confirm(post: Post, latest: Version, page: Moment, content: Content): Post {
    const parts = ({ attachments, links, fields }: Content): number =>
      attachments.length + links.length + Object.keys(fields).length;
    // Guests are often shown fewer attachments and links than members, so only an edit takes any away.
    const better = parts(content) > parts(latest.content) || (post.retouched && !isStale(page, latest));
    if (latest.shown !== null && !better) return post;
    const version = { ...latest, shown: latest.shown ?? { time: page.time, rendered: page.rendered }, content };
    // The version before is a delta against this one's exact bytes.
    if (packContent(content).equals(packContent(latest.content))) return { ...post, latest: version, retouched: false };
    return { ...this.writer.spliceVersions(post, post.versions - 1, [version]), retouched: false };
  }

  /** Pages from just after and just before this write, in that order by two sensors' clocks, looked like a revert. */
  private withoutFalseRevert(post: Post, write: Moment, content: Content): Post {
    const { latest } = post;
    if (!latest || latest.written || post.versions < 2 || surelyBefore(latest, write) || surelyAfter(latest, write))
      return post;
    const [edited] = this.writer.reads.versions(post, post.versions - 2, post.versions - 1);
    if (!edited?.shown || surelyBefore(edited.shown, write)) return post;
    const form = this.forms.get(post.number);
    const original = edited.written
      ? form?.content
      : this.writer.reads.versions(post, Math.max(0, post.versions - 3))[0]?.content;
    const reverts =
      original !== undefined && similarity(latest.content, original) > similarity(latest.content, content);
    if (!reverts || similarity(edited.content, content) <= similarity(latest.content, content)) return post;
    return this.writer.spliceVersions(post, post.versions - 1, []);
  }

  /** The text is the latest version's in another rendering, and not the one before's. */
  private fitsLatest(post: Post, content: Content): boolean {
    const [latest, previous] = this.writer.reads.versions(post, Math.max(0, post.versions - 2)).reverse();
    if (!latest) return false;
    const score = similarity(latest.content, content);
    return previous
      ? score >= ALIKE && score > similarity(previous.content, content)
      : sameWords(latest.content, content);
  }

  /** The page that replaced this version's form is closer to `content` than to that form. */
  private hides({ number }: Post, version: Version, content: Content): boolean {
    const form = this.forms.get(number);
    return (
      form?.time === version.time && similarity(version.content, content) > similarity(version.content, form.content)
    );
  }

  /** The index of the first of the versions at the end that `follows` holds for, or null if that is too far back. */
  private placeOf(post: Post, follows: (head: VersionHead) => boolean): number | null {
    if (!post.latest || !follows(post.latest)) return post.versions;
    let place = post.versions - 1;
    while (place > 0 && follows(this.writer.reads.storedVersion(post, place - 1))) {
      place -= 1;
      if (post.versions - place <= this.writer.limits.maxLateVersions) continue;
      this.writer.counters.add('late_version_limit');
      return null;
    }
    return place;
  }

  private keepForm({ number }: Post, time: number, form: Content, shown: Content): void {
    if (form.text === shown.text) return;
    if (this.formChars > MAX_KEPT_FORM_CHARS) this.forget();
    this.forms.set(number, { time, content: form });
    this.formChars += form.text.length + 200;
  }
}

/** Where exchanges overlapped, a version's place is surer than its time, so the time gives way. */
function inOrder(versions: Version[]): Version[] {
  let time = -Infinity;
  return versions.map((version) => ({ ...version, time: (time = Math.max(time, version.time)) }));
}

/** A page that was delivered after the write began, but made before it took effect. */
function showsTextBefore(version: Version, write: Moment, content: Content, hasEarlier: boolean): boolean {
  if (version.written || version.content.text === content.text) return false;
  const raced = !surelyAfter(pageStamp(version), write);
  return (renderedBefore(version, write) || (raced && !hasEarlier)) && !sameWords(version.content, content);
}

function rendersWrite(version: Version, write: Moment, content: Content): boolean {
  return (version.shown?.time ?? Infinity) - write.time <= SOON_MS || sameWords(version.content, content);
}

/** The write sent again what the last one did, as when only the title or an attachment is changed. */
function leavesText(post: Post, latest: Version, content: Content): boolean {
  return post.sent === sentKey(content) && similarity(latest.content, content) >= ALIKE;
}

/** Not MD5, with which an author could hide an edit. */
function sentKey({ text }: Content): string {
  return hash('sha256', text, 'base64url').slice(0, 27);
}
