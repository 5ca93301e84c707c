import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { choice } from '../core/choice.js';
import { ThreadtapError } from '../core/errors.js';
import { readSmallText } from '../core/text-file.js';
import { DAY } from '../core/time.js';
import { valueSchema as value } from '../rules/pick-schema.js';
import { YamlFile } from '../rules/yaml-file.js';
import type { Attribute, FormShape, FormQuery } from './search.js';

const BUNDLED = fileURLToPath(new URL('../../rules/forms/', import.meta.url));
/** Before any web forum. */
const FIRST_DAY = Date.UTC(1990, 0, 1) / DAY;

const name = z.string().min(1);
const text = z.union([z.string(), z.number()]).transform(String);
const bound = z.union([z.int(), z.iso.date('write a date such as 2015-01-31')]);

const attribute = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('keyword'),
    param: name,
    value,
    required: z.boolean().default(false),
    start: z.array(text).default([]),
    minLength: z.int().min(1).default(1),
    maxLength: z.int().min(1).default(40),
  }),
  z.strictObject({
    kind: z.literal('range'),
    type: choice(['date', 'number']).default('date'),
    from: name,
    to: name,
    value,
    min: bound.optional(),
    max: bound.optional(),
    width: z.int().min(1).max(1000).default(3),
    written: z
      .string()
      .refine((each) => ['YYYY', 'MM', 'DD'].every((part) => each.includes(part)), 'it needs YYYY, MM and DD')
      .default('YYYY-MM-DD'),
  }),
  z.strictObject({
    kind: z.literal('category'),
    param: name,
    value,
    values: z.array(text).default([]),
    options: value.optional(),
  }),
]);

const formSchema = z.strictObject({
  format: z.literal(1, 'this version reads format 1'),
  rules: name.optional(),
  request: z.strictObject({
    method: choice(['GET', 'POST']).default('GET'),
    path: z.string().regex(/^(?![a-z]+:|[/\\]{2})[^\s\\]*$/i, 'give a path under the URL, with no host'),
    params: z.record(name, text).default({}),
    paging: z.strictObject({ param: name, by: choice(['offset', 'page']) }).optional(),
  }),
  attributes: z.record(z.string().regex(/^[a-z]\w*$/i, 'a name is letters and digits'), attribute),
  page: z.strictObject({
    each: value,
    total: value.optional(),
    capped: value.optional(),
    cap: z.int().min(1).optional(),
    none: value.optional(),
    flood: value.optional(),
    error: value.optional(),
  }),
  record: z.strictObject({
    id: value,
    thread: value.optional(),
    board: value.optional(),
    boardName: value.optional(),
    date: value.optional(),
    dateOrder: choice(['dmy', 'mdy']).optional(),
  }),
});

export type Form = z.infer<typeof formSchema>;
export type FormAttribute = z.infer<typeof attribute>;

/** A bundled form, or a form file. Its faults are told with file, line and cause. */
export function loadForm(nameOrPath: string): Form {
  const bundled = readdirSync(BUNDLED).map((file) => basename(file, '.yaml'));
  const path = bundled.includes(nameOrPath.toLowerCase())
    ? join(BUNDLED, `${nameOrPath.toLowerCase()}.yaml`)
    : nameOrPath;
  if (!existsSync(path))
    throw new ThreadtapError('NO_FILE', `there is no form file ${path}; the bundled forms are ${bundled.join(', ')}`);
  const file = new YamlFile(path, readSmallText(path, 'form file'));
  const form = file.read(formSchema);
  if (!form.page.total && !form.page.none)
    throw file.error(['page'], 'it needs total or none, to tell a page with no results from one that cannot be read');
  for (const [key, each] of Object.entries(form.attributes)) {
    const fault = faultIn(each);
    if (fault) throw file.error(['attributes', key], fault);
  }
  return form;
}

function faultIn(each: FormAttribute): string | null {
  if (each.kind === 'keyword' && each.required && each.start.length === 0)
    return 'a required keyword needs start words';
  if (each.kind !== 'range') return null;
  const bounds = [each.min, each.max];
  if (each.type === 'number' && bounds.some((end) => typeof end !== 'number'))
    return 'a range of numbers needs min and max, as whole numbers';
  if (each.type === 'date' && bounds.some((end) => typeof end === 'number'))
    return 'write min and max as dates such as 2015-01-31, or set type: number';
  return each.min !== undefined && each.max !== undefined && each.min > each.max ? 'min is above max' : null;
}

/** The form as the methods see it. A date range with no `max` ends after `today`, in any time zone. */
export function shapeOf(form: Form, today: number): FormShape {
  const numberOf = (end: string | number): number => (typeof end === 'number' ? end : Date.parse(end) / DAY);
  const attributes = Object.entries(form.attributes).map(([key, each]): Attribute => {
    if (each.kind !== 'range') return { ...each, name: key };
    const [min, max] = [numberOf(each.min ?? FIRST_DAY), numberOf(each.max ?? today + 1)];
    return { kind: 'range', name: key, min, max, width: each.width };
  });
  return { attributes, reportsTotals: form.page.total !== undefined, paged: form.request.paging !== undefined };
}

export const isoDay = (day: number): string => new Date(day * DAY).toISOString().slice(0, 10);

/** What a browser would submit for a query. */
export function paramsFor(form: Form, { terms, ranges, page }: FormQuery): URLSearchParams {
  const params = new URLSearchParams(form.request.params);
  for (const [key, each] of Object.entries(form.attributes)) {
    const [term, range] = [terms?.[key], ranges?.[key]];
    if (each.kind !== 'range') {
      if (term !== undefined) params.set(each.param, term);
    } else if (range) {
      const write = (end: number): string => {
        if (each.type === 'number') return String(end);
        const [year, month, day] = isoDay(end).split('-');
        return each.written.replace('YYYY', year!).replace('MM', month!).replace('DD', day!);
      };
      params.set(each.from, write(range[0]));
      params.set(each.to, write(range[1]));
    }
  }
  const { paging } = form.request;
  if (page && paging) params.set(paging.param, String(paging.by === 'offset' ? page.offset : page.number + 1));
  return params;
}
