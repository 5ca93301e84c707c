// On some engines a private message is a thread like any other, and a write's answer does not say which it is.
import { LRUCache } from 'lru-cache';
import type { Observation } from '../forum/observation.js';

/** For held writes, and the same again for held pages, so that pages never push a write out. */
const MAX_HELD_BYTES = 8 * 2 ** 20;
const MAX_KNOWN_BYTES = 8 * 2 ** 20;
const ENTRY_BYTES = 100;

interface Held {
  readonly number: number;
  readonly observation: Observation;
}

interface HeldList {
  readonly held: Held[];
  readonly bytes: number;
}

export interface PrivateThreadOptions {
  /** Whether the archive holds the thread or the post, which it would not unless that is public. */
  isStored(site: string, thread: string | null, post: string | null): boolean;
  /** Observations that were held and are dropped, since no page showed in time whether their thread is public. */
  gaveUp(count: number): void;
}

const threadKey = (site: string, id: string): string => `t ${site} ${id}`;
const postKey = (site: string, id: string): string => `p ${site} ${id}`;

function idsOf(observation: Observation): { thread: string | null; post: string | null } {
  return {
    thread: 'thread' in observation ? observation.thread : null,
    post: 'post' in observation ? observation.post : null,
  };
}

/** Holds back what may belong to a private thread until the thread is known to be public, and drops it if it is not. */
export class PrivateThreadFilter {
  /** Whether a thread is public; and for a post, its thread's key. */
  private readonly known = new LRUCache<string, boolean | string>({
    maxSize: MAX_KNOWN_BYTES,
    sizeCalculation: (_, key) => ENTRY_BYTES + key.length,
  });
  private readonly views = this.heldCache();
  private readonly actions = this.heldCache();
  private count = 0;

  constructor(private readonly options: PrivateThreadOptions) {}

  /** Adds to `output` what may now be kept: the observation, after any that waited for it. */
  pass(observation: Observation, output: Observation[]): void {
    const { site } = observation;
    if (observation.kind === 'conceal') return this.conceal(observation, threadKey(site, observation.thread), output);
    if (observation.mayBePrivate === undefined) return void output.push(observation);

    const { thread, post } = idsOf(observation);
    const key =
      thread === null ? (post === null ? null : this.known.get(postKey(site, post))) : threadKey(site, thread);
    const isPublic = typeof key === 'string' ? this.known.get(key) : undefined;
    if (observation.mayBePrivate && isPublic === false) return;
    if (observation.mayBePrivate && !isPublic && !this.options.isStored(site, thread, post))
      return this.hold(observation, typeof key === 'string' ? key : post === null ? null : postKey(site, post));

    // A guest's page may come from a cache, and be older than what made the thread private.
    const mayBeStale = observation.kind === 'view' && observation.audience !== 'member';
    if (isPublic === false && mayBeStale) return;
    if (typeof key === 'string') this.release(observation, key, output);
    output.push(observation);
  }

  /** Gives up what is still held. */
  finish(): void {
    for (const cache of [this.views, this.actions]) {
      for (const { held } of cache.values()) this.options.gaveUp(held.length);
      cache.clear();
    }
  }

  private heldCache(): LRUCache<string, HeldList> {
    return new LRUCache<string, HeldList>({
      maxSize: MAX_HELD_BYTES,
      sizeCalculation: ({ bytes }) => Math.min(bytes, MAX_HELD_BYTES),
      dispose: ({ held }, _, reason) => {
        if (reason === 'evict') this.options.gaveUp(held.length);
      },
    });
  }

  private hold(observation: Observation, key: string | null): void {
    const cache = observation.kind === 'view' ? this.views : this.actions;
    const { held = [], bytes = 0 } = (key === null ? undefined : cache.get(key)) ?? {};
    if (key === null || bytes >= MAX_HELD_BYTES) return this.options.gaveUp(1);
    held.push({ number: this.count++, observation });
    cache.set(key, { held, bytes: bytes + JSON.stringify(observation).length });
  }

  private take(key: string): Held[] {
    return [this.views, this.actions].flatMap((cache) => {
      const list = cache.get(key);
      cache.delete(key);
      return list?.held ?? [];
    });
  }

  /** Notes a public thread with its posts, and lets go of all that waited for either. */
  private release(proof: Observation, key: string, output: Observation[]): void {
    this.known.set(key, true);
    const released = this.take(key);
    for (const observation of [proof, ...released.map((one) => one.observation)]) {
      const posts =
        observation.kind === 'view' ? observation.blocks.map(({ post }) => post) : [idsOf(observation).post];
      for (const post of posts) {
        if (post === null) continue;
        this.known.set(postKey(proof.site, post), key);
        if (this.actions.size > 0) released.push(...this.take(postKey(proof.site, post)));
      }
    }
    for (const { observation } of released.sort((a, b) => a.number - b.number)) output.push(observation);
  }

  /** The archive is told once, since it may hold the thread from when that was public. */
  private conceal(observation: Observation, key: string, output: Observation[]): void {
    this.take(key);
    if (this.known.get(key) !== false) output.push(observation);
    this.known.set(key, false);
  }
}
