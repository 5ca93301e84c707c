// From stored records to the rows that people see.
import { NONE } from '../format/blanks.js';
import {
  isoTime,
  type Post,
  type PostPastRow,
  READERS,
  type Rendering,
  type RenderingRow,
  type StateChange,
  type Thread,
  type TimelineRow,
  type Title,
  type TitleRow,
  type Version,
  type VersionRow,
} from '../format/records.js';

const PLAIN = { wholeThread: false, version: null, reason: null, unproven: false, from: null, to: null };

export function versionRow({ time, content, written, shown, source, editor }: Version): VersionRow {
  const evidence = written ? 'write' : 'page';
  return {
    time: isoTime(time),
    ...content,
    media: content.media ?? NONE,
    source,
    evidence,
    confirmed: shown !== null,
    editor,
  };
}

function renderingRow({ time, content, readers }: Rendering): RenderingRow {
  const { text, quotes, links, media = NONE, attachments } = content;
  const audience = readers === READERS.GUEST ? 'guest' : readers === READERS.MEMBER ? 'member' : null;
  return { time: isoTime(time), text, quotes, links, media, attachments, audience };
}

export function titleRow({ time, title, sent, actor }: Title): TitleRow {
  return { time: isoTime(time), title, evidence: sent === null ? 'page' : 'write', actor };
}

export function editRow({ time, written, editor }: Version, index: number): TimelineRow {
  return {
    kind: 'edit',
    time: isoTime(time),
    evidence: written ? 'write' : 'page',
    actor: editor,
    ...PLAIN,
    version: index,
  };
}

export function stateRow(change: StateChange, owner: Post | Thread): TimelineRow {
  const { kind, time, evidence, actor, reason, unproven, from, to } = change;
  return {
    kind,
    time: isoTime(time),
    evidence,
    actor,
    ...PLAIN,
    wholeThread: 'opener' in owner,
    reason,
    unproven,
    from,
    to,
  };
}

/** The change that gave the thread the title with this index, which is above 0. */
export function renamingRow({ titles }: Thread, index: number): TimelineRow {
  const { time, title, evidence, actor } = titleRow(titles[index]!);
  return {
    kind: 'title',
    time,
    evidence,
    actor,
    ...PLAIN,
    wholeThread: true,
    from: titles[index - 1]!.title,
    to: title,
  };
}

export function deletionRow(owner: Post | Thread): TimelineRow | null {
  const change = owner.deleted ? owner.timeline.findLast(({ kind }) => kind === 'delete') : undefined;
  return change ? stateRow(change, owner) : null;
}

export const byTime = (a: { time: string }, b: { time: string }): number => Date.parse(a.time) - Date.parse(b.time);

export function threadTimeline(thread: Thread): TimelineRow[] {
  const renamings = thread.titles.slice(1).map((_, at) => renamingRow(thread, at + 1));
  return [...thread.timeline.map((change) => stateRow(change, thread)), ...renamings].sort(byTime);
}

/** What happened to the post itself. */
export function postTimeline(post: Post, versions: Iterable<Version>): TimelineRow[] {
  const rows = [];
  let index = 0;
  for (const version of versions) {
    // The first version is an edit too, if the post is older than the sensor's sight of it.
    if (index > 0 || (version.written && !post.created)) rows.push(editRow(version, index));
    index += 1;
  }
  return [...rows, ...post.timeline.map((change) => stateRow(change, post))].sort(byTime);
}

export function pastRow(post: Post, thread: Thread | undefined, versions: Iterable<Version>): PostPastRow {
  const entered = post.timeline.findLast(({ kind }) => kind === 'move')?.time ?? (post.created ? post.seen : 0);
  const shared = thread ? threadTimeline(thread).filter(({ time }) => Date.parse(time) >= Math.floor(entered)) : [];
  const sent = post.opening?.title ?? null;
  const waiting = sent === null ? [] : [{ time: post.seen, title: sent, sent, actor: null, readers: 0 }];
  return {
    titles: (thread?.opener === post.number ? thread.titles : waiting).map(titleRow),
    renderings: post.renderings.map(renderingRow),
    timeline: [...postTimeline(post, versions), ...shared].sort(byTime),
  };
}
