import type { HTMLElement } from 'node-html-parser';
import type { Pick } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import { asRegion, type Item } from '../../rules/pick.js';
import { childElements, descendants } from '../../markup/selector.js';
import { echoesOf, isAbout, isMainText, weightOf, type Echo, type SubmittedText } from './echoes.js';
import { best, count, distinct, groupBy, spread } from './lists.js';
import { leavesOf, readAll } from './picks.js';
import { familyOf, type RouteLearner } from './routes.js';
import type { ParsedExchange } from './traffic.js';
import { ancestors, classesOf, idPrefixOf, namesOf, parse, select, selectorsOf, treeOf, within } from './tree.js';
import { contains, wordsIn } from './words.js';

/** The selectors for an opening post that is built unlike the replies. */
export interface OpeningPostLayout {
  readonly each: string;
  /** Holds on it, and on no reply. */
  readonly first: string;
  readonly text: string;
}

/** The pick for a JSON document in one of a page's scripts. */
export interface EmbeddedJson {
  readonly css: string;
  readonly inside: { readonly json: string };
}

/** Where the pages of one family keep their posts. */
export interface ListLayout {
  readonly family: string;
  readonly each: Pick;
  readonly text: Pick;
  readonly openingPost?: OpeningPostLayout;
  /** For JSON that a page carries in a script: the pick for that document. */
  readonly in?: EmbeddedJson;
  /** The distinct submitted texts that came back there. */
  readonly texts: number;
  readonly weight: number;
}

const SAMPLE_PAGES = 12;
const FORMATTING = /^(?:p|span|font|b|i|u|s|em|strong|a|li|ul|ol|code|pre)$/;

export const pageTree = ({ body }: ParsedExchange): HTMLElement => treeOf(asRegion(body));
const textsIn = (echoes: readonly Echo<unknown>[]): number =>
  new Set(echoes.map(({ submission }) => submission.own.join(' '))).size;

/** The smallest elements that hold a submission, taken with the plain paragraphs around them. */
export function elementsHolding(element: HTMLElement, submission: SubmittedText): HTMLElement[] {
  if (!contains(wordsIn(element), submission.own)) return [];
  const inner = childElements(element).flatMap((child) => elementsHolding(child, submission));
  if (inner.length > 0) return inner;
  const isPlain = (one: HTMLElement): boolean =>
    FORMATTING.test(one.rawTagName) && (one.rawTagName === 'a' || namesOf(one).length === 0);
  const holder = element.parentNode && [element, ...ancestors(element)].find((one) => !isPlain(one));
  return holder && isAbout(wordsIn(holder), submission) ? [holder] : [];
}

/** Equal for the same part of each post. */
export function kindOf(element: HTMLElement): string {
  const path = ancestors(element).map(({ rawTagName }) => rawTagName);
  // An attribute such as `itemprop` is the same in every kind of post, so the element around it tells.
  const named =
    classesOf(element).length === 0 && namesOf(element).length > 0 && !idPrefixOf(element)
      ? element.parentNode!
      : element;
  const name = idPrefixOf(named) ?? classesOf(named)[0];
  // Nested replies lie at any depth.
  return [
    name,
    element.rawTagName,
    ...(name === undefined ? path : [...path.slice(0, 2), ...new Set(path.toSorted())]),
  ].join(' ');
}

/** The largest element around a text that holds none of the others. */
export function wrapperOf(text: HTMLElement, others: readonly HTMLElement[]): HTMLElement {
  const shared = new Set(others.flatMap((other) => (other === text ? [] : ancestors(other))));
  return [text, ...ancestors(text)].findLast((one) => !shared.has(one))!;
}

interface SamplePage {
  readonly root: HTMLElement;
  readonly texts: readonly HTMLElement[];
  readonly wrappers: readonly HTMLElement[];
}

