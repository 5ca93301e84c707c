import { ThreadtapError } from '../core/errors.js';
import type { FormClient } from './client.js';
import { DAY_MS, shapeOf, type Form } from './form.js';
import type { Journal } from './journal.js';
import { seeded } from './numbers.js';
import type { Method } from './report.js';
import type { Drawn, Search } from './search.js';
import { sampleStrata } from './strata.js';
import { sampleWalk, type WalkSettings } from './walk.js';

/** All that steers the choice of queries. */
export interface RunSettings {
  readonly form: Form;
  readonly method: Method;
  readonly budget: number;
  readonly seed: number;
  readonly walk: WalkSettings;
}

/** Samples a forum. Answers come from the journal while it has them, and then from the forum into the journal. */
export async function runSampling(
  { form, method, budget, seed, walk }: RunSettings,
  client: FormClient,
  journal: Journal,
  onAnswer: (queries: number) => void,
): Promise<{ drawn: Drawn; queries: number }> {
  let queries = 0;
  const search: Search = {
    shape: shapeOf(form, Math.floor(journal.began / DAY_MS)),
    get left() {
      return budget - queries;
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
  const drawn = await (method === 'strata' ? sampleStrata(search, seeded(seed)) : sampleWalk(search, walk));
  if (drawn.fetched === 0) {
    journal.remove();
    const hint = search.shape.attributes.some((each) => each.kind === 'keyword' && each.required)
      ? 'list common words as start in the form file'
      : 'if it needs a keyword, say so in the form file';
    throw new ThreadtapError('NOT_FOUND', `the forum's search finds no posts: ${hint}`);
  }
  return { drawn, queries };
}
