import { z } from 'zod';
import type { Block, Content } from '../forum/observation.js';
import type { Packet } from '../sensor/packing.js';

/** The end of the year 9999. */
const time = z.number().min(0).max(253_402_300_799_999);
const text = z.string().nullable();
export const span = z.tuple([time, time]).nullable();

// Loose objects, so that a field which a later sensor adds does not stop an earlier node.
const content: z.ZodType<Content> = z.looseObject({
  text: z.string(),
  md5: z.string().regex(/^[\da-f]{32}$/),
  quotes: z.array(z.looseObject({ post: text, author: text, text: z.string() })),
  links: z.array(z.looseObject({ href: z.string(), text: z.string() })),
  attachments: z.array(z.looseObject({ name: z.string(), href: text })),
  code: z.array(z.looseObject({ text: z.string() })),
  fields: z.record(z.string(), z.json()),
});

const block: z.ZodType<Block> = z.looseObject({
  post: z.string(),
  content: content.nullable(),
  author: text,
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
};

const observations: z.ZodType<Packet['observations']> = z.array(
  z.discriminatedUnion('kind', [
    z.looseObject({
      ...observed,
      kind: z.literal('view'),
      reader: z.looseObject({ hash: z.number(), crawler: z.boolean(), zone: text, referrer: text }).nullable(),
      thread: z.string(),
      title: text,
      board: text,
      deleted: z.boolean(),
      blocks: z.array(z.union([z.number(), block])),
    }),
    z.looseObject({
      ...observed,
      kind: z.literal('write'),
      behavior: z.enum(['PNTB', 'RTB', 'ETB']),
      thread: text,
      post: text,
      board: text,
      title: text,
      parent: text,
      content,
      shown: block.nullable(),
    }),
    z.looseObject({ ...observed, kind: z.enum(['delete', 'restore']), thread: text, post: text }),
  ]),
);

export const messageSchema = z.object({ source: z.string(), watched: span, observations });
