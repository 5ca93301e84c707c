import type { RequestHead, ResponseHead } from './exchange.js';
import type { Fields } from './fields.js';
import type { Peer } from './peer.js';

const ABSOLUTE_TARGET = /^[a-z][a-z\d+.-]*:\/\/([^/?#]*)/i;
const NONE: readonly string[] = [];
const MAX_MEMBERS = 100;

export class Message {
  /** Several layers ask for the same header in turn. */
  private lastName = '';
  private lastValue: string | undefined = undefined;

  constructor(
    readonly time: number,
    protected readonly fields: Fields,
  ) {}

  header(name: string): string | undefined {
    if (name !== this.lastName) {
      const at = this.fields.find(name, 0);
      this.lastName = name;
      this.lastValue = at < 0 ? undefined : this.fields.value(at);
    }
    return this.lastValue;
  }

  /** The comma-separated members of all headers of this name, in lower case. */
  list(name: string): readonly string[] {
    let members = NONE;
    for (let at = this.fields.find(name, 0); at >= 0; at = this.fields.find(name, at + 1)) {
      if (members.length > MAX_MEMBERS) break;
      const value = this.fields.value(at).toLowerCase();
      const more = value.includes(',') ? value.split(',').map((member) => member.trim()) : [value];
      members = members === NONE ? more : members.concat(more);
    }
    return members;
  }
}

export class Request extends Message implements RequestHead {
  readonly host: string | null;
  readonly hostname: string | null;
  readonly path: string;

  constructor(
    time: number,
    fields: Fields,
    readonly method: string,
    readonly target: string,
    readonly peer: Peer,
    authority?: string,
  ) {
    super(time, fields);
    this.host = authority ?? this.header('host') ?? null;
    const absolute = target.startsWith('/') ? null : ABSOLUTE_TARGET.exec(target);
    const forwarded = peer.trustedBy ? this.list('x-forwarded-host').at(-1) : undefined;
    this.hostname = hostnameOf(forwarded || absolute?.[1] || this.host || '');
    this.path = absolute ? target.slice(absolute[0].length).replace(/^(?!\/)/, '/') : target;
  }

  scheme(): 'http' | 'https' | null {
    const stated = (this.peer.trustedBy && this.list('x-forwarded-proto')[0]) ?? this.header(':scheme');
    return stated === 'http' || stated === 'https' ? stated : null;
  }

  headerNames(): string[] {
    return this.fields.names();
  }

  clientAddress(): string {
    const { address, trustedBy } = this.peer;
    return trustedBy?.clientIn(this.list('x-forwarded-for'), address) ?? address;
  }
}

export class Response extends Message implements ResponseHead {
  constructor(
    time: number,
    fields: Fields,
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
