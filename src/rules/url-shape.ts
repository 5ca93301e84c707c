import { escapeRegExp } from '../core/wildcard.js';

export const ID_KINDS = ['thread', 'post', 'board', 'parent'] as const;
export type IdKind = (typeof ID_KINDS)[number];
export type Ids = { [Kind in IdKind]?: string };

const UUID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}';

export const ID_STYLES = ['numbers', 'words', 'federated'] as const;
export type IdStyle = (typeof ID_STYLES)[number];

/** What an id looks like, as a pattern. A federated post's id is its address on its own server. */
export const ID_PATTERNS: Readonly<Record<IdStyle, string>> = {
  numbers: '\\d{1,20}',
  words: '[\\w-]{1,64}',
  federated: `(?:${UUID}|\\d{1,20}|https?://[!-~]{1,500})`,
};

/** The same inside a URL, where an address is escaped and a number must not be cut short. */
const ID_IN_URL: Readonly<Record<IdStyle, string>> = {
  numbers: `0{0,20}(${ID_PATTERNS.numbers})(?!\\d)`,
  words: `(${ID_PATTERNS.words})`,
  federated: `(${UUID}|\\d{1,20}(?!\\d)|https?%3[Aa][^/]{1,1500}|https?://[!-~]{1,500})`,
};

/** Longer paths and values fit no shape, which bounds the work of a wildcard. */
export const MAX_LENGTH = 2000;
const MAX_WILDCARDS = 2;

function unescapeAscii(text: string): string {
  if (!text.includes('%') && !text.includes('+')) return text;
  // Unlike decodeURIComponent, this gives bytes and never throws. Its %uXXXX is no part of a URL.
  return unescape(text.replaceAll('+', ' ').replaceAll('%u', '%25u'));
}

/** Names and values in turn, with each escape as the latin1 character of its byte. */
export function splitPairs(text: string, separator: string | RegExp): string[] {
  const pairs: string[] = [];
  for (const pair of text.split(separator)) {
    const at = pair.indexOf('=');
    if (at >= 0) pairs.push(unescapeAscii(pair.slice(0, at)), unescapeAscii(pair.slice(at + 1)));
    else if (pair) pairs.push(unescapeAscii(pair), '');
  }
  return pairs;
}

/** The path of a whole or relative URL, starting with a slash. */
export function pathOf(url: string): string {
  const mark = url.indexOf('?');
  const path = mark < 0 ? url : url.slice(0, mark);
  const local = path.includes('//') ? path.replace(/^(?:https?:)?\/\/[^/]+(?=\/)/i, '') : path;
  return local.startsWith('/') ? local : `/${local}`;
}

/** A URL, whole or relative, taken apart no further than needed. */
export class Address {
  /** Starts with a slash. */
  readonly path: string;
  readonly query: string;
  readonly fragment: string;
  private split: string[] | undefined;

  constructor(url: string) {
    const hash = url.indexOf('#');
    this.fragment = hash < 0 ? '' : url.slice(hash + 1);
    const rest = hash < 0 ? url : url.slice(0, hash);
    const mark = rest.indexOf('?');
    this.query = mark < 0 ? '' : rest.slice(mark + 1);
    this.path = pathOf(rest);
  }

  /** Both `&` and `;` part the parameters. */
  get pairs(): readonly string[] {
    return (this.split ??= splitPairs(this.query, this.query.includes(';') ? /[&;]/ : '&'));
  }

  /** The last of that name, as PHP takes it. */
  param(name: string): string | undefined {
    const { pairs } = this;
    for (let at = pairs.length - 2; at >= 0; at -= 2) if (pairs[at] === name) return pairs[at + 1];
    return undefined;
  }
}

export { escapeRegExp };

/** One part of a shape as a pattern, with the ids that its groups hold. */
class Template {
  readonly pattern: RegExp;
  private readonly kinds: IdKind[] = [];

