import { isUnreadable } from '../../forum/counts.js';
import { Engine } from '../../forum/engine.js';
import { formPairs } from '../../forum/form.js';
import { forumLimits } from '../../forum/limits.js';
import { Messages } from '../../forum/messages.js';
import type { Body, Exchange, ExchangeReader, Head, RequestHead, ResponseHead } from '../../http/exchange.js';
import { decoderFor, UTF8 } from '../../markup/charset.js';
import { FORMAT_VERSION } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import type { Item } from '../../rules/pick.js';
import { Address } from '../../rules/url-shape.js';
import { best, groupBy } from './lists.js';
import { leavesOf, numbersIn, type Subject } from './probes.js';

/** How much of a capture is learnt from. All of it is held in memory, as DOMs too. */
export const learnLimits = { maxExchanges: 2000, maxBodyBytes: 48 * 2 ** 20 };

type Answered = Exchange & { readonly response: ResponseHead };

const KEPT_HEADERS = ['content-type', 'location', 'refresh', 'date', 'cookie'];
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
export class Recorder implements ExchangeReader<true> {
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

export interface Field {
  readonly source: 'query' | 'form';
  /** As a pick names it: an index is `*`, and a JSON value has its path. */
  readonly name: string;
  readonly value: string;
}

function fieldsOf({ request, requestBody }: Exchange, address: Address, charset = 'utf-8'): Field[] {
  const decoder = decoderFor(charset) ?? UTF8;
  const named = (source: Field['source'], pairs: readonly string[]): Field[] =>
    pairs.flatMap((name, at) => {
      if (at % 2) return [];
      const bytes = Buffer.from(pairs[at + 1]!, 'latin1');
      return [{ source, name: name.replace(/\[\d+\]/g, '[*]'), value: decoder(bytes, 0, bytes.length) }];
    });
  const [type, body] = [request.header('content-type') ?? '', requestBody.decode()!];
  const form = /json/i.test(type)
    ? leavesOf(Json.parse(body.toString())?.value).map(({ path, value }): Field => ({
        source: 'form',
        name: path,
        value,
      }))
    : named('form', formPairs(body, type, forumLimits.maxFormParts));
  return [...named('query', address.pairs), ...form];
}

/** One exchange, taken apart. As a subject, it is what an action's picks see. */
export class Recorded implements Subject {
  readonly method: string;
  readonly address: Address;
  readonly status: number;
  readonly fields: readonly Field[];
  /** The response: JSON if it parses as that, and markup otherwise. */
  readonly body: Item;
  readonly redirect: string | undefined;
  context: Messages;

  constructor(
    readonly exchange: Answered,
    /** Its place in time. */
    readonly at: number,
    engine: Engine,
  ) {
    this.method = exchange.request.method;
    this.status = exchange.response.status;
    this.address = new Address(exchange.request.path);
    this.fields = fieldsOf(exchange, this.address, engine.rules.charset);
    this.context = this.messages(engine);
    this.body = Json.parse(this.context.body().inner()) ?? this.context.body();
    this.redirect = this.context.redirect();
  }

  get isPage(): boolean {
    return this.method === 'GET' && this.status === 200;
  }

  /** The numbers in its path and short fields, any of which may be an id. */
  get numbers(): string[] {
    const values = this.fields.flatMap(({ name, value }) =>
      value === '' ? [name] : /^\S{1,40}$/.test(value) ? [value] : [],
    );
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

export interface Traffic {
  readonly charset: string | undefined;
  readonly all: readonly Recorded[];
}

export function takeApart(exchanges: readonly Answered[]): Traffic {
  const charset = charsetOf(exchanges);
  const engine = new Engine({ format: FORMAT_VERSION, name: '', charset });
  const inOrder = exchanges.toSorted((a, b) => a.request.time - b.request.time);
  const all = inOrder.flatMap((exchange, at) => {
    try {
      return [new Recorded(exchange, at, engine)];
    } catch (error) {
      if (isUnreadable(error)) return [];
      throw error;
    }
  });
  return { charset, all };
}
