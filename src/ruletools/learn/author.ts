import type { Pick } from '../../rules/format.js';
import type { PickExample } from './set-cover.js';
import { best, count, distinct, spread } from './lists.js';
import { MAX_SHOWN_POSTS, locationsAround, type ShownPost } from './pages.js';
import { isText, numbersIn, readText } from './picks.js';
import { ancestors } from './tree.js';
import type { Vocabulary } from './vocabulary.js';
import { share, wordsOf } from './words.js';

const SAMPLE_POSTS = 6;
const MAX_NAME_CHARS = 50;
/** A programmer's names for an author. They only break ties. */
const NAMING = /author|user|poster|member|name|nick|handle/i;

/**
 * The author is the short text that every post has and keeps, that differs between posts but also recurs, and that
 * links to something other than the post. A name that someone logged in with settles it.
 */
export function authorPicks(shownPosts: readonly ShownPost[], vocabulary: Vocabulary, fallbacks = 1): Pick[] {
  const shown = spread(
    shownPosts.filter(({ content }) => content),
    MAX_SHOWN_POSTS,
  );
  const typed = vocabulary.loginNames;
  const isName = (text: string): boolean =>
    text.length <= MAX_NAME_CHARS && /\p{L}/u.test(text) && !/\d[:/.-]\d|[:：]/.test(text);
  const candidates = spread(
    distinct(shown, ({ post }) => post),
    SAMPLE_POSTS,
  ).flatMap((one) =>
    locationsAround(one)
      .filter((location) => isText(location) && isName(location.value))
      .flatMap((location) => {
        const { element } = location;
        const link =
          element &&
          ([element, ...ancestors(element)].find(({ rawTagName }) => rawTagName === 'a') ?? element.querySelector('a'));
        const href = link?.getAttribute('href') ?? '';
        const linksAway =
          /^[^#]/.test(href) &&
          !href.startsWith('javascript') &&
          !numbersIn(href).some((id) => Number(id) > 9 && [one.post, one.page.thread].includes(id));
        return location.picks().map((pick) => ({ pick, linksAway }));
      }),
  );
  const picks = distinct(candidates, ({ pick }) => JSON.stringify(pick)).filter(({ pick }) =>
    vocabulary.isPrintable(pick),
  );
  const titles = new Set(shown.flatMap(({ page }) => (page.layout.each.css ? (readText('title', page) ?? []) : [])));
  const titleWords = [...titles].flatMap(wordsOf);
  const winner = best(
    picks,
    ({ pick, linksAway }) => {
      const read = shown.flatMap((one) =>
        [{ post: one.post, name: readText(pick, one) ?? '' }].filter(({ name }) => isName(name)),
      );
      const names = distinct(read.map(({ name }) => name));
      const posts = new Set(read.map(({ post }) => post)).size;
      const steadiness = posts / (distinct(read).length || 1);
      const loggedIn = count(names, (name) => typed.has(name.toLowerCase()));
      const subjects =
        count(names, (name) => !typed.has(name.toLowerCase()) && share(wordsOf(name), titleWords) > 0.6) /
        (names.length || 1);
      const variety = Math.min(names.length - 1, 3) / 2 - (names.length === posts && posts > 5 ? 1 : 0);
      // A path such as `user.type` leads to a constant.
      const key = pick.json?.split('.').at(-1);
      const hint = NAMING.test(pick.css ?? key ?? '') ? 0.5 : /type$|kind$/i.test(key ?? '') ? -1 : 0;
      const brevity = -names.join('').length / (names.length || 1) / 100;
      return (
        (read.length / shown.length) *
        steadiness ** 2 *
        (1 + variety + Math.min(loggedIn, 3) * 2 + Number(linksAway) + hint + brevity - 3 * subjects)
      );
    },
    1.4,
  );
  if (!winner) return [];
  const cases = shown.flatMap((one): PickExample[] =>
    [readText(winner.pick, one)].flatMap((name) => (name ? [[one, name]] : [])),
  );
  for (const [, name] of cases) vocabulary.hide(name!);
  // A guest's name has no link, so the element around the link serves more posts.
  const agreeing = picks
    .map(({ pick }) => pick)
    .filter((pick) => vocabulary.isPrintable(pick) && cases.every(([one, name]) => readText(pick, one) === name));
  const isLink = ({ css = '' }: Pick): boolean => /(?:^| )a\b[^ ]*$/.test(css);
  const first = best(agreeing, (pick) => count(shown, (one) => readText(pick, one)) + (pick === winner.pick ? 0.5 : 0));
  const around = first && isLink(first) ? agreeing.find((pick) => !isLink(pick)) : undefined;
  const chosen = [first, around].filter((pick) => pick !== undefined);
  // Comments may be built unlike replies.
  const rest = shown.filter((one) => readText(chosen, one) === undefined);
  return [
    ...chosen,
    ...(fallbacks > 0 && distinct(rest, ({ post }) => post).length > 1
      ? authorPicks(rest, vocabulary, fallbacks - 1)
      : []),
  ];
}
