import { HTTPParser } from 'http-parser-js';
import type { RequestHead, ResponseHead } from './exchange.js';
import type { Peer } from './peer.js';

const parser = new HTTPParser(HTTPParser.REQUEST);
const ABSOLUTE_TARGET = /^[a-z][a-z\d+.-]*:\/\/([^/?#]*)/i;
const NONE: readonly string[] = [];

/** Header lines as names and values in turn. A bare CR counts as a space, as RFC 9112 allows. */
export function parseFields(text: string): string[] {
  const fields: string[] = [];
  for (let at = 0, end; (end = text.indexOf('\n', at)) >= 0; at = end + 1) {
    const line = text.slice(at, text.charCodeAt(end - 1) === 13 ? end - 1 : end);
    parser.parseHeader(line.includes('\r') ? line.replaceAll('\r', ' ') : line, fields);
  }
  return fields;
}

export class Message {
  constructor(
    readonly time: number,
    private readonly fields: readonly string[],
  ) {}

  header(name: string): string | undefined {
    const at = this.find(name, 0);
    return at < 0 ? undefined : this.fields[at + 1];
  }

  /** The comma-separated members of all headers of this name, in lower case. */
  list(name: string): readonly string[] {
    let members = NONE;
    for (let at = this.find(name, 0); at >= 0; at = this.find(name, at + 2)) {
      if (members.length > MAX_MEMBERS) break;
      const value = this.fields[at + 1]!.toLowerCase();
      members = members.concat(value.includes(',') ? value.split(',').map((member) => member.trim()) : value);
    }
    return members;
  }

  private find(name: string, from: number): number {
    const { fields } = this;
    for (let at = from; at < fields.length; at += 2) {
      if (fields[at]!.length === name.length && fields[at]!.toLowerCase() === name) return at;
    }
    return -1;
  }
}

const MAX_MEMBERS = 100;

export class Request extends Message implements RequestHead {
  readonly host: string | null;
  readonly hostname: string | null;
  readonly path: string;

  constructor(
    time: number,
    fields: readonly string[],
    readonly method: string,
    readonly target: string,
    readonly peer: Peer,
  ) {
    super(time, fields);
    this.host = this.header(':authority') ?? this.header('host') ?? null;
    const absolute = target.startsWith('/') ? null : ABSOLUTE_TARGET.exec(target);
    const forwarded = peer.trustedBy ? this.list('x-forwarded-host').at(-1) : undefined;
    this.hostname = hostnameOf(forwarded || absolute?.[1] || this.host || '');
    this.path = absolute ? target.slice(absolute[0].length).replace(/^(?!\/)/, '/') : target;
  }

  clientAddress(): string {
    const { address, trustedBy } = this.peer;
    return trustedBy?.clientIn(this.list('x-forwarded-for'), address) ?? address;
  }
}

export class Response extends Message implements ResponseHead {
  constructor(
    time: number,
    fields: readonly string[],
    readonly status: number,
  ) {
    super(time, fields);
  }
}

/** Drops a user, a port and the dot of the DNS root. */
function hostnameOf(authority: string): string | null {
  const start = authority.indexOf('@') + 1;
  const colon = authority.indexOf(':', authority.startsWith('[', start) ? authority.indexOf(']') : start);
  const name = authority.slice(start, colon < 0 ? undefined : colon).toLowerCase();
  return (name.endsWith('.') ? name.slice(0, -1) : name) || null;
}
