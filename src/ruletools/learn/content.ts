import type { HTMLElement } from 'node-html-parser';
import type { ContentRule, Pick, SourceRule } from '../../rules/format.js';
import { Region } from '../../markup/region.js';
import { childElements, descendants } from '../../markup/selector.js';
import { bareEndings } from './trailers.js';
import { cover, type PickExample } from './set-cover.js';
import { wordsSent, type PageHistory, type ConfirmedWrite } from './history.js';
import { best, count, distinct, groupBy } from './lists.js';
import { rankOf, type ShownPost } from './pages.js';
import { idPicks, patternsFor, locationsOf } from './picks.js';
import { ancestors, namesOf, select, selectorsOf, within } from './tree.js';
import type { Vocabulary } from './vocabulary.js';
import { contains, share, wordsIn, wordsOf, type Words } from './words.js';

/** Authors write these, so their bare names never stand for what a forum adds. */
const AUTHORS_TAG = /^(?:a|p|b|i|u|s|em|strong|span|font|div|li|ul|ol|code|pre|blockquote|td|tr|table|h\d)$/;

const MAX_VARIANTS = 4;

/** The outermost elements that fit. */
function outermost(element: HTMLElement, fits: (element: HTMLElement) => boolean): HTMLElement[] {
  return childElements(element).flatMap((child) => (fits(child) ? [child] : outermost(child, fits)));
}

/** A few selectors that find all they can of `wanted`, and nothing that `isWrong`. */
function selectorsCovering(
  wanted: readonly HTMLElement[],
  roots: readonly HTMLElement[],
  isWrong: (element: HTMLElement) => boolean,
  vocabulary: Vocabulary,
): string[] {
  const candidates = distinct(wanted.flatMap((element) => selectorsOf(element)))
    .filter((css) => !AUTHORS_TAG.test(css) && !css.includes(':nth') && vocabulary.isPrintable(css))
    .filter((css) => !css.split(' > ').every((tag) => AUTHORS_TAG.test(tag)))
    .map((css) => ({ css, found: new Set(roots.flatMap((root) => select(root, css))) }))
    .filter(({ found }) => ![...found].some(isWrong));
  const chosen: string[] = [];
  for (let left = wanted; ;) {
    const open = left;
    const next = best(candidates, ({ found }) => count(open, (element) => found.has(element)), 0);
    if (!next) return chosen;
    chosen.push(next.css);
    left = left.filter((element) => !next.found.has(element));
  }
}

const rootOf = (element: HTMLElement): HTMLElement => (ancestors(element).at(-1) ?? element).parentNode!;

export interface Quoting {
  readonly write: ConfirmedWrite;
  readonly element: HTMLElement;
  readonly quoted: string;
}

/** The elements of new replies that hold an earlier post's words, and none of the reply's own. */
export function findQuotes(writes: readonly ConfirmedWrite[], history: PageHistory): Quoting[] {
  return writes.flatMap((write) => {
    const { shown, submission, does, thread } = write;
    if (does === 'new-thread' || shown.words.length < submission.own.length + 2) return [];
    const earlier = history.shownPosts.filter(
      ({ post, page }) => page.thread === thread && rankOf(post) < rankOf(shown.post) && page.at <= shown.page.at,
    );
    const isQuote = (element: HTMLElement): boolean =>
      wordsIn(element).length > 1 &&
      !contains(wordsIn(element), submission.own) &&
      share(wordsIn(element), submission.own) < 0.5;
    const wasSent = (element: HTMLElement): boolean =>
      [element, ...descendants(element)].some(
        (one) =>
          one.rawTagName === 'blockquote' ||
          (wordsIn(one).length > 1 && contains(wordsSent(write.recorded), wordsIn(one))),
      ) || share(wordsIn(element), wordsSent(write.recorded)) > 0.5;
    const found = outermost(shown.content!, isQuote)
      .filter(wasSent)
      .flatMap((element) => {
        const fit = ({ words }: ShownPost): number =>
          share(words, wordsIn(element)) > 0.6 || share(wordsIn(element), words) > 0.6
            ? share(words, wordsIn(element)) + share(wordsIn(element), words)
            : 0;
        const source = best(earlier, fit, 0);
        return source ? [{ write, element, quoted: source.post }] : [];
      });
    return found.slice(0, 1);
  });
}

