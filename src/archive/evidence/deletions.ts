// Whether a post or a thread is deleted, and where it is. Each function gives the same object for no change.
import type { Action } from '../../forum/observation.js';
import type { Stamp, StateChange, Stored } from '../format/records.js';
import {
  CACHE_MS,
  follows,
  isOvertaken,
  isStale,
  missedNothing,
  pageStamp,
  type Sight,
  SKEW_MS,
  writeStamp,
} from './order.js';

/** A timeline is part of its record. Past this length, its middle is forgotten. */
const MAX_TIMELINE = 500;
const PLAIN = { actor: null, reason: null, unproven: false, from: null, to: null, found: false };

type Details = Partial<Pick<StateChange, 'actor' | 'reason' | 'to' | 'found'>>;

export function bounded<Item>(items: readonly Item[]): readonly Item[] {
  return items.length > MAX_TIMELINE ? items.toSpliced(MAX_TIMELINE / 2, 1) : items;
}

function withChange<Owner extends Stored>(
  owner: Owner,
  change: Pick<StateChange, 'kind' | 'time' | 'evidence'> & Partial<StateChange>,
): Owner {
  const time = Math.max(change.time, owner.timeline.at(-1)?.time ?? 0);
  return { ...owner, timeline: bounded([...owner.timeline, { ...PLAIN, ...change, time }]) };
}

export function lastDeletionChange({ timeline }: Stored): StateChange | undefined {
  return timeline.findLast(({ kind }) => kind !== 'move');
}

function amended<Owner extends Stored>(owner: Owner, change: StateChange, more: Partial<StateChange>): Owner {
  return { ...owner, timeline: owner.timeline.map((one) => (one === change ? { ...one, ...more } : one)) };
}

/** A request deleted or restored it. `since` is the latest sign of its state, where that is not `deletedSetAt`. */
export function withDeletionByWrite<Owner extends Stored>(
  owner: Owner,
  deleted: boolean,
  action: Action,
  details: Details = {},
  since = owner.deletedSetAt,
): Owner {
  const unproven = action.unproven ?? false;
  const last = lastDeletionChange(owner);
  const said = { evidence: 'write', actor: action.actor ?? null, unproven, ...details } as const;
  if (deleted === owner.deleted) {
    // A page or an unproven request told of it first, and this is the better evidence.
    const explains =
      last && !unproven && (last.unproven || (last.evidence === 'page' && last.time >= action.requested - SKEW_MS));
    const next = explains
      ? amended(owner, last, { ...said, time: Math.min(last.time, action.time), found: false })
      : owner;
    return unproven || isOvertaken(action, since) ? next : { ...next, deletedSetAt: writeStamp(action) };
  }
  if (isOvertaken(action, since)) return owner;
  const change = { kind: deleted ? 'delete' : 'restore', time: action.time, ...said } as const;
  return { ...withChange(owner, change), deleted, deletedSetAt: writeStamp(action) };
}

/** A page shows it as deleted, or as not. */
export function withDeletionByPage<Owner extends Stored>(
  owner: Owner,
  deleted: boolean,
  page: Sight,
  details: Details = {},
): Owner {
  if (!deleted && !owner.deleted) return owner;
  const last = lastDeletionChange(owner);
  if (deleted && owner.deleted) {
    const actor = last?.actor ?? details.actor ?? null;
    if (!last || isStale(page, owner.deletedSetAt) || (!last.unproven && actor === last.actor)) return owner;
    return amended(owner, last, { unproven: false, actor });
  }
  if (!follows(page, owner.deletedSetAt)) return owner;
  if (last && !overrules(page, last)) return deleted ? owner : withLongerWait(owner);
  if (last?.unproven && missedNothing(page, last)) return withoutUnprovenDeletion(owner, pageStamp(page));
  const change = {
    kind: deleted ? 'delete' : 'restore',
    time: page.time,
    evidence: 'page',
    ...(deleted && details),
  } as const;
  return { ...withChange(owner, change), deleted, deletedSetAt: pageStamp(page) };
}

/** A guest's page may come from a cache, and so for a while may one whose reader the rules do not tell. */
function overrules(page: Sight, last: StateChange): boolean {
  if (page.audience !== undefined) return page.audience === 'member';
  return last.unproven || last.evidence === 'page' || page.time - last.time > CACHE_MS;
}

/** While guests are still shown it, its hidden text is not destroyed. */
function withLongerWait<Owner extends Stored>(owner: Owner): Owner {
  const now = Date.now();
  return owner.hiddenSince !== null && now - owner.hiddenSince > CACHE_MS ? { ...owner, hiddenSince: now } : owner;
}

/** What `stamp` marks shows that the request which seemed to delete it had failed. */
export function withoutUnprovenDeletion<Owner extends Stored>(owner: Owner, stamp: Stamp): Owner {
  const last = lastDeletionChange(owner);
  if (!owner.deleted || !last?.unproven || stamp.time < last.time) return owner;
  return {
    ...owner,
    timeline: owner.timeline.filter((change) => change !== last),
    deleted: false,
    deletedSetAt: stamp,
  };
}

/** The forum has given its id to another, so it must be gone. */
export function superseded<Owner extends Stored>(owner: Owner, isDeleted: boolean, time: number): Owner {
  if (isDeleted) return { ...owner, superseded: true };
  const change = { kind: 'delete', time, evidence: 'page', reason: 'replaced' } as const;
  return { ...withChange(owner, change), deleted: true, superseded: true };
}

/** Whether the page proves that it is now at `place`. A cache may be showing it where it was before. */
export function provesMove(owner: Stored, place: string, page: Sight): boolean {
  if (isStale(page, owner.placeSetAt)) return false;
  const left = owner.timeline.findLast(({ kind, from }) => kind === 'move' && from === place);
  return (
    !left ||
    (follows(page, owner.placeSetAt) &&
      (page.audience === 'member' || (!page.audience && page.time - left.time > CACHE_MS)))
  );
}

export function withMove<Owner extends Stored>(owner: Owner, from: string | null, to: string, page: Sight): Owner {
  const moved =
    from === null ? owner : withChange(owner, { kind: 'move', time: page.time, evidence: 'page', from, to });
  return { ...moved, placeSetAt: pageStamp(page) };
}
