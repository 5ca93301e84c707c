import type { Body, Exchange, ResponseHead } from '../http/exchange.js';
import { decoderFor, sniff, UTF8, type TextReader } from '../markup/charset.js';
import { compileJsonPath, Json } from '../markup/json-path.js';
import { compileValue, firstText, textOf, type Context, type Item, type Sources } from '../rules/pick.js';
import { Region } from '../markup/region.js';
import { splitPairs, Address, type IdKind } from '../rules/url-shape.js';
import { Unreadable } from './counts.js';
import type { Engine } from './engine.js';
import { formPairs, valuesOf } from './form.js';
import type { ForumLimits } from './limits.js';
import type { Site } from './sites.js';

/** A body that the rules need has a gap or does not decode. The HTTP layer has counted why. */
export class BodyLost extends Error {}

const REFRESH_TARGET = /url\s*=\s*['"]?([^'"\s]+)/i;
const metaRefresh = compileValue({ css: 'meta[http-equiv=refresh i]', attr: 'content' });

const XML_DECLARATION = /^\s*<\?xml [^>]*/;
const XML_DECLARATION_BYTES = 100;

const charsetIn = (text: string | undefined): string | undefined =>
  /(?:charset|encoding)\s*=\s*["']?([\w.:-]{1,40})/i.exec(text ?? '')?.[1];

function decoderOf(label: string): TextReader {
  const decoder = label === 'utf-8' || label === 'UTF-8' ? UTF8 : decoderFor(label);
  if (!decoder) throw new Unreadable('unknown_charset');
  return decoder;
}

let lastDate = { text: '', time: NaN };

function parseHttpDate(text: string | undefined): number {
  if (text === undefined) return NaN;
  if (text !== lastDate.text) lastDate = { text, time: Date.parse(text) };
  return lastDate.time;
}

/** One exchange as the rules see it. Each body is decoded only when a pick first needs it. */
export class Messages implements Sources, Context {
  readonly sources = this;
  /** Bytes of the bodies that were decoded, as sent. */
  bytesRead = 0;
  /** The stretch of the page that its posts take up, once they are found. */
  postsSpan: { readonly page: Region; readonly start: number; readonly end: number } | null = null;
  /** The charset that the response names for itself as HTML, once its body has been read. */
  pageCharset: string | undefined;
  private page: Region | undefined;
  /** Stands for a response that has a gap. */
  private start: Buffer | undefined;
  private fields: readonly string[] | Json | undefined;

  constructor(
    readonly exchange: Exchange,
    private readonly response: ResponseHead,
    readonly address: Address,
    private readonly engine: Engine,
    readonly limits: ForumLimits,
    private readonly site?: Site,
  ) {}

  get status(): number {
    return this.response.status;
  }

  /** When the server made the response, by its own clock. */
  get rendered(): number | null {
    const modified = this.engine.dates.lastModified ? parseHttpDate(this.header('last-modified')) : NaN;
    const time = modified || parseHttpDate(this.header('date')) - 1000 * Math.max(0, Number(this.header('age')) || 0);
    return Number.isFinite(time) ? time : null;
  }

  private decode(body: Body): Buffer {
    if (body.length === 0 && !body.fault) return Buffer.alloc(0);
    const bytes = body.decode();
    if (!bytes) throw new BodyLost();
    this.bytesRead += body.length;
    return bytes;
  }

  /** A browser sends a form in the charset of the forum's pages, and names none. */
  private readonly formDecoder = (): TextReader => {
    const known =
      charsetIn(this.exchange.request.header('content-type')) ?? this.engine.rules.charset ?? this.site?.charset;
    if (known !== undefined) return decoderOf(known);
    // A redirect often bears PHP's default charset, whatever the pages are in.
    if (this.status !== 200) this.site?.book.waitForOthers();
    else if (this.exchange.responseBody.length > 0 && !this.exchange.responseBody.fault) this.body();
    return decoderOf(this.pageCharset ?? charsetIn(this.header('content-type')) ?? 'utf-8');
  };

  link(url: string, kind: IdKind): string | undefined {
    const id = this.engine.urls.link(url, kind);
    return id ?? (kind === 'thread' ? this.site?.addresses.threadIn(new Address(url)) : undefined);
  }

  header(name: string): string | undefined {
    return this.response.header(name);
  }

  request(which: 'url' | 'referer' | 'fields'): string | undefined {
    const { request } = this.exchange;
    if (which === 'fields') {
      const fields = this.formFields();
      return fields instanceof Json ? undefined : fields.filter((_, at) => at % 2 === 0).join('\n');
    }
    return which === 'url' ? request.path : request.header('referer');
  }

  cookie(name: string): readonly string[] {
    const wanted = name.replace(/\{(\w+)\}/g, (_, key: string) =>
      textOf(this.form(key)[0] ?? this.query(key)[0] ?? ''),
    );
    // PHP takes the first cookie of a name, and `valuesOf` the last.
    const cookies = (this.exchange.request.header('cookie') ?? '').split(/; */).reverse().join(';');
    const value = valuesOf(splitPairs(cookies, ';'), wanted, () => UTF8)[0] ?? '';
    return /^[\d|,]+$/.test(value) ? value.split(/[|,]/) : [];
  }

  query(name: string): readonly Item[] {
    return valuesOf(this.address.pairs, name, this.formDecoder);
  }

  private formFields(): readonly string[] | Json {
    if (!this.fields) {
      const body = this.decode(this.exchange.requestBody);
      const type = this.exchange.request.header('content-type') ?? '';
      // PHP and Rack end the type at a comma or a space too, and one body can be both a form and JSON.
      this.fields = /^[^;, ]*json/i.test(type)
        ? (Json.parse(body.toString()) ?? [])
        : formPairs(body, type, this.limits.maxFormParts);
    }
    return this.fields;
  }

  form(name: string): readonly Item[] {
    const fields = this.formFields();
    if (!(fields instanceof Json)) return valuesOf(fields, name, this.formDecoder);
    return /\[(?!\*\]|\d+\])/.test(name) ? [] : compileJsonPath(name)(fields);
  }

  /** If the response is HTML with a gap, makes `body` give the whole tags before that, and says so. */
  cutAtGap(): boolean {
    const bytes = this.exchange.responseBody.beforeGap?.();
    if (!bytes || !this.header('content-type')?.includes('html')) return false;
    this.start = bytes.subarray(0, bytes.lastIndexOf('>') + 1);
    return true;
  }

  body(): Region {
    if (!this.page) {
      const bytes = this.start ?? this.decode(this.exchange.responseBody);
      const type = this.header('content-type') ?? '';
      const stated = charsetIn(type);
      if (type.includes('json')) return (this.page = Region.of(bytes, decoderOf(stated ?? 'utf-8')));
      // Nearly every page is labelled UTF-8, and is spared the loading of the sniffer.
      const label =
        stated?.toLowerCase() === 'utf-8'
          ? 'UTF-8'
          : (sniff(bytes, stated) ??
            charsetIn(XML_DECLARATION.exec(bytes.toString('latin1', 0, XML_DECLARATION_BYTES))?.[0]));
      this.pageCharset = label;
      this.page = Region.of(
        bytes,
        decoderOf(label ?? this.engine.rules.charset ?? this.site?.charset ?? stated ?? 'utf-8'),
      );
    }
    return this.page;
  }

  /** The response's body as Latin-1 if it is whole and at most this long, and else the empty text. */
  shortBody(maxBytes: number): string {
    const { responseBody } = this.exchange;
    if (responseBody.length === 0 || responseBody.length > maxBytes) return '';
    return (this.page?.bytes ?? responseBody.decode())?.toString('latin1', 0, maxBytes) ?? '';
  }

  part(which: 'above' | 'below'): Region {
    if (!this.postsSpan) return this.body();
    const { page, start, end } = this.postsSpan;
    return which === 'above' ? page.stretch(0, start) : page.stretch(end, page.end);
  }

  redirect(): string | undefined {
    const location = this.header('location');
    if (location !== undefined) return location;
    return REFRESH_TARGET.exec(this.header('refresh') ?? firstText(metaRefresh, undefined, this) ?? '')?.[1];
  }
}
