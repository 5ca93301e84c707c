import type { HTMLElement } from 'node-html-parser';
import type { Pick } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import { asRegion, type Item } from '../../rules/pick.js';
import { childElements, descendants } from '../../markup/selector.js';
import { echoesOf, isAbout, weightOf, type Echo, type Submission } from './echoes.js';
import { best, count, distinct, groupBy, spread } from './lists.js';
import { leavesOf, readAll } from './probes.js';
import { familyOf, type Routes } from './routes.js';
import type { Recorded } from './traffic.js';
import { ancestors, classesOf, idPrefixOf, namesOf, parse, select, selectorsOf, treeOf, within } from './tree.js';
import { contains, wordsIn } from './words.js';

/** The selectors for an opening post that is built unlike the replies. */
export interface OpeningPostLayout {
  readonly each: string;
  /** Holds on it, and on no reply. */
  readonly first: string;
  readonly text: string;
}

/** Where the pages of one family keep their posts. */
export interface Layout {
  readonly family: string;
  readonly each: Pick;
  readonly text: Pick;
  readonly lead?: OpeningPostLayout;
  /** The distinct submitted texts that came back there. */
  readonly texts: number;
  readonly weight: number;
}

const SAMPLE_PAGES = 12;
const FORMATTING = /^(?:p|span|font|b|i|u|s|em|strong|a|li|ul|ol|code|pre)$/;

export const pageTree = ({ body }: Recorded): HTMLElement => treeOf(asRegion(body));
const textsIn = (echoes: readonly Echo<unknown>[]): number =>
  new Set(echoes.map(({ submission }) => submission.own.join(' '))).size;

/** The smallest elements that hold a submission, taken with the plain paragraphs around them. */
export function holders(element: HTMLElement, submission: Submission): HTMLElement[] {
  if (!contains(wordsIn(element), submission.own)) return [];
  const inner = childElements(element).flatMap((child) => holders(child, submission));
  if (inner.length > 0) return inner;
  const isPlain = (one: HTMLElement): boolean =>
    FORMATTING.test(one.rawTagName) && (one.rawTagName === 'a' || namesOf(one).length === 0);
  const holder = element.parentNode && [element, ...ancestors(element)].find((one) => !isPlain(one));
  return holder && isAbout(wordsIn(holder), submission) ? [holder] : [];
}

/** Equal for the same part of each post. */
export function kindOf(element: HTMLElement): string {
  const path = ancestors(element).map(({ rawTagName }) => rawTagName);
  return [idPrefixOf(element) ?? classesOf(element)[0], element.rawTagName, ...path].join(' ');
}

/** The largest element around a text that holds none of the others. */
export function wrapperOf(text: HTMLElement, others: readonly HTMLElement[]): HTMLElement {
  const shared = new Set(others.flatMap((other) => (other === text ? [] : ancestors(other))));
  return [text, ...ancestors(text)].findLast((one) => !shared.has(one))!;
}

interface Sample {
  readonly root: HTMLElement;
  readonly texts: readonly HTMLElement[];
  readonly wrappers: readonly HTMLElement[];
}

/** The selectors for the wrappers and, inside them, for the texts. */
function selectorsFor(samples: readonly Sample[], routes: Routes): { each: Pick; text: Pick } | undefined {
  const { isPrintable } = routes.vocabulary;
  const { texts, wrappers } = samples[0]!;
  const [text, wrapper] = [texts[0]!, wrappers[0]!];
  // An inner wrapper serves as well if it holds as much.
  const nested = [...ancestors(text, wrapper), wrapper]
    .reverse()
    .filter((one) => wordsIn(one).length === wordsIn(wrapper).length);
  const pairs = (css: string): { found: HTMLElement; own: HTMLElement[] }[] =>
    samples.flatMap((sample) =>
      select(sample.root, css).map((found) => ({ found, own: sample.texts.filter((one) => within(one, found)) })),
    );
  const candidates = nested.flatMap((one) => selectorsOf(one)).filter(isPrintable);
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
        count(found, ({ own }) => own.length === 0) / 4 -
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
  routes: Routes,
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

function markupLayouts(submissions: readonly Submission[], pages: readonly Recorded[], routes: Routes): Layout[] {
  const echoes = echoesOf(submissions, pages, (page, submission) =>
    distinct(holders(pageTree(page), submission), (one) => one),
  );
  return ranked(echoes, routes, kindOf)
    .slice(0, RUNNERS_UP)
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
      const found = samples.length > 0 && selectorsFor(spread(samples, SAMPLE_PAGES), routes);
      return found ? [{ family, ...found, texts: textsIn(group), weight: weightOf(group) }] : [];
    });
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
      .filter((tag) => /^\w+=[a-z_-]+$/i.test(tag));
  const [posts, others] = [records.filter(isPost).map(tagsOf), records.filter((item) => !isPost(item)).map(tagsOf)];
  const telling = (posts[0] ?? []).filter((tag) => posts.every((tags) => tags.includes(tag)));
  return best(telling, (tag) => count(others, (tags) => !tags.includes(tag)), 0) ?? '*';
}

function jsonLayouts(submissions: readonly Submission[], pages: readonly Recorded[], routes: Routes): Layout[] {
  const leaves = new Map<Recorded, JsonLeaf[]>();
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
export function layoutsOf(submissions: readonly Submission[], all: readonly Recorded[], routes: Routes): Layout[] {
  const pages = groupBy(
    all.filter(({ isPage }) => isPage),
    ({ body }) => body instanceof Json,
  );
  return [
    ...markupLayouts(submissions, pages.get(false) ?? [], routes),
    ...jsonLayouts(submissions, pages.get(true) ?? [], routes),
  ].sort((a, b) => b.weight - a.weight);
}
