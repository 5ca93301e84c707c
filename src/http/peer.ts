import { addressText, ENDPOINT_WORDS, otherSide, PORT, type Side } from '../net/endpoints.js';
import type { FlowFacts } from '../net/flow.js';
import type { HttpContext } from './context.js';
import type { TrustedProxies } from './proxies.js';

/** The client's end of a connection. */
export class Peer {
  private ownAddress: string | null = null;

  constructor(
    readonly flow: FlowFacts,
    readonly side: Side,
    /** Has the client that a PROXY protocol header named. */
    private readonly relay: { readonly announced: string | null },
    private readonly context: HttpContext,
  ) {}

  get proxies(): TrustedProxies {
    return this.context.proxies;
  }

  /** The client's port and the server's. */
  get ports(): string {
    return `${this.flow.endpoints[this.side * ENDPOINT_WORDS + PORT]!} ${this.serverPort}`;
  }

  get serverPort(): number {
    return this.flow.endpoints[otherSide(this.side) * ENDPOINT_WORDS + PORT]!;
  }

  get serverAddress(): string {
    return addressText(this.flow.endpoints, otherSide(this.side) * ENDPOINT_WORDS);
  }

  /** Who wrote the requests: behind the PROXY protocol that is the announced client, not the relay. */
  get address(): string {
    const address = (this.ownAddress ??= addressText(this.flow.endpoints, this.side * ENDPOINT_WORDS));
    const { announced } = this.relay;
    return announced !== null && this.proxies.trustIn(address) !== 'none' ? announced : address;
  }
}
