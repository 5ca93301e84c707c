/** The built-in alerts on edits: links in old posts, emptied posts, and posts rewritten after they were answered. */
import { messageOf } from '../../core/errors.js';
import { DAY, endOfMinute, floorTo, HOUR, MINUTE } from '../../core/time.js';
import { lettersOf } from '../../core/words.js';
import type { Post } from '../../archive/format/records.js';
import type { Content } from '../../forum/observation.js';
import { numberAt, numberKey } from '../../kv/table.js';
import { countedTime } from '../clock.js';
import { ownText } from '../words/text.js';
import { ageAt, changedLinks, isFamiliar } from './link-edits.js';
import type { AlertOwner } from './owner.js';

/** An emptied post keeps no more than this share of its letters, or is a stub of this many such as "deleted". */
const [KEPT_SHARE, STUB_LETTERS] = [0.1, 15];
/** Emptied posts of one member belong together while they are no further apart than this. */
const BLANKING_SPAN = DAY;
const MAX_RECENT_BLANKED = 200;
const MAX_BLANKED_POSTS = 5000;
/** A post that is rewritten again and again alerts once in this time. */
const REWRITE_PAUSE = DAY;

function isEmptied(before: Content, after: Content): boolean {
  const [old, now] = [lettersOf(ownText(before)), lettersOf(ownText(after))];
  return now.length < old.length / 2 && now.length <= Math.max(STUB_LETTERS, KEPT_SHARE * old.length);
}

export class EditAlerts {
  private checking: Promise<void> | null = null;
  private isDue = false;

  constructor(private readonly owner: AlertOwner) {}

  /** The post's latest version is an edit's. It may be checked again when a page shows it, and alerts once. */
  check(post: Post): void {
    const { reads, tables, alerts, settings } = this.owner;
    const version = post.versions - 1;
    const [before, after] = reads.versions(post, version - 1);
    if (!before || !after) return;
    const time = countedTime(after.time);
    const { off, oldPostHours } = settings.alerts;

    const isKnown = alerts.ofPost(post.number).some(([, alert]) => alert.kind === 'link' && alert.version === version);
    if (!off.includes('link') && !isKnown && ageAt(post, time) >= oldPostHours * HOUR) {
      const { added, removed } = changedLinks(reads, post, version);
      if (added.some((href) => removed.length > 0 || !isFamiliar(tables, reads, post, href)))
        this.owner.raise({ kind: 'link', time, host: post.site, thread: post.thread, post: post.number, version });
    }
    if (after.content.text.startsWith(before.content.text)) return;
    // One alert for all of a member's emptied posts is enough.
    if (!off.includes('blanking') && this.checkBlanking(post, time, before.content, after.content)) return;
    if (off.includes('rewrite')) return;
    tables.uncheckedEdits.put(numberKey(post.number) + numberKey(version), true);
    this.resume();
  }

  /** Starts on the edits that wait for a search of their thread, an earlier run's too. */
  resume(): void {
    this.isDue = true;
    this.checking ??= this.checkRewrites();
  }

  /** Resolves once no edit waits. */
  async idle(): Promise<void> {
    await this.checking;
  }

  /** Tells whether the post is now part of an alert. */
  private checkBlanking(post: Post, time: number, before: Content, after: Content): boolean {
    const { reads, tables, alerts, settings } = this.owner;
    if (post.author === null) return false;
    const recent = (tables.blanked.get(post.site) ?? []).filter(([at]) => Math.abs(time - at) <= BLANKING_SPAN);
    if (recent.some(([, number]) => number === post.number)) return this.blankingOf(post.number) !== undefined;
    const isShortened = isEmptied(before, after);
    // A tool that wipes an account's posts leaves the same notice in each, however long.
    if (!isShortened && !isReplaced(before, after)) return false;
    const own = recent.filter(([, number]) => {
      const other = reads.post(number);
      if (other?.author !== post.author || !other.latest) return false;
      const [earlier] = reads.versions(other, other.versions - 2);
      const isSame = other.latest.content.text === after.text;
      return isSame || (isShortened && earlier !== undefined && isEmptied(earlier.content, other.latest.content));
    });
    recent.push([time, post.number]);
    tables.blanked.put(post.site, recent.slice(-MAX_RECENT_BLANKED));

    const open = own.map(([, number]) => this.blankingOf(number)).find((id) => id !== undefined);
    const alert = open === undefined ? undefined : alerts.stored(open);
    if (open !== undefined && alert?.kind === 'blanking') {
      const posts = [...new Set([...alert.posts, post.number])].slice(0, MAX_BLANKED_POSTS);
      alerts.put(open, { ...alert, posts, to: Math.max(alert.to, endOfMinute(time)) });
      return true;
    }
    if (own.length + 1 < settings.alerts.blankedPosts) return false;
    const posts = [...own.map(([, number]) => number), post.number];
    const from = floorTo(Math.min(time, ...own.map(([at]) => at)), MINUTE);
    const { thread } = reads.post(posts[0]!)!;
    this.owner.raise({ kind: 'blanking', time, host: post.site, thread, posts, from, to: endOfMinute(time) });
    return true;
  }

  private blankingOf(post: number): string | undefined {
    return this.owner.alerts.ofPost(post).findLast(([, { kind }]) => kind === 'blanking')?.[0];
  }

  private async checkRewrites(): Promise<void> {
    const { uncheckedEdits } = this.owner.tables;
    // The hook that called must return first, or it would not find `checking` set.
    await Promise.resolve();
    try {
      while (this.isDue) {
        this.isDue = false;
        for await (const [key] of uncheckedEdits.range()) {
          const number = numberAt(key);
          await this.checkRewrite(number, numberAt(key, numberKey(number).length)).finally(() =>
            uncheckedEdits.delete(key),
          );
        }
      }
    } catch (error) {
      this.owner.log.error({ cause: messageOf(error) }, 'could not check an edit for answers to its post');
    }
    this.checking = null;
  }

  private async checkRewrite(number: number, version: number): Promise<void> {
    const { reads, alerts, limits } = this.owner;
    const { answersUndercut } = await import('./rewrites.js');
    const edited = reads.post(number);
    const answers = edited ? await answersUndercut(reads, edited, version, limits.maxTreePosts) : 0;
    // The post may have been erased meanwhile.
    const post = answers > 0 ? reads.post(number) : undefined;
    const [made] = post ? reads.versions(post, version, version + 1) : [];
    if (!post || !made) return;
    const time = countedTime(made.time);
    if (alerts.ofPost(number).some(([, { kind, time: at }]) => kind === 'rewrite' && time - at < REWRITE_PAUSE)) return;
    this.owner.raise({
      kind: 'rewrite',
      time,
      host: post.site,
      thread: post.thread,
      post: number,
      version,
      answers,
    });
  }
}

/** Neither the start nor the end of the old text is left. */
function isReplaced(before: Content, after: Content): boolean {
  const [old, now] = [lettersOf(before.text), lettersOf(after.text)];
  return !now.includes(old.slice(0, STUB_LETTERS)) && !now.includes(old.slice(-STUB_LETTERS));
}
