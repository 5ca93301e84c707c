// Finds what is new in the timeline of a saved record, for the listeners.
import type { Change } from '../change-listener.js';
import type { Post, Thread } from '../format/records.js';
import { editRow, renamingRow, stateRow } from '../read/describe.js';

type News = Omit<Change, 'site' | 'thread' | 'post'>;

const NO_CONTENT = { before: null, after: null };

function stateChanges<Owner extends Post | Thread>(before: Owner | null, after: Owner): News[] {
  return after.timeline
    .slice(before?.timeline.length ?? 0)
    .filter(({ found }) => !found)
    .map((change) => ({ ...stateRow(change, after), time: change.time, ...NO_CONTENT }));
}

export function postNews(before: Post | null, after: Post): News[] {
  const news = stateChanges(before, after);
  const { latest } = after;
  const earlier = before?.latest ?? null;
  if (!latest || after.versions <= (before?.versions ?? 0) || (before && before.hiddenSince !== null)) return news;
  const isEdit = earlier ? latest.requested !== earlier.requested : latest.written && !after.created;
  const edit = { time: latest.time, before: earlier?.content ?? null, after: latest.content };
  return isEdit ? [{ ...editRow(latest, after.versions - 1), ...edit }, ...news] : news;
}

export function threadNews(before: Thread | null, after: Thread): News[] {
  const news = stateChanges(before, after);
  const count = before?.titles.length ?? 0;
  if (
    count > 0 &&
    after.titles.length >= count &&
    after.titles.at(-1)!.time !== before!.titles.at(-1)!.time &&
    after.title !== before!.title &&
    after.titles.length > 1
  )
    news.push({ ...renamingRow(after, after.titles.length - 1), time: after.titles.at(-1)!.time, ...NO_CONTENT });
  return news;
}
