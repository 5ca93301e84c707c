import { DAY } from '../core/time.js';
import { readDate } from '../forum/dates.js';
import { forumLimits } from '../forum/limits.js';
import type { PickList } from '../rules/format.js';
import { allItems, compileValue, firstText, holds, textOf, type Item, type Picker } from '../rules/pick.js';
import { decoderFor, sniff, UTF8 } from '../markup/charset.js';
import { Region } from '../markup/region.js';
import type { Flood, Protocol } from './client.js';
import { paramsFor, type Form, type FormAttribute } from './form.js';
import type { SearchResult, Hit, FormQuery } from './search.js';

const CONTEXT = { limits: forumLimits };
const MAX_ITEMS = forumLimits.maxBlocksPerPage;
/** Digits, perhaps in groups, as any language writes a count. */
const COUNT = /\d+(?:(?:[,.'’\s]\d\d(?=,))*[,.'’\s]\d{3}(?!\d))*/;
const WORDS = new Intl.Segmenter('und', { granularity: 'word' });

export function formProtocol(form: Form): Protocol {
  const reader = new PageReader(form);
  const { method, path } = form.request;
  return {
    request(query, folder) {
      const [url, params] = [new URL(path, folder), paramsFor(form, query)];
      if (method === 'GET') for (const [name, value] of params) url.searchParams.append(name, value);
      return { url, form: method === 'POST' ? params : null };
    },
    read({ headers, bytes }, query) {
      const label = sniff(bytes, /charset="?([\w-]+)/i.exec(headers.get('content-type') ?? '')?.[1]);
      return reader.read((decoderFor(label ?? 'utf-8') ?? UTF8)(bytes, 0, bytes.length), query);
    },
  };
}

/** Reads a form's result pages. It throws on whatever it cannot vouch for, since a wrong zero would bias the sample. */
export class PageReader {
  private readonly pickers = new Map<PickList | undefined, Picker>();

  constructor(private readonly form: Form) {}

  read(markup: string, query: FormQuery): SearchResult | Flood {
    const { each, total: totalRule, none, flood, error, capped, cap = Infinity } = this.form.page;
    const page = Region.of(markup);
    const hits = allItems(this.picker(each), page, CONTEXT, MAX_ITEMS).map((item) => this.hit(item));
    const options = Object.fromEntries(
      Object.entries(this.form.attributes).flatMap(([name, attribute]) =>
        attribute.kind === 'category' ? [[name, this.texts(attribute.options, page)]] : [],
      ),
    );
    // Notices count only where there are no records: a post may quote one.
    if (hits.length === 0) {
      if (holds(this.picker(none), page, CONTEXT)) return { hits, total: 0, capped: false, options };
      if (holds(this.picker(flood), page, CONTEXT))
        return { flood: true, seconds: countIn(this.text(flood, page) ?? '') };
      const notice = this.text(error, page);
      if (notice !== null) throw new Error(`the forum says "${notice.slice(0, 200)}"`);
    }
    const total = countIn(this.text(totalRule, page) ?? '');
    if (totalRule && total === null) throw new Error('page.total finds no number');
    // A later page may be gone by the time it is asked for.
    if (hits.length === 0 && total !== 0 && !(query.page && total))
      throw new Error(`page.each finds no record${total ? `, though the total is ${total}` : ''}`);
    if (total !== null && total < hits.length)
      throw new Error(`page.total finds ${total}, but page.each finds ${hits.length} records`);
    if (new Set(hits.map(({ id }) => id)).size < hits.length) throw new Error('record.id finds one id twice');
    checkObeyed(this.form, query, hits);
    return { hits, total, capped: (total ?? 0) >= cap || holds(this.picker(capped), page, CONTEXT), options };
  }

  private hit(item: Item): Hit {
    const { record, attributes } = this.form;
    const id = this.text(record.id, item);
    if (id === null) throw new Error('record.id finds nothing in a record');
    const terms: Record<string, string[]> = {};
    const numbers: Record<string, number> = {};
    for (const [name, attribute] of Object.entries(attributes)) {
      const texts = this.texts(attribute.value, item);
      if (attribute.kind === 'keyword') terms[name] = wordsIn(texts.join(' '), attribute);
      else if (texts.length === 0) throw new Error(`attributes.${name}.value finds nothing in a record`);
      else if (attribute.kind === 'category') terms[name] = [...new Set(texts)];
      else {
        const number = attribute.type === 'date' ? this.day(texts[0]!) : countIn(texts[0]!);
        if (number !== null) numbers[name] = number;
      }
    }
    return {
      id,
      terms,
      numbers,
      thread: this.text(record.thread, item),
      board: this.text(record.board, item),
      boardName: this.text(record.boardName, item)?.slice(0, 200) ?? null,
      day: this.day(this.text(record.date, item) ?? ''),
    };
  }

  /** The day as the forum shows it. Null for a date such as "yesterday". */
  private day(text: string): number | null {
    const read = (written: string): string | null => readDate(written, { order: this.form.record.dateOrder }, () => 0);
    const time = read(`${text} 00:00`) ?? read(text);
    return time === null ? null : Math.floor(Date.parse(time) / DAY);
  }

  private text(value: PickList | undefined, item: Item): string | null {
    return firstText(this.picker(value), item, CONTEXT)?.trim() ?? null;
  }

  private texts(value: PickList | undefined, item: Item): string[] {
    return allItems(this.picker(value), item, CONTEXT, MAX_ITEMS)
      .map((found) => textOf(found).trim())
      .filter(Boolean);
  }

  private picker(value: PickList | undefined): Picker {
    if (!this.pickers.has(value)) this.pickers.set(value, compileValue(value, value === this.form.page.each));
    return this.pickers.get(value)!;
  }
}

function countIn(text: string): number | null {
  const [digits] = COUNT.exec(text.slice(0, 500)) ?? [];
  return digits === undefined ? null : Number(digits.replace(/\D/g, ''));
}

/** Only plain words, so that no post can put a search operator into a query. */
function wordsIn(text: string, { minLength, maxLength }: FormAttribute & { kind: 'keyword' }): string[] {
  const plain = new RegExp(`^[\\p{L}\\p{M}\\p{N}]{${minLength},${Math.max(minLength, maxLength)}}$`, 'u');
  const words = Array.from(WORDS.segment(text.slice(0, 5000).toLowerCase()), ({ segment }) => segment);
  return [...new Set(words.filter((word) => plain.test(word)))];
}

/** A forum ignores a parameter that it does not know, and the sample would be wrong with no sign of it. */
function checkObeyed(form: Form, { terms = {}, ranges = {} }: FormQuery, hits: readonly Hit[]): void {
  for (const [name, [from, to]] of Object.entries(ranges)) {
    // One day's leeway is for time zones.
    const outside = hits.filter(({ numbers }) => numbers[name]! < from - 1 || numbers[name]! > to + 1);
    if (outside.length > hits.length / 2) throw new Error(`its records lie outside the ${name} that was asked for`);
  }
  for (const [name, term] of Object.entries(terms)) {
    // A keyword may match a stem, or a part of the post that the page does not show.
    if (form.attributes[name]?.kind === 'keyword') continue;
    const other = hits.filter((hit) => !hit.terms[name]?.includes(term));
    if (other.length > hits.length / 2) throw new Error(`its records are not of the ${name} that was asked for`);
  }
}
