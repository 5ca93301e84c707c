import { decodeHTML } from 'entities/decode';
import { UTF8 } from '../markup/charset.js';
import type { DomLimits } from '../markup/limits.js';
import { listOf, type Pick, type PickList } from './format.js';
import { compileJsonPath, Json } from '../markup/json-path.js';
import { compileSelectorList } from '../markup/selector-list.js';
import { Region } from '../markup/region.js';
import { scan, withoutMatches, type Nesting, type Visit } from '../markup/scan.js';
import { hashOf } from '../markup/names.js';
import type { IdKind } from './url-shape.js';

/** What a pick works on and finds: text, markup or JSON. */
export type Item = string | Region | Json;

/** The parts of an exchange that a pick can start from. */
export interface Sources {
  readonly status: number;
  request(which: NonNullable<Pick['request']>): string | undefined;
  query(name: string): readonly Item[];
  form(name: string): readonly Item[];
  /** Only lists of numbers: any other cookie may be a secret. */
  cookie(name: string): readonly string[];
  header(name: string): string | undefined;
  /** The address that the response leads to. */
  redirect(): string | undefined;
  body(): Item | undefined;
  part(which: 'above' | 'below'): Item | undefined;
}

export interface Context {
  readonly limits: DomLimits;
  /** Absent inside a post, whose values must follow from its own markup. */
  readonly sources?: Sources;
  /** The id of this kind in a URL of the forum. */
  link?(url: string, kind: IdKind): string | undefined;
}

/** Visits what it finds in `item`, or with none in the response's body. True if a visit ended the search. */
export type Picker = (item: Item | undefined, context: Context, visit: Visit<Item>) => boolean;
type Stage = (item: Item, context: Context, visit: Visit<Item>) => boolean;

/** One step of a pick. A `change` gives one item at most, so it needs no callback and allocates nothing. */
type Step = { readonly find: Stage } | { readonly change: (item: Item, context: Context) => Item | undefined };

/** How much of the text that follows `after` is kept. */
const AFTER_BYTES = 1000;

/** The text of an item; of an element, without its tags and with its white space folded. */
export function textOf(item: Item): string {
  if (typeof item === 'string') return item;
  return item instanceof Json ? item.text : item.text();
}

export const asRegion = (item: Item): Region => (item instanceof Region ? item : Region.of(textOf(item)));

const parsed = new WeakMap<Region, Json | null>();

function asJson(item: Item): Json | null {
  if (item instanceof Json && typeof item.value !== 'string') return item;
  if (!(item instanceof Region)) return Json.parse(textOf(item));
  // A page of HTML is not decoded only to fail here.
  if (item.bytes[item.innerStart] === 0x3c && !item.isCdata) return null;
  if (!parsed.has(item)) parsed.set(item, Json.parse(item.inner()));
  return parsed.get(item) ?? null;
}

function afterStage(literal: string): Stage {
  const needle = Buffer.from(literal);
  return (item, _context, visit) => {
    const region = asRegion(item);
    const isSpeltOtherwise = region.decoder !== UTF8 && needle.length > literal.length;
    const { bytes, start, innerEnd, decoder } = isSpeltOtherwise
      ? Region.of(region.decoder(region.bytes, region.start, region.innerEnd))
      : region;
    const searched = innerEnd === bytes.length ? bytes : bytes.subarray(0, innerEnd);
    for (let at = start; (at = searched.indexOf(needle, at)) >= 0;) {
      at += needle.length;
      if (visit(decoder(bytes, at, Math.min(innerEnd, at + AFTER_BYTES)))) return true;
    }
    return false;
  };
}

function matchOf(pattern: RegExp, text: string): string | undefined {
  const found = pattern.exec(text);
  if (!found) return undefined;
  for (let group = 1; group < found.length; group++) if (found[group] !== undefined) return found[group];
  return found[0];
}

function stepsOf(pick: Pick, nesting: Nesting): Step[] {
  const steps: Step[] = [];
  const { redirect, json, css, without, attr, after, decode, split, match, link, is, inside } = pick;
  if (redirect && redirect !== 'url') steps.push({ change: (url, context) => context.link?.(textOf(url), redirect) });
  if (json !== undefined) {
    const path = compileJsonPath(json);
    const find: Stage = (item, _context, visit) => {
      const from = json === '.' && item instanceof Json ? item : asJson(item);
      return from !== null && path(from).some((found) => visit(found));
    };
    steps.push({ find });
  }
  if (css !== undefined && css !== ':scope') {
    const selectors = compileSelectorList(css);
    // An inner match repeats the text of the outer one, but has attributes of its own.
    const own = attr !== undefined ? 'keep' : inside === undefined ? nesting : 'skip';
    steps.push({ find: (item, _context, visit) => scan(selectors, asRegion(item), own, visit) });
  }
  if (without !== undefined) {
    const selectors = compileSelectorList(without);
    steps.push({ change: (item) => withoutMatches(selectors, asRegion(item)) });
  }
  if (attr !== undefined) {
    const name = hashOf(attr);
    steps.push({
      change: (item) =>
        item instanceof Region && item.isElement ? item.tree.attribute(item.element, name) : undefined,
    });
  }
  if (after !== undefined) steps.push({ find: afterStage(after) });
  if (decode) steps.push({ change: (item) => decodeHTML(textOf(item)) });
  if (split !== undefined) {
    const piecesOf = (item: Item): string[] => textOf(item).split(split);
    steps.push({ find: (item, _context, visit) => piecesOf(item).some((piece) => visit(piece.trim())) });
  }
  if (match !== undefined) {
    const pattern = new RegExp(match);
    steps.push({ change: (item) => matchOf(pattern, textOf(item)) });
  }
  if (link !== undefined) steps.push({ change: (url, context) => context.link?.(textOf(url), link) });
  if (is !== undefined) {
    const allowed = listOf(is).map(String);
    steps.push({ change: (item) => allowed[allowed.indexOf(textOf(item))] });
  }
  if (inside !== undefined) steps.push({ find: compilePicks(inside, nesting) });
  return steps;
}

