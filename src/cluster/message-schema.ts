import { z } from 'zod';
import type { Block, Content, Observation, Quote, View } from '../forum/observation.js';

/** `sequence` rises in a sensor's order of capture. Format 1 lacks it, and so does what a sensor had held back. */
export type Sequenced = Observation & { readonly sequence?: number };
export type Packed =
  | Exclude<Sequenced, View>
  | (Omit<View, 'blocks'> & { readonly sequence?: number; readonly blocks: readonly (Block | number)[] });

/** The end of the year 9999. */
const time = z.number().min(0).max(253_402_300_799_999);
const text = z.string().nullable();
export const span = z.tuple([time, time]).nullable();

// Loose objects, so that a field which a later sensor adds does not stop an earlier node.
const quote: z.ZodType<Quote> = z.looseObject({
  post: text,
  author: text,
  text: z.string(),
  quotes: z.lazy(() => z.array(quote)).optional(),
});

const content: z.ZodType<Content> = z.looseObject({
  text: z.string(),
  md5: z.string().regex(/^[\da-f]{32}$/),
  quotes: z.array(quote),
  links: z.array(z.looseObject({ href: z.string(), text: z.string() })),
  attachments: z.array(z.looseObject({ name: z.string(), href: text })),
  media: z.array(z.looseObject({ href: z.string() })).optional(),
  code: z.array(z.looseObject({ text: z.string() })),
  fields: z.record(z.string(), z.json()),
});

const block: z.ZodType<Block> = z.looseObject({
  post: z.string(),
  content: content.nullable(),
  author: text,
  authorId: z.string().optional(),
  editor: z.string().optional(),
  deleter: z.string().optional(),
  parent: text,
  posted: text,
  first: z.boolean().nullable(),
  deleted: z.boolean(),
});

const observed = {
  id: z.string(),
  site: z.string().min(1),
  time,
  requested: time,
  rendered: z.number().nullable(),
  threadUrl: text,
  postUrl: text,
  sequence: z.number().optional(),
};

const action = { ...observed, actor: z.string().optional() };

const observations: z.ZodType<Packed[]> = z.array(
  z.discriminatedUnion('kind', [
    z.looseObject({
      ...observed,
      kind: z.literal('view'),
      reader: z.looseObject({ hash: z.number(), crawler: z.boolean(), zone: text, referrer: text }).nullable(),
      thread: z.string(),
      title: text,
      board: text,
      boards: z.array(z.looseObject({ id: z.string(), name: text })).optional(),
      otherBoards: z.array(z.string()).optional(),
      audience: z.enum(['guest', 'member']).optional(),
      held: z.array(z.string()).optional(),
      deleted: z.boolean(),
      blocks: z.array(z.union([z.number(), block])),
    }),
    z.looseObject({
      ...action,
      kind: z.literal('write'),
      behavior: z.enum(['PNTB', 'RTB', 'ETB']),
      thread: text,
      post: text,
      board: text,
      otherBoards: z.array(z.string()).optional(),
      title: text,
      parent: text,
      content,
      source: z.string().optional(),
      shown: block.nullable(),
    }),
    z.looseObject({ ...action, kind: z.enum(['delete', 'restore']), thread: text, post: text }),
    z.looseObject({ ...action, kind: z.literal('rename'), thread: text, post: text, title: z.string() }),
    z.looseObject({ ...action, kind: z.literal('purge'), authorId: z.string() }),
    z.looseObject({ ...observed, kind: z.literal('conceal'), thread: z.string() }),
  ]),
);

export const messageSchema = z.object({
  source: z.string(),
  watched: span,
  missed: z.boolean().optional(),
  exclude: z
    .array(z.object({ site: z.string(), boards: z.array(z.string()), threads: z.array(z.string()) }))
    .optional(),
  observations,
});
