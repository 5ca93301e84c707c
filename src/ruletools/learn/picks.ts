import type { HTMLElement } from 'node-html-parser';
import { isUnreadable } from '../../forum/counts.js';
import { forumLimits } from '../../forum/limits.js';
import type { Pick, PickList } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import {
  allItems,
  asRegion,
  compileValue,
  firstText,
  holds,
  type Context,
  type Item,
  type Picker,
} from '../../rules/pick.js';
import { descendants } from '../../markup/selector.js';
import { escapeRegExp } from '../../rules/url-shape.js';
import { distinct } from './lists.js';
import { classesOf, namesOf, selectorsOf, treeOf, within } from './tree.js';

/** Something that picks can be run on: a post, a page, or with no `item` a whole exchange. */
export interface PickTarget {
  readonly item?: Item;
  readonly context?: Context;
}

const NO_EXCHANGE: Context = { limits: forumLimits };
const pickers = new Map<string, Picker>();

/** Runs the sensor's own code for a value. What it would give up on finds nothing. */
function run<T>(
  value: PickList,
  subject: PickTarget,
  how: (picker: Picker, item: Item | undefined, context: Context) => T,
  fenced = false,
): T | undefined {
  const key = JSON.stringify([value, fenced]);
  if (!pickers.has(key)) pickers.set(key, compileValue(value, fenced));
  try {
    return how(pickers.get(key)!, subject.item, subject.context ?? NO_EXCHANGE);
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

export const ID = /^(?!0$)\d{1,20}$/;

export const readText = (value: PickList, subject: PickTarget): string | undefined => run(value, subject, firstText);
export const readId = (value: PickList, subject: PickTarget): string | undefined =>
  run(value, subject, (...where) => firstText(...where, ID));
export const readAll = (value: PickList, subject: PickTarget, fenced = false): Item[] =>
  run(value, subject, (...where) => allItems(...where, forumLimits.maxBlocksPerPage), fenced) ?? [];
export const isTrue = (value: PickList, subject: PickTarget): boolean => run(value, subject, holds) ?? false;

/** Patterns that take `id` out of a text, by what stands before it or by its place among the numbers. */
export function patternsFor(text: string, id: string): Pick[] {
  if (text === id) return [{}];
  const patterns = [...text.matchAll(/\d+/g)].flatMap(({ 0: number, index }, place) => {
    if (number !== id) return [];
    const before = text.slice(Math.max(0, index - 60), index);
    const label = /(?:^|[^\w%-])([a-z_][a-z_-]{0,30}[^\w\s%]{0,4} ?["']?)$/i.exec(before)?.[1];
    const folder = /\/([a-z_-]+)\/[^/?]+([/.])$/i.exec(before);
    return [
      ...(label ? [`\\b${escapeRegExp(label)}(\\d+)`] : []),
      ...(folder ? [`/${folder[1]}/[^/]+${escapeRegExp(folder[2]!)}(\\d+)`] : []),
      ...(place < 3 && text.length < 100 && !label ? [`^\\D*${'\\d+\\D+'.repeat(place)}(\\d+)`] : []),
    ];
  });
  return [...new Set(patterns)].map((match) => ({ match }));
}

export const numbersIn = (text: string): string[] => (text.match(/\d+/g) ?? []).filter((number) => ID.test(number));

/** The plain values in JSON, each by a path in which `[*]` stands for any index. */
export function leavesOf(value: unknown, path = '', depth = 0): { path: string; value: string }[] {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
    return [{ path: path || '.', value: String(value) }];
  if (typeof value !== 'object' || value === null || depth > 8) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (/^\d+$/.test(key)) return leavesOf(inner, `${path}[*]`, depth + 1);
    return /^[a-z_$][\w-]{0,40}$/i.test(key) ? leavesOf(inner, path ? `${path}.${key}` : key, depth + 1) : [];
  });
}

const recordsIn = (value: unknown): Record<string, unknown>[] =>
  Array.isArray(value)
    ? value.filter((one): one is Record<string, unknown> => typeof one === 'object' && one !== null)
    : [];

/** The values of the records that this one names by their id, in a list at the top of its document. */
function joinedLeaves({ value, root }: Json): { path: string; value: string }[] {
  if (value === root || typeof root !== 'object' || root === null) return [];
  const own = leavesOf(value).filter(({ path }) => !path.includes('[*]'));
  const references = own.filter(({ path }) => /(?:[._]id|[a-z]Id|uid)$/.test(path));
  return references.flatMap((reference) => {
    const type = own.find(
      ({ path }) => path === reference.path.replace(/\.id$/, '.type') && path !== reference.path,
    )?.value;
    return Object.entries(root).flatMap(([list, records]) => {
      const record = recordsIn(records).find(
        (one) => String(one.id) === reference.value && (type === undefined || one.type === type),
      );
      if (!record || record === value || !/^\w+$/.test(list) || !/^[\w-]*$/.test(type ?? '')) return [];
      return leavesOf(record, `$.${list}[id=@${reference.path}]${type ? `[type=${type}]` : ''}`);
    });
  });
}

/** A place where an item has a value, with the picks that may reach it. */
export interface ValueLocation {
  readonly value: string;
  readonly element?: HTMLElement;
  /** The attribute; undefined for an element's text or a JSON value. */
  readonly attr?: string;
  picks(): Pick[];
}

export const isText = ({ attr }: ValueLocation): boolean => attr === undefined;

const MAX_VALUE_CHARS = 400;
const IGNORED_ATTRIBUTES =
  /^(?:style|src|srcset|width|height|size|maxlength|tabindex|colspan|rowspan|rows|cols)$|[^a-z-]/;

function locationsIn(element: HTMLElement, scope: HTMLElement): ValueLocation[] {
  const where = (): Pick[] => (element === scope ? [{}] : selectorsOf(element, scope).map((css) => ({ css })));
  const locations: ValueLocation[] = Object.entries(element.attributes)
    .filter(([attr]) => !IGNORED_ATTRIBUTES.test(attr))
    .map(([attr, value]) => ({ value, element, attr, picks: () => where().map((pick) => ({ ...pick, attr })) }));
  if (element !== scope && element.range[1] - element.range[0] < 4 * MAX_VALUE_CHARS && element.rawTagName !== 'script')
    locations.push({ value: element.text.replace(/\s+/g, ' ').trim(), element, picks: where });
  return locations.filter(({ value }) => value && value.length <= MAX_VALUE_CHARS);
}

/** Every attribute, short text and JSON value of an item, but for those inside the elements of `skip`. */
export function locationsOf(item: Item, skip: readonly HTMLElement[] = []): ValueLocation[] {
  if (item instanceof Json)
    return [...leavesOf(item.value), ...joinedLeaves(item)].map(({ path, value }) => ({
      value,
      picks: () => [{ json: path }],
    }));
  const scope = treeOf(asRegion(item));
  const skipped = new Set(skip.flatMap((element) => [...descendants(element)]));
  const elements = [...(scope.parentNode ? [scope] : []), ...descendants(scope)];
  return elements.flatMap((element) => (skipped.has(element) ? [] : locationsIn(element, scope)));
}

/** The picks that may give this id. An element's text counts for none, since it is in some language. */
export function idPicks(locations: readonly ValueLocation[], id: string): Pick[] {
  return locations.flatMap((location) => {
    if (!location.value.includes(id) || (location.element && location.attr === undefined)) return [];
    const patterns = patternsFor(location.value, id);
    return patterns.length === 0
      ? []
      : location.picks().flatMap((pick) => patterns.map((match) => ({ ...pick, ...match })));
  });
}

/** Conditions that hold on an item by its structure alone, whatever its language. */
export function marksOf(item: Item, skip: readonly HTMLElement[] = []): Pick[] {
  if (item instanceof Json) {
    const set = leavesOf(item.value).filter(({ value }) => !['', '0', 'false'].includes(value));
    return distinct(set.map(({ path }) => ({ json: path })));
  }
  const scope = treeOf(asRegion(item));
  const own = scope.parentNode ? classesOf(scope).map((name) => `:scope.${name}`) : [];
  const inner = [...descendants(scope)]
    .filter((element) => !skip.some((outer) => within(element, outer)))
    .flatMap((element) => [
      ...namesOf(element),
      ...(/^(?:[a-z]+|h1)$/.test(element.rawTagName) ? [element.rawTagName] : []),
    ]);
  return [...new Set([...own, ...inner])].map((css) => ({ css }));
}
