import { hash } from 'node:crypto';
import type { Content } from '../../forum/observation.js';
import type { VersionBody } from './records.js';

export function md5Of(text: string): string {
  return hash('md5', text);
}

/** The order is fixed, and the hash left out, so that a small edit changes few bytes. Format 1 had the first six. */
export type PackedBody = [
  text: string,
  quotes: Content['quotes'],
  links: Content['links'],
  attachments: Content['attachments'],
  code: Content['code'],
  fields: Content['fields'],
  media?: Content['media'] | null,
  partial?: boolean,
  source?: string | null,
  editor?: string | null,
];

export function bodyTo({ content, source, editor }: VersionBody): PackedBody {
  const { text, quotes, links, attachments, code, fields, media, partial } = content;
  return media || partial || source !== null || editor !== null
    ? [text, quotes, links, attachments, code, fields, media ?? null, partial ?? false, source, editor]
    : [text, quotes, links, attachments, code, fields];
}

export function bodyFrom(packed: PackedBody): VersionBody {
  const [text, quotes, links, attachments, code, fields, media, partial, source = null, editor = null] = packed;
  const plain = { text, md5: md5Of(text), quotes, links, attachments, code, fields };
  const content = media || partial ? { ...plain, ...(media && { media }), ...(partial && { partial }) } : plain;
  return { content, source, editor };
}

/** What deltas are made over. */
export function packBody(body: VersionBody): Buffer {
  return Buffer.from(JSON.stringify(bodyTo(body)));
}

export function unpackBody(bytes: Buffer): VersionBody {
  return bodyFrom(JSON.parse(bytes.toString()) as PackedBody);
}

export function appended(first: Content, second: Content): Content {
  const text = `${first.text}\n${second.text}`;
  const media = [...(first.media ?? []), ...(second.media ?? [])];
  return {
    text,
    md5: md5Of(text),
    quotes: [...first.quotes, ...second.quotes],
    links: [...first.links, ...second.links],
    attachments: [...first.attachments, ...second.attachments],
    code: [...first.code, ...second.code],
    fields: first.fields,
    ...(media.length > 0 && { media }),
  };
}
