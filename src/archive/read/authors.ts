import type { Post } from '../format/records.js';
import type { Reads } from './reads.js';

/** Forums do not tell names apart by letter case. */
export function foldName(name: string): string {
  return name.normalize('NFC').trim().toLowerCase();
}

type Authored = Pick<Post, 'author' | 'authorId' | 'formerNames'>;

/** The members of one site that have or had one of some names, known also by their ids and their other names. */
export class AuthorSet {
  readonly ids = new Set<string>();
  /** Folded. */
  readonly names: Set<string>;
  private readonly given: ReadonlySet<string>;

  private constructor(names: readonly string[]) {
    this.given = new Set(names.map(foldName));
    this.names = new Set(this.given);
  }

  /** It reads every post of the archive, since a change of name shows only in the posts themselves. */
  static async find(
    reads: Reads,
    site: string,
    names: readonly string[],
    pause: () => Promise<void>,
  ): Promise<AuthorSet> {
    const set = new AuthorSet(names);
    if (names.length === 0) return set;
    const formerIds = new Set<string>();
    const namesById = new Map<string, Set<string>>();
    /** From a name to the earlier names of posts that have it and no id. */
    const renamings = new Map<string, Set<string>>();
    const link = (map: Map<string, Set<string>>, key: string, more: string[]): void =>
      void map.set(key, new Set([...(map.get(key) ?? []), ...more]));
    for await (const { site: own, author, authorId, formerNames } of reads.posts()) {
      await pause();
      if (own !== site || author === null) continue;
      const [name, former] = [foldName(author), formerNames.map(foldName)];
      if (authorId === null) {
        if (former.length > 0) link(renamings, name, former);
        continue;
      }
      if (set.given.has(name)) set.ids.add(authorId);
      else if (former.some((one) => set.given.has(one))) formerIds.add(authorId);
      if (former.length > 0 || !namesById.get(authorId)?.has(name)) link(namesById, authorId, [name, ...former]);
    }
    // A name that nobody has now means the member who had it.
    if (set.ids.size === 0) for (const id of formerIds) set.ids.add(id);
    const others = [...namesById].filter(([id]) => !set.ids.has(id));
    // A name that another member has too, such as the one that all deleted accounts get, is not theirs alone.
    const add = (name: string): void => {
      if (!others.some(([, taken]) => taken.has(name))) set.names.add(name);
    };
    for (const id of set.ids) for (const name of namesById.get(id)!) add(name);
    for (const name of set.names) for (const former of renamings.get(name) ?? []) add(former);
    return set;
  }

  wrote({ author, authorId, formerNames }: Authored): boolean {
    if (authorId !== null && this.ids.size > 0) return this.ids.has(authorId);
    return (
      (author !== null && this.names.has(foldName(author))) ||
      formerNames.some((name) => this.names.has(foldName(name)))
    );
  }
}
