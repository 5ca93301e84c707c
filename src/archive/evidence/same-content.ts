// Whether two contents are one version: the same text, links, media and attachments.
import { hash } from 'node:crypto';
import type { Content } from '../../forum/observation.js';
import { NONE } from '../format/blanks.js';
import { sameText } from './similarity.js';

type Addressed = readonly { readonly href: string }[];

/** Parameters that sign an address, or that the forum adds for the reader. They change from view to view. */
const VOLATILE =
  /^(?:x-amz-.*|x-goog-.*|expires?|signature|sig|hmac|policy|key-pair-id|ex|is|hm|hilit|highlight|style)$/i;
/** In the forum's own addresses, a value like this is a token for one reader at one time. */
const TOKEN = /^(?=.*[a-z])[\w%+/=-]{16,}$/i;

function stableAddress(href: string): string {
  const isOwn = !/^(?:[a-z][\w+.-]*:|\/\/)/i.test(href);
  const [path = '', query = ''] = href.replace(/^(?:https?:|(?:\.{0,2}\/(?!\/))+)/i, '').split(/\?(.*)/s);
  const isStable = (parameter: string): boolean => {
    const [name = '', value = ''] = parameter.split(/=(.*)/s);
    return !VOLATILE.test(name) && !(isOwn && TOKEN.test(value));
  };
  return `${path}?${query.split('&').filter(isStable).join('&')}`;
}

function includesAll(all: Addressed, some: Addressed): boolean {
  if (some.every(({ href }, at) => href === all[at]?.href)) return true;
  const known = new Set(all.map(({ href }) => stableAddress(href)));
  return some.every(({ href }) => known.has(stableAddress(href)));
}

const sameSet = (a: Addressed, b: Addressed): boolean =>
  a.length + b.length === 0 || (includesAll(a, b) && includesAll(b, a));

export function sameAddresses(a: Content, b: Content): boolean {
  return sameSet(a.links, b.links) && sameSet(a.media ?? NONE, b.media ?? NONE);
}

/** The page has every address of the form, whether as a link or as an embed. */
export function showsAddresses(page: Content, form: Content): boolean {
  return includesAll([...page.links, ...(page.media ?? NONE)], [...form.links, ...(form.media ?? NONE)]);
}

/** Every attachment of `some` is in `all`. Guests are often shown a name without its address. */
export function showsAttachments(all: Content, some: Content): boolean {
  return some.attachments.every(({ name, href }) =>
    all.attachments.some(
      (other) =>
        other.name === name &&
        (href === null ||
          other.href === null ||
          href === other.href ||
          stableAddress(href) === stableAddress(other.href)),
    ),
  );
}

export function sameContent(a: Content | undefined, b: Content): boolean {
  return (
    a === b ||
    (a !== undefined && sameText(a, b) && sameAddresses(a, b) && showsAttachments(a, b) && showsAttachments(b, a))
  );
}

/** `after` is `before` with other words in place of a bare link, as when the forum has fetched a preview of it. */
export function differsByPreview(before: Content, after: Content): boolean {
  const bare = before.links.filter(({ href, text }) => text === href && before.text.includes(href));
  if (bare.length === 0 || !sameSet(before.links, after.links)) return false;
  const start = before.text.slice(0, before.text.indexOf(bare[0]!.href));
  const end = before.text.slice(before.text.lastIndexOf(bare.at(-1)!.href) + bare.at(-1)!.href.length);
  return after.text.startsWith(start.trimEnd()) && after.text.endsWith(end.trimStart());
}

/** Tells one submitted form from another. It is not MD5, with which an author could hide an edit. */
export function formKey({ text, links, media = NONE }: Content): string {
  return hash('sha256', [text, ...[...links, ...media].map(({ href }) => href)].join('\0'), 'base64url').slice(0, 27);
}
