import { listOf, type Rewrite, type Rules } from './format.js';
import { memoize } from '../core/memoize.js';
import { Address, MAX_LENGTH, splitRequest, UrlShape, type IdKind } from './url-shape.js';

/** A forum's addresses, as its rule file gives them. */
export class ForumUrls {
  private readonly shapes: readonly UrlShape[];
  private readonly readers: { [Kind in IdKind]?: (url: string) => string | null } = {};

  private readonly rewrites: readonly (Rewrite & { readonly pattern: RegExp })[];

  constructor(private readonly rules: Rules) {
    this.rewrites = (rules.rewrites ?? []).map((rewrite) => ({ ...rewrite, pattern: new RegExp(rewrite.match) }));
    const { post, thread, board } = rules.urls ?? {};
    this.shapes = [post, thread, board].flatMap((texts) => listOf(texts)).map((text) => new UrlShape(text, rules.ids));
  }

  /** A URL as the forum itself would read it. */
  plain(url: string): string {
    if (url.length > MAX_LENGTH) return url;
    for (const { pattern, to, swap = {} } of this.rewrites) {
      const found = pattern.exec(url);
      if (!found) continue;
      const group = (_: string, number: string): string =>
        Object.entries(swap).reduce((text, [from, by]) => text.split(from).join(by), found[Number(number)] ?? '');
      return url.slice(0, found.index) + to.replace(/\$(\d)/g, group) + url.slice(found.index + found[0].length);
    }
    return url;
  }

  private readerOf(kind: IdKind): (url: string) => string | null {
    const shapes = this.shapes.filter((shape) => shape.text.includes(`{${kind}}`));
    return memoize((url) => {
      const address = new Address(this.plain(url));
      return shapes.map((shape) => shape.match(address)?.ids[kind]).find((id) => id !== undefined) ?? null;
    });
  }

  /** The id of this kind in a whole or relative URL. */
  link(url: string, kind: IdKind): string | undefined {
    return (this.readers[kind] ??= this.readerOf(kind))(url) ?? undefined;
  }

  /** The first shape of a kind with `{id}` for its id and no optional parts; null if it is not one address. */
  canonical(kind: 'thread' | 'post'): string | null {
    const text = listOf(this.rules.urls?.[kind])[0]
      ?.replace(/\([^()|]*\)|[&;]![^&;#]*/g, '')
      .replace('?=', '?')
      .replaceAll(`{${kind}}`, '{id}');
    return text === undefined || /[*(]|\{(?!id\})/.test(text) ? null : text;
  }
}

/** The thread or post that a URL names, by the rules' links and thread pages. Null if it names neither. */
export function identifyUrl(rules: Rules, url: string): { thread: string | null; post: string | null } | null {
  const urls = new ForumUrls(rules);
  const address = new Address(urls.plain(url));
  const pages = Object.values(rules.views ?? {})
    .flatMap((view) => listOf(view.request))
    .map((request) => new UrlShape(splitRequest(request).shape, rules.ids).match(address)?.ids);
  const idOf = (kind: IdKind): string | null =>
    urls.link(url, kind) ?? pages.find((ids) => ids?.[kind])?.[kind] ?? null;
  const [thread, post] = [idOf('thread'), idOf('post')];
  return thread === null && post === null ? null : { thread, post };
}
