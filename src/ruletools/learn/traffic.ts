import { isUnreadable } from '../../forum/counts.js';
import { Engine } from '../../forum/engine.js';
import { formPairs } from '../../forum/form.js';
import { forumLimits } from '../../forum/limits.js';
import { Messages } from '../../forum/messages.js';
import { isAnonymous } from '../../forum/reading.js';
import type { Body, Exchange, ExchangeReader, Head, RequestHead, ResponseHead } from '../../http/exchange.js';
import { decoderFor, UTF8 } from '../../markup/charset.js';
import { FORMAT_VERSION, type Rules } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import type { Item } from '../../rules/pick.js';
import { Address } from '../../rules/url-shape.js';
import { best, groupBy } from './lists.js';
import { leavesOf, numbersIn, type PickTarget } from './picks.js';

/** How much of a capture is learnt from. All of it is held in memory, as DOMs too. */
const learnLimits = { maxExchanges: 2000, maxBodyBytes: 48 * 2 ** 20 };

type Answered = Exchange & { readonly response: ResponseHead };

const METHOD_HEADER = 'X-HTTP-Method-Override';
const KEPT_HEADERS = [
  'content-type',
  'content-disposition',
  'location',
  'refresh',
  'date',
  'cookie',
  'authorization',
  'origin',
  'x-forwarded-proto',
  METHOD_HEADER.toLowerCase(),
];
const isText = (head: Head): boolean => /html|xml|json|text\/plain|^$/i.test(head.header('content-type') ?? '');

function copyHead(head: Head): Head {
  const headers = new Map(KEPT_HEADERS.map((name) => [name, head.header(name)]));
  return { time: head.time, header: (name) => headers.get(name) };
}

function copyBody(body: Body): Body | null {
  const decoded = body.length === 0 ? Buffer.alloc(0) : body.decode();
  const bytes = decoded && Buffer.from(decoded);
  return bytes && { length: bytes.length, decode: () => bytes };
}

/** Keeps one host's pages, forms and redirects, so that they can be read many times. */
export class TrafficRecorder implements ExchangeReader<true> {
  readonly exchanges: Answered[] = [];
  /** Requests for other hosts, by host. */
  readonly others = new Map<string, number>();
  /** Whether traffic past the limits was left out. */
  full = false;
  private bytes = 0;

  constructor(private readonly host: string) {}

  plan({ hostname }: RequestHead): true | undefined {
    if (hostname === this.host) {
      this.full ||= this.exchanges.length >= learnLimits.maxExchanges || this.bytes >= learnLimits.maxBodyBytes;
      return !this.full || undefined;
    }
    if (hostname !== null && (this.others.has(hostname) || this.others.size < forumLimits.maxOtherHosts))
      this.others.set(hostname, (this.others.get(hostname) ?? 0) + 1);
    return undefined;
  }

  wantsRequestBody(): boolean {
    return true;
  }

  wantsResponseBody(_plan: true, response: ResponseHead): boolean {
    return isText(response);
  }

  read(_plan: true, exchange: Exchange): void {
    const { request, response, time } = exchange;
    if (!response || !isText(response) || response.status === 304 || response.status < 200) return;
    const [requestBody, responseBody] = [copyBody(exchange.requestBody), copyBody(exchange.responseBody)];
    if (!requestBody || !responseBody) return;
    this.bytes += requestBody.length + responseBody.length;
    const { method, target, host, hostname, path } = request;
    const id = String(this.exchanges.length);
    this.exchanges.push({
      request: { ...copyHead(request), method, target, host, hostname, path, clientAddress: () => '0.0.0.0' },
      response: { ...copyHead(response), status: response.status },
      requestBody,
      responseBody,
      time,
      identity: () => id,
    });
  }
}

export interface RequestField {
  readonly source: 'query' | 'form';
  /** As a pick names it: an index is `*`, and a JSON value has its path. */
  readonly name: string;
  readonly value: string;
  /** The number that its name holds in place of the `*`, as in `a12_text`. */
  readonly inName?: string;
}

/** A field's name with `*` for each index, and for a hash that differs by login. */
const withWildcards = (name: string): string =>
  name
    .replace(/\[\d+\]/g, '[*]')
    .replace(/(?<=[a-z]{2}[_-])(?=[a-f]*\d)[\da-f]{8,}$|^(?=[a-f]*\d)[\da-f]{8,}(?=[_-][a-z]{2})/i, '*');

