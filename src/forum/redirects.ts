// Not every redirect is the forum's. A web server or a login wall answers before the forum has seen the request.
import { Address } from '../rules/url-shape.js';
import type { Reading } from './reading.js';

/** These ask the client to send the same request again elsewhere. */
const RESEND = new Set([307, 308]);

/** The pages that nginx and Apache send with redirects of their own. */
const SERVER_PAGE =
  /<center><h1>30\d [\w ]+<\/h1><\/center>|<p>The (?:document has moved|answer to your request is located) <a /;
const MAX_SERVER_PAGE_BYTES = 4096;

const LOGIN = /^(?:wp-)?(?:log[-_]?(?:in|on|ging)|sign[-_]?in|sso|saml2?|oauth2?|authori[sz]e|auth)(?:\.\w{2,4})?$/i;

const hostIn = (url: string): string | undefined => /^(?:https?:)?\/\/([^/?#:]+)/i.exec(url)?.[1]?.toLowerCase();
const bare = (host: string): string => host.replace(/^www\./, '');
const withoutSlash = (path: string): string => path.replace(/\/$/, '');

function isLoginPage({ site, messages }: Reading, location: string, target: Address): boolean {
  // A thread may well be called "login".
  if (site.engine.fit('GET', location)?.views.length || messages.link(location, 'post')) return false;
  const asked = new Address(messages.exchange.request.path).path;
  const leadsBack = asked.length > 1 && target.pairs.some((value) => value.includes(asked));
  return leadsBack || [...target.path.split('/'), ...target.pairs].some((word) => LOGIN.test(word));
}

/** `foreign` gives the cause for which a redirect is not the forum's own; `doubtful` may be either. */
export type RedirectOrigin = 'forum' | 'doubtful' | { readonly foreign: string };

/** Who made the `Location` header of an answer. An answer without one is the forum's. */
export function redirectOrigin(reading: Reading): RedirectOrigin {
  const { site, messages } = reading;
  const location = messages.header('location');
  if (location === undefined || messages.status < 300) return 'forum';
  if (RESEND.has(messages.status)) return { foreign: `status ${messages.status} asks for the request again` };
  if (SERVER_PAGE.test(messages.shortBody(MAX_SERVER_PAGE_BYTES)))
    return { foreign: 'the web server made the redirect' };

  const { request } = messages.exchange;
  const [asked, target] = [new Address(request.path), new Address(location)];
  const host = hostIn(location);
  const isSamePage =
    withoutSlash(target.path) === withoutSlash(asked.path) && target.query === asked.query && target.fragment === '';
  if (isSamePage) {
    if (messages.status === 301 || target.path !== asked.path || (host ?? request.hostname) !== request.hostname)
      return { foreign: 'the redirect leads to the same address in another spelling' };
    // Some forums do lead back to the page that took the form, and so does a server that insists on https.
    const origin = request.header('origin') ?? request.header('referer') ?? '';
    const cameByHttps = request.header('x-forwarded-proto') === 'https' || origin.startsWith('https:');
    return /^https:/i.test(location) && !(cameByHttps && request.method === 'POST') ? 'doubtful' : 'forum';
  }
  if (isLoginPage(reading, location, target)) return { foreign: 'the redirect leads to a login page' };
  const isOwn = host === undefined || site.isOwnHost(host) || bare(host) === bare(request.hostname ?? '');
  return isOwn || messages.link(location, 'thread') || messages.link(location, 'post') ? 'forum' : 'doubtful';
}
