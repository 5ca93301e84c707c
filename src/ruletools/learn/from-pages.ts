// Rules from pages alone, as `auto` infers them for a forum of no bundled engine.
import type { Rules } from '../../rules/format.js';
import { parseRules } from '../../rules/resolve.js';
import { inferForGuest } from '../auto/pages/guest.js';
import { Trial } from '../trial.js';
import { best, distinct, plural, spread } from './lists.js';
import { printRules, tidy, type Suggestion } from './print.js';
import type { ParsedExchange } from './traffic.js';

const SAMPLE_PAGES = 60;

const NOTES = new Map([
  ['content.drop', 'Usual names of signatures and notices, and what stood in the text of every post.'],
  ['views.page.request', 'Guessed from the address of one thread. Check that it takes no profile or search page.'],
  ['views.page.guestsOnly', 'Nothing shows which threads are private, so pages of signed-in readers are left alone.'],
  ['views.page.idsPerThread', 'The posts seem to be numbered anew in each thread.'],
  ['views.permalink.request', "An address with only a post's id, where the page must name the thread."],
  ['views.page.posts.each', 'The repeated part with an id, an author and a date.'],
]);

/** The rule file for rules that were inferred from pages. */
export function printInferred(rules: Rules, name: string, heading: string): string {
  const text = printRules(tidy({ ...rules, name }), heading, NOTES);
  // What is printed must load.
  parseRules(text, 'the inferred rules');
  return text;
}

/** Of the rules that single pages suggest, those that read the most posts in the whole capture. */
export function suggestFromPages(all: readonly ParsedExchange[], host: string): Suggestion | null {
  const pages = all.filter(({ isPage }) => isPage);
  const candidates = distinct(
    spread(pages, SAMPLE_PAGES).flatMap(({ context }) => inferForGuest(context, () => true) ?? []),
  );
  const results = candidates.map((rules) => {
    const trial = new Trial(rules);
    const views = pages.flatMap(({ exchange }) => trial.observe(exchange)).filter((seen) => seen.kind === 'view');
    const posts = new Set(
      views.flatMap(({ blocks }) => blocks.filter(({ content }) => content).map(({ post }) => post)),
    );
    return { rules, pages: views.length, posts: posts.size };
  });
  const winner = best(results, (one) => one.posts + one.pages, 0);
  if (!winner) return null;
  const summary = `The rules read ${plural(winner.posts, 'post')} on ${plural(winner.pages, 'page')} that guests were shown, and no writes.`;
  const gap = 'a write that a later page bears out: start a thread, reply to it twice, and reload it';
  const heading = `Rules for ${host}, inferred by "threadtap rules suggest" from pages alone.\n${summary}\n\nThe capture lacked ${gap}.`;
  return { text: printInferred(winner.rules, host, heading), summary, gaps: [gap], warnings: [] };
}