const NUMBERED_NAME = /^([a-z_[-]+)(\d+)([a-z_[\]-]*)$/i;

/** The names, with `*` for the number, of fields that forms have once for each post. */
function numberedFields(exchanges: readonly Answered[]): Set<string> {
  const names = exchanges.flatMap(({ responseBody }) =>
    [
      ...responseBody
        .decode()!
        .toString('latin1')
        .matchAll(/<(?:input|button|textarea)\b[^<>]{0,300}?\bname=["']([\w[\]-]{2,60})["']/gi),
    ].map(([, name]) => name!),
  );
  const groups = groupBy(new Set(names.filter((name) => NUMBERED_NAME.test(name))), (name) => name.replace(/\d+/, '*'));
  // `poll_1` and `poll_2` only count, but a prefix that several fields share names one thing that they all act on.
  const several = [...groups]
    .filter(([name, { length }]) => length > 1 && /\*[_-][a-z]/i.test(name))
    .map(([name]) => name);
  const prefixes = new Set(several.map((name) => name.split('*')[0]));
  const lists = [...groups].filter(
    ([name, { length }]) => length > 1 && /\[\*\]|(?:del|remov|hid|edit|text|content|message)\w*\*$/i.test(name),
  );
  return new Set([
    ...[...groups.keys()].filter((name) => prefixes.has(name.split('*')[0])),
    ...lists.map(([name]) => name),
  ]);
}

function fieldsOf(
  { request, requestBody }: Exchange,
  address: Address,
  numbered: ReadonlySet<string>,
  charset = 'utf-8',
): RequestField[] {
  const decoder = decoderFor(charset) ?? UTF8;
  const named = (source: RequestField['source'], pairs: readonly string[]): RequestField[] =>
    pairs.flatMap((name, at) => {
      if (at % 2) return [];
      const bytes = Buffer.from(pairs[at + 1]!, 'latin1');
      const [value, general] = [decoder(bytes, 0, bytes.length), name.replace(/\d+/, '*')];
      return [
        numbered.has(general)
          ? { source, name: general, value, inName: /\d+/.exec(name)?.[0] }
          : { source, name: withWildcards(name), value },
      ];
    });
  const [type, body] = [request.header('content-type') ?? '', requestBody.decode()!];
  const form = /json/i.test(type)
    ? leavesOf(Json.parse(body.toString())?.value).map(({ path, value }): RequestField => ({
        source: 'form',
        name: path,
        value,
      }))
    : named('form', formPairs(body, type, forumLimits.maxFormParts));
  return [...named('query', address.pairs), ...form];
}

/** One exchange, taken apart. As a target, it is what an action's picks see. */
export class ParsedExchange implements PickTarget {
  readonly method: string;
  readonly address: Address;
  readonly status: number;
  readonly fields: readonly RequestField[];
  /** The response: JSON if it parses as that, and markup otherwise. */
  readonly body: Item;
  readonly redirect: string | undefined;
  context: Messages;

  constructor(
    readonly exchange: Answered,
    /** Its place in time. */
    readonly at: number,
    engine: Engine,
    numbered: ReadonlySet<string>,
  ) {
    this.method = engine.methodOf(exchange.request);
    this.status = exchange.response.status;
    this.address = new Address(exchange.request.path);
    this.fields = fieldsOf(exchange, this.address, numbered, engine.rules.charset);
    this.context = this.messages(engine);
    this.body = Json.parse(this.context.body().inner()) ?? this.context.body();
    this.redirect = this.context.redirect();
  }

  get isPage(): boolean {
    return this.method === 'GET' && this.status === 200;
  }

  get isAnonymous(): boolean {
    return isAnonymous({ messages: this.context });
  }

  /** The numbers in its path and short fields, any of which may be an id. */
  get numbers(): string[] {
    const values = this.fields.flatMap(({ name, value, inName = '' }) => [
      inName,
      // A slug may follow the id.
      value === '' ? name : (/^\S{1,40}$|^\d+(?=[/-]\S*$)/.exec(value)?.[0] ?? ''),
    ]);
    const plain = [...this.address.path.split('/'), ...values].filter(
      (text) => !/^[\da-f]{8,}$/i.test(text) || /^\d+$/.test(text),
    );
    return plain.flatMap((text) => numbersIn(text.replace(/%[\da-f]{2}/gi, '')));
  }

  /** From now on, links and redirects are read by this engine's `urls`. */
  readWith(engine: Engine): void {
    this.context = this.messages(engine);
  }

  private messages(engine: Engine): Messages {
    return new Messages(this.exchange, this.exchange.response, this.address, engine, forumLimits);
  }
}

/** The charset of most pages, if it is not UTF-8. Browsers send forms in it. */
function charsetOf(exchanges: readonly Answered[]): string | undefined {
  const labels = exchanges.flatMap(({ response, responseBody }) => {
    const declared = `${response.header('content-type')} ${responseBody.decode()!.toString('latin1', 0, 1024)}`;
    return /charset=["']?([\w-]{1,40})/i.exec(declared)?.[1]?.toLowerCase() ?? [];
  });
  const usual = best(groupBy(labels, String).values(), (same) => same.length)?.[0];
  return usual !== undefined && (decoderFor(usual) ?? UTF8) !== UTF8 ? usual : undefined;
}

export interface ParsedTraffic {
  /** What a rule file must say before any exchange can be read. */
  readonly basics: Pick<Rules, 'charset' | 'methodHeader'>;
  readonly all: readonly ParsedExchange[];
}

export function parseTraffic(exchanges: readonly Answered[]): ParsedTraffic {
  const overrides = exchanges.some(({ request }) => request.header(METHOD_HEADER.toLowerCase()) !== undefined);
  const basics = { charset: charsetOf(exchanges), methodHeader: overrides ? METHOD_HEADER : undefined };
  const engine = new Engine({ format: FORMAT_VERSION, name: '', ...basics });
  const numbered = numberedFields(exchanges);
  const inOrder = exchanges.toSorted((a, b) => a.request.time - b.request.time);
  const all = inOrder.flatMap((exchange, at) => {
    try {
      return [new ParsedExchange(exchange, at, engine, numbered)];
    } catch (error) {
      if (isUnreadable(error)) return [];
      throw error;
    }
  });
  return { basics, all };
}