/** The selectors for the wrappers and, inside them, for the texts. */
function selectorsFor(samples: readonly SamplePage[], routes: RouteLearner): { each: Pick; text: Pick } | undefined {
  const { isPrintable } = routes.vocabulary;
  const { texts, wrappers } = samples[0]!;
  const [text, wrapper] = [texts[0]!, wrappers[0]!];
  // An inner wrapper serves as well if it holds as much.
  const nested = [...ancestors(text, wrapper), wrapper]
    .reverse()
    .filter((one) => wordsIn(one).length === wordsIn(wrapper).length);
  // The sensor ends a post where the next one starts, so a post's element may hold its replies.
  const pairs = (css: string): { found: HTMLElement; own: HTMLElement[] }[] =>
    samples.flatMap((sample) =>
      select(sample.root, css).map((found, at, all) => ({
        found,
        own: sample.texts.filter((one) => within(one, found) && one.range[0] < (all[at + 1]?.range[0] ?? Infinity)),
      })),
    );
  // The same kind of post may stand elsewhere too, as comments do under a question and under its answers.
  const isAlike = (post: HTMLElement): boolean =>
    idPrefixOf(wrapper) !== undefined &&
    idPrefixOf(post) === idPrefixOf(wrapper) &&
    classesOf(post)[0] === classesOf(wrapper)[0];
  const holdsReplies = ancestors(wrapper)
    .slice(0, 2)
    .filter((one) =>
      texts.some(
        (other) =>
          other !== text && within(other, one) && ancestors(other, one).some((inner) => kindOf(inner) === kindOf(one)),
      ),
    );
  const candidates = [
    ...holdsReplies.filter((one) => idPrefixOf(one)),
    ...nested,
    ...holdsReplies,
    ...ancestors(text, wrapper).reverse(),
  ]
    .flatMap((one) => selectorsOf(one))
    .filter(isPrintable);
  const each = best(
    candidates,
    (css) => {
      const found = pairs(css);
      const right = distinct(
        found.filter(({ own }) => own.length === 1),
        ({ own }) => own[0],
      ).length;
      return (
        right -
        count(found, (one) => one.own.length === 0 && !isAlike(one.found)) / 4 -
        (count(found, ({ own }) => own.length > 0) - right) * 2
      );
    },
    0,
  );
  if (each === undefined) return undefined;
  const posts = pairs(each).filter(({ own }) => own.length === 1);
  const inner = selectorsOf(posts[0]!.own[0]!, posts[0]!.found).filter(isPrintable);
  const css = best(inner, (one) => count(posts, ({ found, own }) => select(found, one)[0] === own[0]), 0);
  return css === undefined ? undefined : { each: { css: each }, text: { css } };
}

function ranked<Place>(
  echoes: readonly Echo<Place>[],
  routes: RouteLearner,
  kind: (place: Place) => string,
): [string, Echo<Place>[]][] {
  const families = new Map(
    distinct(echoes, ({ page }) => page).map(({ page }) => [page, familyOf(routes.ofRequest(page))]),
  );
  const groups = groupBy(echoes, ({ page, place }) => `${families.get(page)} ${kind(place)}`);
  return [...groups.values()]
    .sort((a, b) => weightOf(b) - weightOf(a))
    .map((group) => [families.get(group[0]!.page)!, group]);
}

const RUNNERS_UP = 4;

function markupLayouts(
  submissions: readonly SubmittedText[],
  pages: readonly ParsedExchange[],
  routes: RouteLearner,
): ListLayout[] {
  const echoes = echoesOf(submissions, pages, (page, submission) =>
    distinct(elementsHolding(pageTree(page), submission), (one) => one),
  );
  const found = ranked(echoes, routes, kindOf)
    .slice(0, RUNNERS_UP + 2)
    .flatMap(([family, group]) => {
      const { place } = group[0]!;
      const kind = kindOf(place);
      const samples = pages
        .filter((page) => familyOf(routes.ofRequest(page)) === family)
        .map(pageTree)
        .map((root) => ({
          root,
          texts: [...descendants(root)].filter((one) => one.rawTagName === place.rawTagName && kindOf(one) === kind),
        }))
        .filter(({ texts }) => texts.length > 1)
        .map(({ root, texts }) => ({ root, texts, wrappers: texts.map((text) => wrapperOf(text, texts)) }));
      const picks = samples.length > 0 && selectorsFor(spread(samples, SAMPLE_PAGES), routes);
      return picks ? [{ layout: { family, ...picks, texts: textsIn(group), weight: weightOf(group) }, group }] : [];
    });
  return found.map(({ layout, group }) => {
    const own = new Set(group.map(({ submission }) => submission.recorded));
    // Other forms' texts came back in another list on the same pages, as comments do under replies.
    const other = found.find(
      (one) =>
        one.layout.family === layout.family &&
        one.layout.each.css !== layout.each.css &&
        one.group.every(({ submission }) => !own.has(submission.recorded) && isMainText(submission)),
    );
    if (!other) return layout;
    const isInner = group.some(({ page, place }) =>
      select(pageTree(page), other.layout.each.css!).some((post) => within(place, post)),
    );
    return isInner ? joined(other.layout, layout) : joined(layout, other.layout);
  });
}

