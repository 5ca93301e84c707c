import type { Archive } from '../../archive/archive.js';
import { defineTable } from '../../kv/table.js';
import { writePath } from '../language/tokens.js';
import type { QueryLimits } from '../limits.js';
import { COLLECTIONS, type Collection } from '../model.js';
import { associationRules, contains, maximalFrequentPaths, type MinedPath, type Rule } from './max-min.js';
import { FIRST_EARNED_ID, INDEX_FORMAT, indexesOn, STANDING_INDEXES, type IndexSpec, type Shape } from './terms.js';

const EARNABLE_KINDS = ['value', 'number', 'words'] as const;
export type EarnableKind = (typeof EARNABLE_KINDS)[number];

/** A query wanted this kind of index on this merged path, which has no standing one. Values are never logged. */
export interface PathUse {
  readonly collection: Collection;
  readonly kind: EarnableKind;
  readonly path: readonly string[];
}

export interface Frequent extends MinedPath, PathUse {
  readonly rules: readonly Rule[];
}

interface Earned extends IndexSpec {
  /** False until every record has been passed over for it. */
  readonly ready: boolean;
}

interface State {
  readonly format: number;
  /** What is stored must all be deleted before anything is indexed. */
  readonly clearing: boolean;
  readonly earned: readonly Earned[];
  /** Ids of indexes whose pages have yet to be deleted. */
  readonly dropped: readonly number[];
  /** How far the pass for indexes that are not ready has come. */
  readonly passed: Readonly<Record<Collection, number>>;
}

const STATE = defineTable<State>('qs');
const USES = defineTable<readonly PathUse[]>('qu');
/** Only the latest uses count, so an index that nobody needs any more is dropped. */
const LOGGED_USES = 1000;
const EMPTY: State = { format: INDEX_FORMAT, clearing: false, earned: [], dropped: [], passed: { post: 0, thread: 0 } };

const nameOf = ({ collection, kind, paths }: Omit<IndexSpec, 'id'>): string => `${collection} ${kind} ${paths[0]}`;

/** Which indexes there are: the standing ones, and those that paths have earned by being queried. */
export class Catalog {
  state: State;

  /** The first format stored no state until an index was earned, so indexes without a state are of that format. */
  constructor(
    private readonly archive: Archive,
    everIndexed: boolean,
  ) {
    const stored = archive.table(STATE).get('');
    this.state = stored?.format === INDEX_FORMAT ? stored : { ...EMPTY, clearing: everIndexed };
    if (this.state !== stored) this.change({});
  }

  /** Those that have to be kept up. */
  get all(): readonly IndexSpec[] {
    return [...STANDING_INDEXES, ...this.state.earned];
  }

  get usable(): readonly IndexSpec[] {
    return [...STANDING_INDEXES, ...this.state.earned.filter(({ ready }) => ready)];
  }

  change(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.archive.table(STATE).put('', this.state);
  }

  isBuilding(collection: Collection): boolean {
    return this.state.earned.some((index) => index.collection === collection && !index.ready);
  }

  pass(collection: Collection, upTo: number, finished: boolean): void {
    const { earned, passed } = this.state;
    this.change({
      passed: { ...passed, [collection]: upTo },
      earned: earned.map((index) => (finished && index.collection === collection ? { ...index, ready: true } : index)),
    });
  }

  log(uses: readonly PathUse[]): void {
    this.archive.table(USES).put('', [...this.uses, ...uses].slice(-LOGGED_USES));
  }

  frequent({ frequentPathUses }: QueryLimits): Frequent[] {
    const found = COLLECTIONS.flatMap((collection) =>
      EARNABLE_KINDS.flatMap((kind) => {
        const log = this.uses
          .filter((use) => use.collection === collection && use.kind === kind)
          .map(({ path }) => path);
        return maximalFrequentPaths(log, frequentPathUses).map((each) => ({
          ...each,
          collection,
          kind,
          rules: associationRules(log, each),
        }));
      }),
    );
    return found.sort((a, b) => b.uses - a.uses);
  }

  /** Gives an index to each path of the archive that contains a frequent one, and drops the rest. */
  elect(
    shapes: Record<Collection, readonly Shape[]>,
    limits: QueryLimits,
  ): { added: IndexSpec[]; dropped: IndexSpec[] } {
    const wanted = new Map<string, Omit<IndexSpec, 'id'>>();
    for (const { collection, kind, path } of this.frequent(limits)) {
      for (const [type, ...labels] of shapes[collection]) {
        const standing = indexesOn(STANDING_INDEXES, collection, labels).some((index) => index.kind === kind);
        if (type === 'branch' || standing || !contains(labels, path) || wanted.size >= limits.maxEarnedIndexes)
          continue;
        const index = { collection, kind, paths: [writePath(labels)] };
        wanted.set(nameOf(index), index);
      }
    }
    const { earned, dropped: undeleted, passed } = this.state;
    const dropped = earned.filter((index) => !wanted.has(nameOf(index)));
    const taken = new Set([...undeleted, ...earned.map(({ id }) => id)]);
    let id = FIRST_EARNED_ID;
    const added = [...wanted].flatMap(([name, index]) => {
      if (earned.some((known) => nameOf(known) === name)) return [];
      while (taken.has(id)) id++;
      return { ...index, id: id++, ready: false };
    });
    if (added.length + dropped.length > 0)
      this.change({
        earned: [...earned.filter((index) => !dropped.includes(index)), ...added],
        dropped: [...undeleted, ...dropped.map((index) => index.id)],
        passed: { ...passed, ...Object.fromEntries(added.map(({ collection }) => [collection, 0])) },
      });
    return { added, dropped };
  }

  private get uses(): readonly PathUse[] {
    return this.archive.table(USES).get('') ?? [];
  }
}