/** A step, and then the stage that takes what it finds. */
function chain(rest: Stage | null, step: Step): Stage {
  if ('find' in step) {
    const { find } = step;
    return rest ? (item, context, visit) => find(item, context, (found) => rest(found, context, visit)) : find;
  }
  const { change } = step;
  return (item, context, visit) => {
    const found = change(item, context);
    return found !== undefined && (rest ? rest(found, context, visit) : visit(found));
  };
}

function fromSources(read: (sources: Sources) => readonly Item[] | Item | undefined): Picker {
  return (_item, { sources }, visit) => sources !== undefined && listOf(read(sources)).some((found) => visit(found));
}

/** Null for a pick that starts at the item that it is given. */
function sourceOf(pick: Pick): Picker | null {
  const { request, query, form, param, cookie, header, redirect, status, part, value } = pick;
  if (request !== undefined) return fromSources((sources) => sources.request(request));
  if (query !== undefined) return fromSources((sources) => sources.query(query));
  if (form !== undefined) return fromSources((sources) => sources.form(form));
  if (param !== undefined)
    return fromSources((sources) => {
      const fields = sources.form(param);
      return fields.length > 0 ? fields : sources.query(param);
    });
  if (cookie !== undefined) return fromSources((sources) => sources.cookie(cookie));
  if (header !== undefined) return fromSources((sources) => sources.header(header.toLowerCase()));
  if (redirect !== undefined) return fromSources((sources) => sources.redirect());
  if (status !== undefined)
    return fromSources((sources) => (listOf(status).includes(sources.status) ? String(sources.status) : undefined));
  if (part !== undefined) return fromSources((sources) => sources.part(part));
  if (value !== undefined) return (_item, _context, visit) => value !== false && visit(String(value));
  if (pick.any !== undefined) return compileValue(pick.any);
  if (pick.not !== undefined) {
    const opposite = compileValue(pick.not);
    return (item, context, visit) => !holds(opposite, item, context) && visit('true');
  }
  if (pick.all !== undefined) {
    const conditions = listOf(pick.all).map((one) => compileValue(one));
    const last = conditions.pop()!;
    return (item, context, visit) => conditions.every((one) => holds(one, item, context)) && last(item, context, visit);
  }
  if (pick.join !== undefined) {
    const parts = listOf(pick.join).map((one) => compileValue(one));
    return (item, context, visit) => {
      const texts = parts.flatMap((one) => firstText(one, item, context) ?? []);
      return texts.length > 0 && visit(texts.join('\n'));
    };
  }
  return null;
}

const NOTHING: Picker = () => false;

function startAt(source: Picker | null, stage: Stage | null): Picker {
  if (source && stage) return (item, context, visit) => source(item, context, (found) => stage(found, context, visit));
  if (source) return source;
  return (item, context, visit) => {
    const start = item ?? context.sources?.body();
    return start !== undefined && (stage ? stage(start, context, visit) : visit(start));
  };
}

function compilePick(pick: Pick, nesting: Nesting): Picker {
  const picker = startAt(sourceOf(pick), stepsOf(pick, nesting).reduceRight<Stage | null>(chain, null));
  if (!pick.last) return picker;
  return (item, context, visit) => {
    let last: Item | undefined;
    picker(item, context, (found) => ((last = found), false));
    return last !== undefined && visit(last);
  };
}

/** `nesting` says what becomes of an element that is found inside another. */
export function compilePicks(value: PickList | undefined, nesting: Nesting): Picker {
  const pickers = listOf(value).map((pick) => compilePick(typeof pick === 'string' ? { css: pick } : pick, nesting));
  if (pickers.length === 0) return NOTHING;
  if (pickers.length === 1) return pickers[0]!;
  return (item, context, visit) => {
    for (const picker of pickers) if (picker(item, context, visit)) return true;
    return false;
  };
}

/** With `fenced`, an element that is never closed ends where the next match starts, as posts on a page do. */
export function compileValue(value: PickList | undefined, fenced = false): Picker {
  return compilePicks(value, fenced ? 'cut' : 'skip');
}

const isSomething = (found: Item): boolean => !(found instanceof Json && (found.value === 0 || found.value === ''));

/** A condition holds when something is found. JSON's 0 and empty string are nothing. */
export function holds(picker: Picker, item: Item | undefined, context: Context): boolean {
  return picker(item, context, isSomething);
}

export function firstItem(picker: Picker, item: Item | undefined, context: Context): Item | undefined {
  if (picker === NOTHING) return undefined;
  let first: Item | undefined;
  picker(item, context, (found) => ((first = found), true));
  return first;
}

const NOT_BLANK = /\S/;

/** The first text that is not blank, or that `fits`. */
export function firstText(
  picker: Picker,
  item: Item | undefined,
  context: Context,
  fits = NOT_BLANK,
): string | undefined {
  if (picker === NOTHING) return undefined;
  let text = '';
  return picker(item, context, (found) => fits.test((text = textOf(found)))) ? text : undefined;
}

/** Up to `max` items. */
export function allItems(picker: Picker, item: Item | undefined, context: Context, max: number): Item[] {
  const items: Item[] = [];
  picker(item, context, (found) => items.push(found) >= max);
  return items;
}
