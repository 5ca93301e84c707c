// A request and a response as CGI spells them (RFC 3875): variables in, and headers with a `Status` out.
import { endpointOf } from '../net/endpoints.js';
import { TextFields, type Fields } from './fields.js';
import type { Scheme } from './exchange.js';
import { Request, Response } from './heads.js';
import type { Peer } from './peer.js';
import { plainAddress } from './proxies.js';

const HEADER_PREFIX = 'HTTP_';
const STATUS_LINE = /^HTTP\/\d(?:\.\d)?[ \t]+(\d{3})/;
const STATUS = /^[1-9]\d\d(?!\d)/;

/** The request's headers are variables whose names are in upper case, with `_` for `-`. */
class Variables implements Fields {
  constructor(
    /** Names and values in turn. */
    private readonly list: readonly string[],
  ) {}

  /** As in PHP, the last of several counts: server configs often include defaults and then override one. */
  get(name: string): string | undefined {
    for (let at = this.list.length - 2; at >= 0; at -= 2) {
      if (this.list[at] === name) return this.list[at + 1] || undefined;
    }
    return undefined;
  }

  find(name: string, from: number): number {
    const { list } = this;
    const bare = name.toUpperCase().replaceAll('-', '_');
    const variable = HEADER_PREFIX + bare;
    const isUnprefixed = bare === 'CONTENT_TYPE' || bare === 'CONTENT_LENGTH';
    for (let at = 2 * from; at < list.length; at += 2) {
      if (list[at] === variable || (isUnprefixed && list[at] === bare && list[at + 1] !== '')) return at / 2;
    }
    return -1;
  }

  value(number: number): string {
    return this.list[2 * number + 1]!;
  }
}

/** The web server has read the request from the client, so its word on the host, scheme and address is believed. */
class CgiRequest extends Request {
  constructor(
    time: number,
    private readonly variables: Variables,
    method: string,
    peer: Peer,
  ) {
    const get = (name: string): string | undefined => variables.get(name);
    const query = get('QUERY_STRING');
    const remote = get('REMOTE_ADDR');
    const target =
      get('REQUEST_URI') ?? `${get('SCRIPT_NAME') ?? ''}${get('PATH_INFO') ?? ''}${query ? `?${query}` : ''}`;
    super(
      time,
      variables,
      method,
      target,
      peer,
      get('HTTP_HOST') ?? get('SERVER_NAME'),
      remote && plainAddress(remote),
    );
  }

  override get protocol(): 'fastcgi' {
    return 'fastcgi';
  }

  /** The plain HTTP connection on which the web server got this request was captured too. */
  override get isRelayed(): boolean {
    const { variables } = this;
    if (variables.get('REQUEST_SCHEME') !== 'http') return false;
    // Caddy does not give its own address. On loopback it is the client's.
    const end = (prefix: string): number[] =>
      endpointOf(
        variables.get(`${prefix}_ADDR`) ?? variables.get('REMOTE_ADDR') ?? '',
        Number(variables.get(`${prefix}_PORT`)),
      );
    return this.peer.flow.isAlsoCaptured([...end('REMOTE'), ...end('SERVER')]);
  }

  /** A CDN's own header is believed from a trusted web server, so that the CDN's many networks need not be listed. */
  override clientAddress(): string {
    const { proxies, address } = this.peer;
    return (proxies.trustIn(address) !== 'none' && proxies.namedByOwnHeader(this)) || super.clientAddress();
  }

  protected override ownScheme(): Scheme | null {
    const https = this.variables.get('HTTPS')?.toLowerCase();
    if (https !== undefined && https !== 'off') return 'https';
    return this.variables.get('REQUEST_SCHEME') === 'https' ? 'https' : 'http';
  }
}

/** Reads FastCGI's name-value pairs, given as latin1. Null if they are malformed or name no method. */
export function cgiRequest(pairs: string, time: number, peer: Peer): Request | null {
  const list: string[] = [];
  let at = 0;
  const byte = (): number => pairs.charCodeAt(at++);
  const length = (): number => {
    const first = byte();
    return first < 0x80 ? first : (first & 0x7f) * 2 ** 24 + byte() * 2 ** 16 + byte() * 2 ** 8 + byte();
  };
  while (at < pairs.length) {
    const nameLength = length();
    const valueLength = length();
    // A length that runs off the end is NaN, and fails this too.
    if (!(at + nameLength + valueLength <= pairs.length)) return null;
    list.push(pairs.slice(at, (at += nameLength)), pairs.slice(at, (at += valueLength)));
  }
  const variables = new Variables(list);
  const method = variables.get('REQUEST_METHOD');
  return method === undefined ? null : new CgiRequest(time, variables, method, peer);
}

/** Reads the headers with which a script's output begins; `head` ends with the empty line. */
export function cgiResponse(head: string, time: number): Response {
  const lines = [0];
  for (let at = 0; (at = head.indexOf('\n', at) + 1) > 0;) lines.push(at);
  const fields = new TextFields(head, lines);
  const at = fields.find('status', 0);
  const stated = at >= 0 ? STATUS.exec(fields.value(at))?.[0] : STATUS_LINE.exec(head)?.[1];
  return new Response(time, fields, Number(stated ?? (fields.find('location', 0) >= 0 ? 302 : 200)));
}
