import { squeeze, type TrueEvent, type TruePost, type Truth } from './truth.js';

type Event = { readonly [Key in keyof TrueEvent]: TrueEvent[Key] | null };
type Exported = Omit<TruePost, 'versions'> & { readonly versions: readonly { readonly text: string }[] };

export interface Score {
  readonly missed: TrueEvent[];
  readonly invented: Event[];
  /** Missing, or with any field or version wrong. */
  readonly wrongPosts: TruePost[];
  readonly extraPosts: number;
  readonly leaks: string[];
}

const parseLines = <T>(text: string): T[] =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as T);

/** Holds what `replay --json` and `export` printed against the truth. An event may leave an id out. */
export function score(truth: Truth, replayed: string, exported: string): Score {
  const invented = parseLines<Event>(replayed);
  const missed = truth.events.filter(({ behavior, thread, post }) => {
    const at = invented.findIndex(
      (event) => event.behavior === behavior && (event.thread ?? thread) === thread && (event.post ?? post) === post,
    );
    return at < 0 || invented.splice(at, 1).length === 0;
  });
  const stored = parseLines<Exported>(exported);
  const isStored = (want: TruePost): boolean =>
    stored.some(
      (got) =>
        (['post', 'thread', 'parent', 'author', 'title', 'deleted'] as const).every((key) => got[key] === want[key]) &&
        got.versions.map(({ text }) => squeeze(text)).join('\n') === want.versions.join('\n'),
    );
  const kept = squeeze(
    [replayed, exported, ...stored.flatMap(({ versions }) => versions.map(({ text }) => text))].join(' '),
  );
  return {
    missed,
    invented,
    wrongPosts: truth.posts.filter((post) => !isStored(post)),
    extraPosts: stored.filter(({ post }) => !truth.posts.some((known) => known.post === post)).length,
    leaks: [...truth.secrets].filter((secret) => kept.includes(squeeze(secret))),
  };
}
