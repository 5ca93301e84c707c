import type { HTMLElement } from 'node-html-parser';
import { isUnreadable } from '../../forum/counts.js';
import { forumLimits } from '../../forum/limits.js';
import { parseHtml } from '../../markup/dom.js';
import type { Region } from '../../markup/region.js';
import { childElements, compileSelector, descendants, matches, type Selector } from '../../markup/selector.js';

/** A DOM, which is empty for markup past the limits. */
export function parse(html: string): HTMLElement {
  try {
    return parseHtml(html.replace(/<!\[CDATA\[|\]\]>/g, ''), forumLimits);
  } catch (error) {
    if (isUnreadable(error)) return parseHtml('', forumLimits);
    throw error;
  }
}

const trees = new WeakMap<Region, HTMLElement>();

/** The element that a region is, or the root of a whole page. */
export function treeOf(region: Region): HTMLElement {
  if (!trees.has(region)) {
    const root = parse(region.decoder(region.bytes, region.start, region.end));
    trees.set(region, (region.isElement && childElements(root)[0]) || root);
  }
  return trees.get(region)!;
}

/** Nearest first, up to but without `scope`. */
export function ancestors(element: HTMLElement, scope?: HTMLElement): HTMLElement[] {
  const chain: HTMLElement[] = [];
  for (let up = element.parentNode; up?.parentNode && up !== scope; up = up.parentNode) chain.push(up);
  return chain;
}

export const within = (element: HTMLElement, outer: HTMLElement): boolean =>
  element === outer || ancestors(element).includes(outer);

const compiled = new Map<string, Selector>();

export function select(scope: HTMLElement, css: string): HTMLElement[] {
  if (css === ':scope') return [scope];
  if (!compiled.has(css)) compiled.set(css, compileSelector(css));
  return [...descendants(scope)].filter((element) => matches(compiled.get(css)!, element, scope));
}

/** A name that a theme's author chose: no counter, id or hash. */
const STEADY = /^[a-z_][a-z_-]{0,40}$/i;
const NAMING_ATTRIBUTES = ['itemprop', 'component', 'rel', 'name', 'property', 'data-role', 'role'];

export const classesOf = (element: HTMLElement): string[] =>
  (element.getAttribute('class') ?? '').split(/\s+/).filter((name) => STEADY.test(name));

/** `post_` of `post_57`. */
export const idPrefixOf = (element: HTMLElement): string | undefined =>
  /^([a-z_-]{1,40})\d+$/i.exec(element.getAttribute('id') ?? '')?.[1];

const tagOf = ({ rawTagName }: HTMLElement): string => (/^[a-z][a-z\d-]*$/.test(rawTagName) ? rawTagName : '*');

/** The simple selectors that an element answers to, the most telling first, and without its bare tag. */
export function namesOf(element: HTMLElement): string[] {
  const [id, prefix] = [element.getAttribute('id') ?? '', idPrefixOf(element)];
  const naming = NAMING_ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name) ?? '';
    if (STEADY.test(value)) return [`[${name}=${value}]`];
    return /^[a-z][a-z/:_-]{0,40}$/i.test(value) ? [`[${name}="${value}"]`] : [];
  });
  return [
    ...(STEADY.test(id) ? [`#${id}`] : []),
    ...(prefix && prefix.length > 2 ? [`[id^=${prefix}]`] : []),
    ...classesOf(element).map((name) => `.${name}`),
    ...naming,
    ...(prefix && prefix.length <= 2 ? [`[id^=${prefix}]`] : []),
    ...Object.keys(element.attributes).flatMap((name) => (/^data-[a-z-]+$/.test(name) ? [`[${name}]`] : [])),
  ].map((name) => tagOf(element) + name);
}

const NEAR_ANCESTORS = 3;
const NAMES_EACH = 3;

/** Selectors that find an element inside `scope`, perhaps among others. The sturdiest come first. */
export function selectorsOf(element: HTMLElement, scope?: HTMLElement): string[] {
  if (element === scope) return [':scope'];
  const [tag, names] = [tagOf(element), namesOf(element)];
  const above = ancestors(element, scope);
  const outer = above
    .map((ancestor) =>
      /^(?:h\d|dt|cite)$/.test(ancestor.rawTagName) ? [...namesOf(ancestor), tagOf(ancestor)] : namesOf(ancestor),
    )
    .filter((found) => found.length > 0)
    .slice(0, NEAR_ANCESTORS)
    .flatMap((found) => found.slice(0, NAMES_EACH));
  const [parent] = above;
  const parentNames = parent
    ? [...namesOf(parent).slice(0, NAMES_EACH), tagOf(parent)]
    : scope?.parentNode
      ? [':scope']
      : [];
  const place = childElements(element.parentNode!).indexOf(element) + 1;
  return [
    ...names,
    ...[...names.slice(0, NAMES_EACH), tag].flatMap((own) => outer.map((ancestor) => `${ancestor} ${own}`)),
    ...parentNames.map((name) => `${name} > ${tag}`),
    tag,
    ...parentNames.slice(0, 1).map((name) => `${name} > ${tag}:nth-child(${place})`),
  ];
}