  constructor(text: string, style: IdStyle, before: string, wildcard: string) {
    if (text.split('/').some((segment) => (segment.match(/\*+/g)?.length ?? 0) > MAX_WILDCARDS))
      throw new Error(`more than ${MAX_WILDCARDS} wildcards in one part cost too much to match`);
    if (text.split('**').length > 2) throw new Error('** may stand only once');
    const choices: boolean[] = [];
    const source = text.replace(/\{[^}]*\}|\*\*|[^]/g, (piece) => {
      if (piece === '*') return wildcard;
      if (piece === '**') return '.*';
      if (piece === '(') return (choices.push(false), '(?:');
      if (piece === '|' || piece === ')') {
        const isChoice = choices.pop();
        if (isChoice === undefined) throw new Error(`${piece} needs a ( before it`);
        if (piece === '|') choices.push(true);
        return piece === ')' && !isChoice ? ')?' : piece;
      }
      if (!piece.startsWith('{')) return escapeRegExp(piece);
      const kind = ID_KINDS.find((name) => piece === `{${name}}`);
      if (!kind) throw new Error(`${piece} is none of ${ID_KINDS.map((name) => `{${name}}`).join(', ')}`);
      this.kinds.push(kind);
      return ID_IN_URL[style];
    });
    if (choices.length > 0) throw new Error('a ( is not closed');
    this.pattern = new RegExp(`${before}(?:${source})$`);
  }

  /** Where the match starts, or -1. The ids go into `ids`. */
  match(text: string, ids: Ids): number {
    const found = text.length > MAX_LENGTH ? null : this.pattern.exec(text);
    if (!found) return -1;
    for (let at = 0; at < this.kinds.length; at++) {
      const id = found[at + 1];
      if (id !== undefined && id !== '0') ids[this.kinds[at]!] = id.includes('%') ? unescape(id) : id;
    }
    return found.index;
  }
}

interface Parameter {
  readonly written: string;
  readonly name: string;
  readonly absent: boolean;
  readonly value: Template | null;
}

export interface ShapeMatch {
  readonly ids: Ids;
  /** The part of the path in front of the shape, with both slashes. */
  readonly folder: string;
}

/** A family of URLs, written like one of them: `view.php?t={thread}&!print`. The rules reference gives the syntax. */
export class UrlShape {
  private readonly path: Template;
  private readonly parameters: readonly Parameter[];
  private readonly fragment: Template | null;

  constructor(
    readonly text: string,
    style: IdStyle = 'numbers',
  ) {
    const [, path, query = '', fragment] = /^([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s.exec(text)!;
    this.path = new Template(path!.replace(/^\//, ''), style, path!.startsWith('/') ? '^/' : '/', '[^/]*');
    this.fragment = fragment ? new Template(fragment, style, '^', '.*') : null;
    this.parameters = (query ? query.split(/[&;]/) : []).map((written) => {
      const [, bang, name, value] = /^(!?)([^=]*)(?:=(.*))?$/s.exec(written)!;
      const template = value === undefined ? null : new Template(value, style, '^', '.*');
      return { written, name: name!, absent: bang === '!', value: template };
    });
  }

  /** The pattern of the paths that can fit. */
  get pathSource(): string {
    return this.path.pattern.source;
  }

  match(address: Address): ShapeMatch | null {
    const ids: Ids = {};
    const at = this.path.match(address.path, ids);
    if (at < 0) return null;
    for (const parameter of this.parameters) if (!holds(parameter, address, ids)) return null;
    if (this.fragment && this.fragment.match(address.fragment, ids) < 0) return null;
    return { ids, folder: address.path.slice(0, at + 1) };
  }

  /** The parameters of the shape that an address lacks; null if its path is another. */
  unmet(address: Address): string[] | null {
    if (this.path.match(address.path, {}) < 0) return null;
    return this.parameters.filter((parameter) => !holds(parameter, address, {})).map(({ written }) => written);
  }
}

function holds({ name, absent, value }: Parameter, address: Address, ids: Ids): boolean {
  // A value with no name is matched against the start of the query, as in `index.php?threads/12/`.
  const found = name === '' ? address.pairs[0] : address.param(name);
  return (found !== undefined && (!value || value.match(found, absent ? {} : ids) >= 0)) !== absent;
}

/** `POST reply.php?t={thread}`: methods parted by `|`, GET if none is given, and a shape. */
export function splitRequest(text: string): { readonly methods: readonly string[]; readonly shape: string } {
  const [, methods = 'GET', shape] = /^(?:([A-Z|]+) +)?(.*)$/s.exec(text)!;
  if (/\s/.test(shape!)) throw new Error('write a method in capitals, one space, and a URL with no space');
  return { methods: methods.split('|'), shape: shape! };
}
