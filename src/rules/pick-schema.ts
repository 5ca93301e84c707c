import { z } from 'zod';
import { choice } from '../core/choice.js';
import { compileJsonPath } from '../markup/json-path.js';
import { type Pick, SOURCES, type PickList } from './pick-format.js';
import { checked, name, oneOrMore, pattern, scalar, selector } from './schema-parts.js';
import { ID_KINDS } from './url-shape.js';

const header = checked('header', (text) => {
  if (/cookie|auth|token/i.test(text)) throw new Error('it may hold a secret');
});

const nested = z.lazy((): z.ZodType<PickList> => valueSchema);

const pickSchema: z.ZodType<Pick> = z
  .strictObject({
    request: choice(['url', 'referer', 'fields']).describe(
      "Start at the request's path and query, at its Referer, or at the names of its form's fields, one on each line.",
    ),
    query: name.describe("Start at a parameter of the request's URL. * stands for anything."),
    form: name.describe('Start at a field of the submitted form, or at a path in a JSON request.'),
    param: name.describe('Start at a form field or, if there is none, the URL parameter of that name.'),
    cookie: name.describe('Start at the numbers that a request cookie lists. {NAME} in its name is that parameter.'),
    header: header.describe('Start at a header of the response.'),
    redirect: choice([...ID_KINDS, 'url']).describe('Start at the address that the response leads to, or an id in it.'),
    status: oneOrMore(z.int().min(100).max(599)).describe('Holds if the response has this status.'),
    part: choice(['above', 'below']).describe('Start at the page above its first post, or below its last.'),
    value: scalar.describe('A fixed value.'),
    all: nested.describe('Holds if each of these does, and gives what the last one finds.'),
    any: nested.describe('What these find, in order.'),
    not: nested.describe('Holds if none of these does.'),
    join: nested.describe('The texts of these, one after another on lines of their own.'),
    json: checked('JSON path', compileJsonPath).describe('Follow a JSON path.'),
    css: selector.describe('Find elements by a CSS selector.'),
    without: selector.describe('Leave out the elements inside that match this selector.'),
    attr: name.describe("Take an element's attribute."),
    after: name.describe('Take the markup that follows this exact text.'),
    decode: z.boolean().describe('Decode the HTML entities in a text.'),
    split: name.describe('Cut the text at each of these.'),
    match: pattern.describe('Keep the first group of a regular expression, or all that it matches.'),
    link: choice(ID_KINDS).describe('Read the text as one of `urls`, and take this id.'),
    is: oneOrMore(scalar).describe('Keep only this value.'),
    inside: nested.describe('Go on with these picks inside what was found.'),
    last: z.boolean().describe('Keep only the last thing found.'),
  })
  .partial()
  .superRefine((pick, context) => {
    const sources = SOURCES.filter((source) => source in pick);
    if (sources.length > 1) context.addIssue(`a pick has one source, and this has ${sources.join(' and ')}`);
    if (Object.keys(pick).length === 0) context.addIssue('this pick is empty');
  })
  .meta({ id: 'pick' });

export const valueSchema: z.ZodType<PickList> = oneOrMore(z.union([selector, pickSchema])).meta({ id: 'value' });
