import { ThreadtapError } from '../core/errors.js';
import { DAY } from '../core/time.js';
import type { ForumClient } from './client.js';
import { shapeOf, type Form } from './form.js';
import { sampleIds, SamplerBlocked } from './ids.js';
import type { RunJournal } from './journal.js';
import { seeded } from './numbers.js';
import type { Drawn, FormShape, SearchForm } from './search.js';
import { sampleStrata } from './strata.js';
import { sampleWalk, type WalkSettings } from './walk.js';

/** All that steers the choice of queries. */
export type RunSettings = { readonly budget: number; readonly seed: number } & (
  | { readonly method: 'ids'; readonly rules: string }
  | { readonly method: 'strata' | 'walk'; readonly form: Form; readonly walk: WalkSettings }
);

const NO_FORM: FormShape = { attributes: [], reportsTotals: false, paged: false };

function whyNoPosts(settings: RunSettings, { attributes }: FormShape): string {
  if (settings.method === 'ids')
    return `no post was shown to a guest: check --url, and that the forum runs ${settings.rules}`;
  const hint = attributes.some((each) => each.kind === 'keyword' && each.required)
    ? 'list common words as start in the form file'
    : 'if it needs a keyword, say so in the form file';
  return `the forum's search finds no posts: ${hint}`;
}

/** Samples a forum. Answers come from the journal while it has them, and then from the forum into the journal. */
export async function runSampling(
  settings: RunSettings,
  { client, journal, knownId }: { client: ForumClient; journal: RunJournal; knownId: number },
  onAnswer: (queries: number) => void,
): Promise<{ drawn: Drawn; queries: number }> {
  let queries = 0;
  const search: SearchForm = {
    shape: settings.method === 'ids' ? NO_FORM : shapeOf(settings.form, Math.floor(journal.began / DAY)),
    get left() {
      return settings.budget - queries;
    },
    async ask(query) {
      queries += 1;
      const recalled = journal.recall(query);
      if (recalled) return recalled;
      const answer = await client.ask(query);
      journal.add(query, answer);
      onAnswer(queries);
      return answer;
    },
  };
  const random = seeded(settings.seed);
  const sampling =
    settings.method === 'ids'
      ? sampleIds(search, random, knownId)
      : settings.method === 'strata'
        ? sampleStrata(search, random)
        : sampleWalk(search, settings.walk);
  const drawn = await sampling.catch((error: unknown) => {
    if (error instanceof SamplerBlocked) journal.remove();
    throw error;
  });
  if (drawn.weighted.length === 0) {
    journal.remove();
    throw new ThreadtapError('NOT_FOUND', whyNoPosts(settings, search.shape));
  }
  return { drawn, queries };
}
