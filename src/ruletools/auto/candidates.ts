// The bundled engines, as rules to try on a site's traffic.
import { isUnreadable } from '../../forum/counts.js';
import type { Engine } from '../../forum/engine.js';
import { forumLimits } from '../../forum/limits.js';
import { chosenEngine } from '../../forum/sites.js';
import type { Body, Exchange } from '../../http/exchange.js';
import { Region } from '../../markup/region.js';
import { bundledEngines } from '../../rules/files.js';
import { listOf } from '../../rules/format.js';
import { compileValue, holds, type Picker } from '../../rules/pick.js';

export interface BundledEngine {
  readonly name: string;
  readonly engine: Engine;
  readonly signs: Picker;
}

let all: readonly BundledEngine[] | undefined;

export function candidateOf(name: string, engine: Engine): BundledEngine {
  // `after` finds text anywhere, and so also in a post.
  const signs = listOf(engine.rules.signs).filter((sign) => typeof sign === 'string' || sign.after === undefined);
  return { name, engine, signs: compileValue(signs) };
}

export function bundledCandidates(): readonly BundledEngine[] {
  return (all ??= bundledEngines().map((name) => candidateOf(name, chosenEngine({ engine: name }))));
}

/** One for each exchange, so that its page is tokenized once for all engines. */
const pages = new WeakMap<Exchange, Region>();

/** `exchange` must be `shareable`. */
export function bearsSigns({ signs }: BundledEngine, exchange: Exchange): boolean {
  const { responseBody } = exchange;
  const bytes = responseBody.length > 0 ? responseBody.decode() : null;
  if (bytes === null) return false;
  if (!pages.has(exchange)) pages.set(exchange, Region.of(bytes));
  try {
    return holds(signs, pages.get(exchange), { limits: forumLimits });
  } catch (error) {
    if (isUnreadable(error)) return false;
    throw error;
  }
}

function decodedOnce(body: Body): Body {
  let bytes: Buffer | null | undefined;
  return {
    length: body.length,
    fault: body.fault,
    decode: () => (bytes === undefined ? (bytes = body.decode()) : bytes),
    beforeGap: () => body.beforeGap?.() ?? null,
  };
}

/** The same exchange for several rule files to read, with each body inflated only once. */
export function shareable(exchange: Exchange): Exchange {
  const { request, response, time, order } = exchange;
  const [requestBody, responseBody] = [decodedOnce(exchange.requestBody), decodedOnce(exchange.responseBody)];
  return { request, response, time, order, requestBody, responseBody, identity: () => exchange.identity() };
}
