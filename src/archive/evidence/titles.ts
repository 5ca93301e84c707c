// The history of a thread's title. Each function gives the same object for no change.
import type { Stamp, Thread, Title } from '../format/records.js';
import { READERS } from '../format/records.js';
import { bounded } from './deletions.js';
import {
  endedBefore,
  follows,
  isPrompt,
  isStale,
  missedNothing,
  pageStamp,
  type Sight,
  surelyBefore,
  writeStamp,
} from './order.js';
import { normalised } from './similarity.js';

function withTitles(thread: Thread, titles: readonly Title[], titleSetAt = thread.titleSetAt): Thread {
  return { ...thread, titles: bounded(titles), title: titles.at(-1)?.title ?? null, titleSetAt };
}

function inserted(thread: Thread, title: Title): Thread {
  const at = thread.titles.findIndex(({ time }) => time > title.time);
  return at < 0 ? thread : withTitles(thread, thread.titles.toSpliced(at, 0, title));
}

/** One is the other with a prefix, or cut short, as forums show titles. */
function isVariant(a: string, b: string): boolean {
  const [first, second] = [normalised(a), normalised(b)];
  return first.includes(second) || second.includes(first);
}

export function shownTitle(title: string, page: Sight): Title {
  return { time: page.time, title, sent: null, actor: null, readers: page.reader };
}

export function withShownTitle(thread: Thread, title: string, page: Sight): Thread {
  const { titles } = thread;
  const last = titles.at(-1);
  if (!last) return withTitles(thread, [shownTitle(title, page)], pageStamp(page));
  const confirm = (): Thread =>
    withTitles(thread, titles.with(-1, { ...last, title, readers: last.readers | page.reader }));
  if (title === last.title) return last.readers & page.reader ? thread : confirm();
  const uses = titles.filter((known) => known.title === title || (known !== last && known.sent === title)).length;
  if (isStale(page, thread.titleSetAt)) {
    const isOlder =
      uses === 0 &&
      surelyBefore(page, { ...thread.titleSetAt!, requested: last.time }) &&
      !isVariant(title, last.title);
    return isOlder && (titles[0]!.sent === null || page.time > titles[0]!.time)
      ? inserted(thread, shownTitle(title, page))
      : thread;
  }
  const isMember = page.audience === 'member';
  if (last.readers === 0) {
    if (uses > 0) {
      const contradicts =
        isMember && follows(page, thread.titleSetAt) && missedNothing(page, last) && titles.at(-2)?.title === title;
      const isUnchanged =
        page.audience !== 'guest' &&
        titles.at(-2)?.title === title &&
        titles.at(-2)!.sent === null &&
        isVariant(title, last.title);
      return contradicts || isUnchanged ? withTitles(thread, titles.slice(0, -1)) : thread;
    }
    if (isVariant(title, last.title) || (isPrompt(page, last) && (isMember || titles.length === 1))) return confirm();
    if (!isMember && titles.length > 1) return thread;
  } else if (!(last.readers & page.reader) && isVariant(title, last.title)) return thread;
  // Only a member's page can bring a title back, and one that keeps coming back differs by reader.
  if (uses > 1 || (uses === 1 && !(isMember && last.readers & READERS.MEMBER && follows(page, thread.titleSetAt))))
    return thread;
  return withTitles(thread, [...titles, shownTitle(title, page)], pageStamp(page));
}

/** `opens` is for the write that started the thread. */
export function withWrittenTitle(
  thread: Thread,
  title: string,
  write: Stamp,
  actor: string | null,
  opens: boolean,
): Thread {
  const { titles } = thread;
  const written = { time: write.time, title, sent: title, actor, readers: 0 };
  const at = opens ? 0 : titles.findIndex(({ time }) => time >= write.time);
  const next = titles[at];
  // A page may have shown it before the write was applied.
  if (next?.sent === null && isVariant(title, next.title) && (opens || at > 0))
    return withTitles(thread, titles.with(at, { ...next, time: Math.min(next.time, write.time), sent: title, actor }));
  const current = opens ? titles[0] : titles.at(at < 0 ? -1 : Math.max(0, at - 1));
  if (current?.title === title || current?.sent === title) return thread;
  if (opens && next) return withTitles(thread, [{ ...written, time: Math.min(write.time, next.time) }, ...titles]);
  if (thread.titleSetAt && endedBefore(write, thread.titleSetAt)) return inserted(thread, written);
  return withTitles(
    thread,
    [...titles, { ...written, time: Math.max(write.time, titles.at(-1)?.time ?? 0) }],
    writeStamp(write),
  );
}
