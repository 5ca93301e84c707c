/**
 * Tests whether a request's headers are those of the browser that it names. Proxies and FastCGI reorder headers and rewrite
 * `Accept-Encoding` and `Connection`, so the tests look at neither.
 */
import type { RequestHead } from '../http/exchange.js';

/** What a `User-Agent` claims. */
export interface Browser {
  /** Every browser on iOS is `webkit`, whatever its brand. */
  readonly engine: 'chromium' | 'gecko' | 'webkit' | null;
  readonly version: number;
  /** As `Sec-CH-UA-Platform` spells it. Null for Linux and phones, whose desktop modes name another system. */
  readonly platform: '"Windows"' | '"macOS"' | null;
}

/** Each test is one bit. Stored tallies go by their positions. */
const [LANGUAGE, ACCEPT, ACCEPT_OF_ENGINE, FETCH_METADATA, CLIENT_HINTS] = [1, 2, 4, 8, 16];
/** The first whole version of each engine that sends `Sec-Fetch-Mode`, which goes to HTTPS sites only. */
const FETCH_METADATA_SINCE = { chromium: 80, gecko: 90, webkit: 17 };

export function browserOf(agent: string): Browser {
  const platform = agent.includes('Windows NT') ? '"Windows"' : agent.includes('Macintosh') ? '"macOS"' : null;
  const [chromium, gecko] = [/Chrome\/(\d+)/.exec(agent), /Gecko\/.* Firefox\/(\d+)/.exec(agent)];
  if (chromium) return { engine: 'chromium', version: Number(chromium[1]), platform };
  if (gecko) return { engine: 'gecko', version: Number(gecko[1]), platform };
  const engine = /\((?:iPhone|iPad|Macintosh).* AppleWebKit\//.test(agent) ? 'webkit' : null;
  return { engine, version: Number(/ Version\/(\d+)/.exec(agent)?.[1] ?? 0), platform };
}

/** The bits of the tests that the request fails. `isFromSite` tells that it has a cookie or a referrer of the site. */
export function misfitsOf(request: RequestHead, { engine, version, platform }: Browser, isFromSite: boolean): number {
  if (engine === null) return 0;
  let misfits = 0;
  const language = request.header('accept-language');
  if (!language || language === '*') misfits |= LANGUAGE;

  // A page's script may ask for any type. Over plain HTTP, only the page's cookie or referrer tells that one is asking.
  const mode = request.header('sec-fetch-mode');
  const accept = request.header('accept') ?? '';
  if (mode === 'navigate' || (mode === undefined && !isFromSite && request.header('x-requested-with') === undefined)) {
    if (!accept.includes('text/html')) misfits |= ACCEPT;
    else if (engine === 'chromium' ? version >= 80 && !accept.includes('image/') : accept.includes('signed-exchange'))
      misfits |= ACCEPT_OF_ENGINE;
  }
  if (mode === undefined && version >= FETCH_METADATA_SINCE[engine] && request.scheme?.() === 'https')
    misfits |= FETCH_METADATA;

  const brands = request.header('sec-ch-ua');
  if (brands) {
    const stated = Number(/"Chromium";\s*v="(\d+)/.exec(brands)?.[1] ?? version);
    const isOtherSystem = platform !== null && (request.header('sec-ch-ua-platform') ?? platform) !== platform;
    if (engine !== 'chromium' || stated !== version || isOtherSystem || brands.includes('HeadlessChrome'))
      misfits |= CLIENT_HINTS;
  }
  return misfits;
}
