import { createRequire } from 'node:module';
import type { isSafe } from 'redos-detector';
import { z } from 'zod';
import { choice } from '../core/choice.js';
import { messageOf } from '../core/errors.js';
import { decoderFor } from '../markup/charset.js';
import { DEEDS, FORMAT_VERSION, MARKUPS, SOURCES, type Pick, type Value } from './format.js';
import { compileJsonPath } from '../markup/json-path.js';
import { compileSelector } from '../markup/selector.js';
import { ID_KINDS, splitRequest, UrlShape } from './url-shape.js';

/** The most ways in which a pattern may match one text, as redos-detector scores it. */
const MAX_PATTERN_SCORE = 200;
const MAX_PATTERN_STEPS = 50_000;

function checkPattern(source: string): void {
  const pattern = new RegExp(source);
  const detector = createRequire(import.meta.url)('redos-detector') as { isSafe: typeof isSafe };
  // Scored at one starting place: trying each place costs the same for every pattern.
  const anchored = new RegExp(`^(?:${pattern.source})`);
  if (!detector.isSafe(anchored, { maxScore: MAX_PATTERN_SCORE, maxSteps: MAX_PATTERN_STEPS }).safe)
    throw new Error(
      'it costs too much, since it can match one text in very many ways. Make its repeats exclude what follows them',
    );
}

/** A string that `check` does not throw on. */
function checked(kind: string, check: (text: string) => unknown): z.ZodString {
  return z
    .string()
    .min(1)
    .superRefine((text, context) => {
      try {
        check(text);
      } catch (error) {
        context.addIssue({ code: 'custom', message: `bad ${kind} "${text}": ${messageOf(error)}` });
      }
    });
}

const oneOrMore = <T extends z.ZodType>(one: T): z.ZodUnion<[T, z.ZodArray<T>]> => z.union([one, z.array(one).min(1)]);

/** A map in which every key may be left out, or be null to take away what an extended file has. */
function section(keys: Record<string, readonly [z.ZodType, string]>): z.ZodObject {
  const entries = Object.entries(keys).map(([key, [type, help]]) => [key, type.nullable().optional().describe(help)]);
  return z.strictObject(Object.fromEntries(entries) as z.ZodRawShape);
}

const name = z.string().min(1);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const selector = checked('selector', compileSelector);
const pattern = checked('pattern', checkPattern);
const shapes = oneOrMore(checked('URL shape', (text) => new UrlShape(text)));
const requests = oneOrMore(checked('request', (text) => new UrlShape(splitRequest(text).shape)));
const header = checked('header', (text) => {
  if (/cookie|auth|token/i.test(text)) throw new Error('it may hold a secret');
});
const charset = checked('charset', (text) => {
  if (!decoderFor(text)) throw new Error('it is not known');
});

const nested = z.lazy((): z.ZodType<Value> => valueSchema);