/** Elements inside a post's text that the forum put there: a quote's header, an edit notice, a signature. */
function addedElements(firstShown: readonly ConfirmedWrite[], history: PageHistory, vocabulary: Vocabulary): string[] {
  // Moderators and guests may be shown other things beside the same text.
  const writes = firstShown.flatMap((write) => {
    const later = history
      .shownAfter(write.post, write.recorded.at)
      .filter(({ words }) => contains(words, write.submission.own));
    const until =
      firstShown.find(({ post, recorded }) => post === write.post && recorded.at > write.recorded.at)?.recorded.at ??
      Infinity;
    const variants = distinct(
      later.filter(({ page }) => page.at < until),
      ({ words }) => words.join(' '),
    );
    return variants.slice(0, MAX_VARIANTS).map((shown) => ({ ...write, shown }));
  });
  const typedIn = new Map<HTMLElement, Words>();
  for (const { shown, recorded, submission } of writes) {
    const addresses = submission.field.value.match(/https?:\/\/\S+/g) ?? [];
    typedIn.set(shown.content!, [...wordsSent(recorded), ...addresses.flatMap(wordsOf)]);
  }
  const typedShare = (element: HTMLElement): number => share(wordsIn(element), typedIn.get(rootOf(element)) ?? []);
  const isTyped = (element: HTMLElement): boolean => {
    const write = writes.find(({ shown }) => shown.content === rootOf(element));
    const words = wordsIn(element);
    return (
      write !== undefined &&
      words.length > 0 &&
      (share(words, write.submission.words) > 0.7 || contains(words, write.submission.own))
    );
  };
  const holdsTyped = (element: HTMLElement): boolean =>
    isTyped(element) ||
    [...descendants(element)].some((inner) => wordsIn(inner).length > 2 && isTyped(inner)) ||
    element.childNodes.some(
      (node) => wordsIn(node).length > 2 && contains(typedIn.get(rootOf(element)) ?? [], wordsIn(node)),
    );
  const isAdded = (element: HTMLElement): boolean =>
    wordsIn(element).length > 0 &&
    typedShare(element) < 0.6 &&
    !holdsTyped(element) &&
    element.rawTagName !== 'blockquote' &&
    !element.querySelector('blockquote');
  const written = [...typedIn.keys()];
  // A signature also shows by closing several posts whose forms were not captured.
  const older = distinct(
    history.shownPosts.filter(({ content, post }) => content && !writes.some((write) => write.post === post)),
    ({ post }) => post,
  );
  const endings = older
    .flatMap(({ content }) => childElements(content!).slice(-1))
    .filter(
      (last) =>
        namesOf(last).length > 0 && wordsIn(last).length > 0 && wordsIn(last).length < wordsIn(last.parentNode!).length,
    );
  const repeated = [...groupBy(endings, (last) => wordsIn(last).join(' ')).values()]
    .filter(({ length }) => length > 1)
    .flat();
  const added = [...written.flatMap((root) => outermost(root, isAdded)), ...repeated];
  const roots = [...written, ...repeated.map(rootOf)];
  return selectorsCovering(
    added,
    roots,
    (element) => wordsIn(element).length > 0 && !added.some((outer) => within(element, outer)) && holdsTyped(element),
    vocabulary,
  );
}

/** Pictures that stand for what the author typed, as smileys and emoji do. */
function typedPictures(writes: readonly ConfirmedWrite[], vocabulary: Vocabulary): string[] {
  const pictures = writes.flatMap(({ shown, submission }) =>
    select(shown.content!, 'img[alt]').map((element) => {
      const alt = element.getAttribute('alt')!;
      return {
        element,
        isTyped:
          alt !== '' &&
          !/\w{3}\.\w{3}/.test(alt) &&
          (submission.field.value.includes(alt) || /\p{Extended_Pictographic}/u.test(alt)),
      };
    }),
  );
  const typed = pictures.filter(({ isTyped }) => isTyped).map(({ element }) => element);
  return selectorsCovering(
    typed,
    distinct(
      pictures.map(({ element }) => rootOf(element)),
      (root) => root,
    ),
    (element) => !typed.includes(element) && element.getAttribute('alt') !== '',
    vocabulary,
  );
}

export function learnContent(
  writes: readonly ConfirmedWrite[],
  quotes: readonly Quoting[],
  history: PageHistory,
  vocabulary: Vocabulary,
): ContentRule {
  const regions = quotes.map(({ element, quoted }): PickExample => [
    { item: Region.element(element.outerHTML) },
    quoted,
  ]);
  const candidates = regions
    .flatMap(([{ item }, quoted]) => idPicks(locationsOf(item!), quoted!))
    .filter(vocabulary.isPrintable);
  const wrapped = quotes.map(({ element }) => element).filter(({ rawTagName }) => rawTagName !== 'blockquote');
  const isOwn = (element: HTMLElement): boolean =>
    writes.some(
      ({ shown, submission }) => shown.content === rootOf(element) && contains(wordsIn(element), submission.own),
    );
  const wrappers = selectorsCovering(
    wrapped,
    writes.map(({ shown }) => shown.content!),
    isOwn,
    vocabulary,
  );
  return {
    drop: addedElements(writes, history, vocabulary),
    remove: bareEndings(writes, history, vocabulary),
    alt: typedPictures(writes, vocabulary),
    quote: wrappers.length > 0 ? [...wrappers, 'blockquote'] : [],
    quotePost: cover(regions, candidates),
  };
}

export function learnSource(
  writes: readonly ConfirmedWrite[],
  quotes: readonly Quoting[],
  vocabulary: Vocabulary,
): SourceRule {
  const texts = writes.map(({ submission }) => submission.field.value);
  const uses = (pattern: RegExp): number => count(texts, (text) => pattern.test(text));
  const votes = [
    ['bbcode', uses(/\[\/[a-z]+\]/i) + 0.5],
    ['html', uses(/<\/(?:p|div|b|strong|em|a|blockquote)>/i)],
    ['markdown', uses(/^> |\*\*\S|\]\(http|```/m)],
  ] as const;
  const [markup] = best(votes, ([, seen]) => seen)!;
  const heads = quotes.flatMap(({ write, quoted }): PickExample[] => {
    const head = /\[quote\b[^\]]*\]/i.exec(write.submission.field.value)?.[0];
    return head ? [[{ item: head }, quoted]] : [];
  });
  const isLabelled = ({ match }: Pick): boolean => match?.startsWith('\\b') === true;
  const candidates = heads
    .flatMap(([{ item }, quoted]) => patternsFor(item as string, quoted!))
    .filter((pick) => isLabelled(pick) && vocabulary.isPrintable(pick));
  const anyQuotes = ({ match }: Pick): Pick => ({ match: match!.replace(/["']\(/, `["']?(`) });
  return { markup, quotePost: markup === 'bbcode' ? cover(heads, candidates.map(anyQuotes)) : [] };
}
