import { addressText, ENDPOINT_WORDS, PORT } from '../net/endpoints.js';
import { otherSide, type FlowFacts, type Side } from '../net/flow.js';
import type { HttpContext } from './context.js';
import type { TrustedProxies } from './proxies.js';

/** The client's end of a connection. */
export class Peer {
  private judgedBy: TrustedProxies | null = null;
  private trusted = false;

  constructor(
    readonly flow: FlowFacts,
    readonly side: Side,
    /** Has the client that a PROXY protocol header named. */
    private readonly relay: { readonly announced: string | null },
    private readonly context: HttpContext,
  ) {}

  /** The client's port and the server's. */
  get ports(): string {
    const port = (side: Side): number => this.flow.endpoints[side * ENDPOINT_WORDS + PORT]!;
    return `${port(this.side)} ${port(otherSide(this.side))}`;
  }

  /** Who wrote the requests: behind the PROXY protocol that is the announced client, not the relay. */
  get address(): string {
    const address = addressText(this.flow.endpoints, this.side * ENDPOINT_WORDS);
    const { announced } = this.relay;
    return announced !== null && this.context.proxies.has(address) ? announced : address;
  }

  /** The proxies in force, if the requests' writer is one of them. */
  get trustedBy(): TrustedProxies | null {
    const { proxies } = this.context;
    if (this.judgedBy !== proxies) this.trusted = !proxies.isEmpty && proxies.has(this.address);
    this.judgedBy = proxies;
    return this.trusted ? proxies : null;
  }
}