export const pickSchema: z.ZodType<Pick> = z
  .strictObject({
    request: choice(['url', 'referer']).describe("Start at the request's path and query, or at its Referer."),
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

export const valueSchema: z.ZodType<Value> = oneOrMore(z.union([selector, pickSchema])).meta({ id: 'value' });
const value = valueSchema;

const posts = section({
  like: [name, 'Take the keys left out here from the posts of this view.'],
  each: [value, 'The element or JSON value of each post. Of several picks, the first that finds a post is used.'],
  open: [z.boolean(), '`each` finds only where a post starts, and the post runs to the next.'],
  id: [value, "The post's id."],
  text: [value, 'The element or HTML string that holds its text.'],
  author: [value, "Its author's name."],
  date: [value, 'When it was posted.'],
  parent: [value, 'The id of the post that it answers, if it quotes none.'],
  first: [value, 'Holds for the opening post.'],
  firstId: [value, "The opening post's id, found on the whole page, for one that is built unlike the replies."],
  firstPrefix: [
    z.string().regex(/^[a-z]{1,8}$/, 'must be 1 to 8 lower-case letters'),
    'Goes before `firstId`, where a reply may have the same number.',
  ],
  reply: [value, 'Holds for every post but the opening one.'],
  deleted: [value, 'Holds for a post shown as deleted.'],
  withheld: [value, 'Holds when a notice stands in place of the text.'],
  unless: [value, 'Holds for what is no post yet: a draft, or one that waits for approval.'],
  attachments: [
    section({ each: [value, 'Each attachment.'], name: [value, 'Its name.'], href: [value, 'Its address.'] }),
    'The files of the post.',
  ],
  fields: [z.record(name, value.nullable()), 'Anything else to keep, by label.'],
}).meta({ id: 'posts' });

const requestKeys = {
  like: [name, 'Take the keys left out here from this other rule.'],
  request: [requests, 'The method, GET if none is given, and the shape of the URL.'],
  when: [value, 'The rule applies only if each of these holds.'],
  unless: [value, 'The rule does not apply if one of these holds.'],
  thread: [value, "The thread's id, if `request` does not give it."],
  board: [value, "The board's id, if `request` does not give it."],
  title: [value, "The thread's title."],
} as const;

const view = section({
  ...requestKeys,
  in: [value, 'The part of the response that the other keys read.'],
  counts: [z.boolean(), 'False for a fragment that shows posts but is no view of the thread.'],
  error: [value, 'Holds on an error page, which rightly has no posts.'],
  deleted: [value, 'Holds when the whole thread is shown as deleted.'],
  firstPage: [value, "Holds on the thread's first page, whose top post opens it."],
  clock: [value, "The present time as the page shows it, which gives its dates' time zone."],
  posts: [posts, 'Where the posts are. Leave it out for a layout that shows no post ids.'],
});

const action = section({
  ...requestKeys,
  does: [choice(DEEDS), 'What the request does.'],
  accepted: [value, 'It took effect if one of these holds.'],
  refused: [value, 'It took no effect if one of these holds, whatever `accepted` says.'],
  post: [value, "The post's id, if `request` does not give it."],
  parent: [value, 'The id of the post that it answers, if it quotes none.'],
  text: [value, 'The submitted text.'],
  shown: [posts, 'Where the response shows the post.'],
});

const rewrite = z.strictObject({
  match: pattern.describe('A regular expression for a part of a URL.'),
  to: z.string().describe('What takes its place. $1 is its first group.'),
  swap: z.record(name, z.string()).optional().describe('Texts to replace inside the groups.'),
});

const example = z.strictObject({
  name,
  request: z.string().regex(/^([A-Z]+ )?\/\S*$/, 'write a method and a path, such as POST /reply.php?t=1'),
  form: z.record(z.string(), oneOrMore(scalar)).optional(),
  json: z.unknown().optional(),
  requestHeaders: z.record(z.string(), z.string()).optional(),
  status: z.int().min(100).max(599).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  response: z.unknown().optional(),
  expect: z.array(z.record(z.string(), z.unknown())),
});

/** One file by itself. That nothing needed is missing is checked once `extends` and `like` are worked in. */
export const ruleFileSchema = section({
  name: [name, "The engine's name, for people."],
  extends: [name, 'A bundled engine, or the path of a rule file from this one.'],
  charset: [charset, 'The charset of messages that name none. UTF-8 by default.'],
  ids: [choice(['numbers', 'words']), 'What ids are made of. Numbers by default.'],
  signs: [value, 'Holds on any page of this engine, so that it can be recognised.'],
  urls: [
    section({
      thread: [shapes, 'The shapes of links to a thread, the canonical one first.'],
      post: [shapes, 'The shapes of links to a post, the canonical one first.'],
      board: [shapes, 'The shapes of links to a board.'],
    }),
    "The forum's addresses.",
  ],
  rewrites: [
    z.array(z.union([z.literal('inherit'), rewrite])),
    'Turn friendly URLs into plain ones before any shape sees them. The first that matches is used.',
  ],
  secrets: [
    section({
      params: [oneOrMore(name), 'URL parameters that hold a session id or a token.'],
      patterns: [oneOrMore(pattern), 'Regular expressions for secrets with no fixed name.'],
    }),
    'What to take out of links and text.',
  ],
  dates: [
    section({
      order: [choice(['dmy', 'mdy']), 'How to read a date such as 03-04-2025.'],
      zone: [z.string().regex(/^[+-]\d\d:\d\d$/, 'write an offset such as "+08:00"'), 'The offset of local times.'],
      lastModified: [z.boolean(), 'Last-Modified is the time at which a page was made.'],
    }),
    'How to read dates.',
  ],
  content: [
    section({
      drop: [oneOrMore(selector), "Elements that are not the author's words."],
      remove: [oneOrMore(pattern), 'Regular expressions for HTML to take out, where no element holds it.'],
      alt: [oneOrMore(selector), 'Images that stand for their alt text.'],
      code: [oneOrMore(selector), 'Code blocks. `pre` by default.'],
      quote: [oneOrMore(selector), 'Quotes. `blockquote` by default.'],
      quotePost: [value, 'In a quote, the id of the quoted post.'],
      quoteAuthor: [value, "In a quote, its author's name."],
    }),
    "How to read a post's HTML.",
  ],
  source: [
    section({
      markup: [choice(MARKUPS), 'The markup that authors write. BBCode by default.'],
      dropTags: [oneOrMore(name), 'BBCode tags whose content is no part of the text.'],
      remove: [oneOrMore(pattern), 'Regular expressions for passages that are no part of the text.'],
      quotePost: [value, "In a BBCode quote's opening tag and what follows, the id of the quoted post."],
      quoteAuthor: [value, "In the same, its author's name."],
    }),
    'How to read submitted text.',
  ],
  views: [z.record(name, view.nullable()), 'The pages that show a thread, by name, tried in order.'],
  actions: [z.record(name, action.nullable()), 'The requests that change something, by name, tried in order.'],
  examples: [z.array(example), 'Exchanges and what they must give, for `threadtap rules test`.'],
})
  .extend({ format: z.literal(FORMAT_VERSION, `write "format: ${FORMAT_VERSION}", the one that this release reads`) })
  .meta({ title: 'threadtap rule file' });
