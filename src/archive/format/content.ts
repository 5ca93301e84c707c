import type { Content } from '../../forum/observation.js';
import { md5Of } from './schema.js';

/** What deltas are made over. The order is fixed, and the hash left out, so that a small edit changes few bytes. */
export function packContent({ text, quotes, links, attachments, code, fields }: Content): Buffer {
  return Buffer.from(JSON.stringify([text, quotes, links, attachments, code, fields]));
}

type Packed = [string, Content['quotes'], Content['links'], Content['attachments'], Content['code'], Content['fields']];

export function unpackContent(bytes: Buffer): Content {
  const [text, quotes, links, attachments, code, fields] = JSON.parse(bytes.toString()) as Packed;
  return { text, md5: md5Of(text), quotes, links, attachments, code, fields };
}

export function appended(first: Content, second: Content): Content {
  const text = `${first.text}\n${second.text}`;
  return {
    text,
    md5: md5Of(text),
    quotes: [...first.quotes, ...second.quotes],
    links: [...first.links, ...second.links],
    attachments: [...first.attachments, ...second.attachments],
    code: [...first.code, ...second.code],
    fields: first.fields,
  };
}