/** One selector for several kinds of post. A plain list would be searched kind by kind, and no post would end at the next. */
export const inPageOrder = (...kinds: string[]): string =>
  `:is(${kinds.map((css) => css.replace(/^:is\((.*)\)$/, '$1')).join(', ')})`;

/** An outer post's own text comes before those of the posts inside it. */
function joined(outer: ListLayout, inner: ListLayout): ListLayout {
  const text = { css: [...new Set([outer.text.css, inner.text.css])].join(', ') };
  return {
    ...outer,
    each: { css: inPageOrder(outer.each.css!, inner.each.css!) },
    text,
    texts: outer.texts + inner.texts,
    weight: outer.weight + inner.weight,
  };
}

interface JsonLeaf {
  readonly path: string;
  readonly value: string;
  readonly words: readonly string[];
}

/** In a list of mixed records, the condition that the ones with a text meet and no other. */
function typeFilter(records: readonly Item[], text: string): string {
  const isPost = (item: Item): boolean => readAll({ json: text }, { item }).length > 0;
  const tagsOf = (item: Item): string[] =>
    leavesOf(item instanceof Json ? item.value : null)
      .map(({ path, value }) => `${path}=${value}`)
      .filter((tag) => /^(?:\w+|\w+\.\w*(?:type|kind))=(?!true$|false$)[a-z_-]+$/i.test(tag));
  const [posts, others] = [records.filter(isPost).map(tagsOf), records.filter((item) => !isPost(item)).map(tagsOf)];
  const telling = (posts[0] ?? []).filter((tag) => posts.every((tags) => tags.includes(tag)));
  return best(telling, (tag) => count(others, (tags) => !tags.includes(tag)), 0) ?? '*';
}

function jsonLayouts(
  submissions: readonly SubmittedText[],
  pages: readonly ParsedExchange[],
  routes: RouteLearner,
): ListLayout[] {
  const leaves = new Map<ParsedExchange, JsonLeaf[]>();
  for (const page of pages) {
    const listed = leavesOf(page.body instanceof Json ? page.body.value : null).filter(({ path }) =>
      path.includes('[*].'),
    );
    leaves.set(
      page,
      listed.map((leaf) => ({ ...leaf, words: leaf.value.length < 6 ? [] : wordsIn(parse(leaf.value)) })),
    );
  }
  const echoes = echoesOf(submissions, pages, (page, submission) =>
    leaves.get(page)!.filter(({ words }) => contains(words, submission.own) && isAbout(words, submission)),
  );
  return ranked(echoes, routes, ({ path }) => path)
    .slice(0, RUNNERS_UP)
    .map(([family, group]) => {
      const [, list, text] = /^(.*)\[\*\]\.(.*)$/.exec(group[0]!.place.path)!;
      const records = group.flatMap(({ page }) => readAll({ json: `${list}[*]` }, { item: page.body }));
      const each = { json: `${list}[${typeFilter(records, text!)}]` };
      // Where a record has both, the rendered text is what readers see.
      const rendered = group.some(({ place }) => place.value.includes('</')) ? 1.2 : 1;
      return { family, each, text: { json: text }, texts: textsIn(group), weight: weightOf(group) * rendered };
    });
}

/** The places where submitted texts came back as items of a list, the likeliest first. */
export function layoutsOf(
  submissions: readonly SubmittedText[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): ListLayout[] {
  const pages = groupBy(
    all.filter(({ isPage }) => isPage),
    ({ body }) => body instanceof Json,
  );
  return [
    ...markupLayouts(submissions, pages.get(false) ?? [], routes),
    ...jsonLayouts(submissions, pages.get(true) ?? [], routes),
  ].sort((a, b) => b.weight - a.weight);
}
