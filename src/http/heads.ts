import type { Leg, RequestHead, ResponseHead, Scheme } from './exchange.js';
import type { Fields } from './fields.js';
import type { Peer } from './peer.js';
import { forwarded, type Trust } from './proxies.js';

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
    /** Who sent the request to the web server, where that is not the peer. */
    private readonly remoteAddress?: string,
  ) {
    super(time, fields);
    this.host = authority ?? this.header('host') ?? null;
    const absolute = target.startsWith('/') ? null : ABSOLUTE_TARGET.exec(target);
    const isHostBelieved = peer.proxies.hasListed && this.trust === 'all';
    const named = isHostBelieved && (this.list('x-forwarded-host').at(-1) ?? forwarded(this, 'host').at(-1));
    this.hostname = hostnameOf(named || absolute?.[1] || this.host || '');
    this.path = absolute ? target.slice(absolute[0].length).replace(/^(?!\/)/, '/') : target;
  }

  get protocol(): Leg['protocol'] {
    return 'http';
  }

  /** The same request was captured on its way to the web server that passed it on here. */
  get isRelayed(): boolean {
    return false;
  }

  scheme(): Scheme | null {
    const stated = this.trust !== 'none' && (this.list('x-forwarded-proto')[0] ?? forwarded(this, 'proto')[0]);
    return stated === 'http' || stated === 'https' ? stated : this.ownScheme();
  }

  clientAddress(): string {
    const { sender } = this;
    return this.trust === 'none' ? sender : this.peer.proxies.clientOf(this, sender);
  }

  leg(): Leg {
    const { peer, protocol, sender, isRelayed } = this;
    return { protocol, address: peer.serverAddress, port: peer.serverPort, sender, isRelayed };
  }

  protected ownScheme(): Scheme | null {
    const scheme = this.header(':scheme');
    return scheme === 'http' || scheme === 'https' ? scheme : null;
  }

  private get sender(): string {
    return this.remoteAddress ?? this.peer.address;
  }

  private get trust(): Trust {
    return this.peer.proxies.trustIn(this.sender);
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
