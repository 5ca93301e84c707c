// Takes session ids, tokens and passwords out of URLs. A URL is found first, and a parameter then goes whole.
import { listOf, type Rules } from '../rules/format.js';
import { escapeRegExp, pathOf, splitRequest, UrlShape } from '../rules/url-shape.js';

/** Names that hold a secret on any site, whatever the value. `_` also stands for `-` or nothing. */
const SECRET_NAMES = [
  'pass_word passwd pwd passphrase passcode client_secret api_secret api_key',
  'access_token id_token refresh_token auth_token api_token oauth_token private_token bearer jwt',
  'session_id sessid phpsessid jsessionid _csrf xsrf csrf_token csrfmiddlewaretoken authenticity_token',
  'x_amz_signature x_amz_security_token x_amz_credential x_goog_signature',
].join(' ');
/** Names that sites also use for an article's number or a plain word. */
const DOUBTFUL_NAMES = 'sid sess session token auth secret pass';
/** Names with so many uses that only a value that looks random is a secret. */
const COMMON_NAMES = 's key code sig signature';

const PLAIN_VALUE = /^(?:\d{1,10}|[a-z][a-z_-]{0,14})$/i;
const RANDOM_VALUE = /^(?=.*\d)(?=.*[a-z])[\w.~%/=-]*[a-z\d]{20}/i;
const JWT = /^eyJ[\w-]+\./;
/** A value or a URL is judged by this much of its start. */
const JUDGED_CHARS = 300;
/** What code has where a value will go: `${token}`, `{{ key }}`, `%s` or `$password`. */
const PLACEHOLDER = /^(?:\$?\{+[\w.]*\}*|%[sd]|\$\w*(?:token|key|pass|pwd|secret|sid|sess)[a-z_]*)$/i;

/** Text with no space in it. Chinese and Japanese follow a URL without one. */
const WORD = /[^\s<>"`\u2000-\uffff]+/g;
/** What stands before the query of a URL, and does not before the `?` of a conditional in code. */
const URL_START = /\/|\.[a-z]{2,6}$/i;
const QUERY_START = /[?#]|;\w{0,10}sess\w{0,10}=|%3F/i;
const PARAMETER = /(&amp;|[?&;#])([\w.-]+)=/g;
/** A `;` parts parameters only where another follows, since a password may hold one. */
const VALUE_END = /[&#]|;(?=[\w.-]+=)|$/g;
const SESSION_IN_PATH_END = /[&#?;/]|$/g;
/** A parameter of a URL that is inside another one's parameter, as in a redirect. */
const ESCAPED_PARAMETER = /%(?:25)?(?:3F|26|3B|23)([\w.-]+)%(?:25)?3D((?:(?!%(?:25)?(?:26|3B|23))[\w.~%+!*@$-])*)/gi;
const USER_AND_PASSWORD = /:\/\/[^\s/:@?[\]]*:(?!\d+[?#])[^\s/"<>[\]]+@/g;
const BRACKETS = { ')': '(', ']': '[' } as const;

export interface Scrub {
  /** Takes secrets out of the URLs in a text, which may be BBCode or Markdown. */
  (text: string): string;
  /** Takes them out of what is known to be one URL, whole or relative. */
  url(url: string): string;
}

const alternatives = (names: string): string => names.replaceAll('_', '[_-]?').replaceAll(' ', '|');
const oneOf = (source: string): RegExp => new RegExp(`^(?:${source})$`, 'i');
const [SECRET, DOUBTFUL, COMMON] = [SECRET_NAMES, DOUBTFUL_NAMES, COMMON_NAMES].map(alternatives) as [
  string,
  string,
  string,
];
const [isSecretName, isDoubtfulName, isCommonName] = [oneOf(SECRET), oneOf(DOUBTFUL), oneOf(COMMON)];

/** Where a URL ends in a word: at a closing tag, bracket or quote that it did not open, or before a sentence's mark. */
function endOfUrl(word: string, query: number): number {
  const open = { '(': 0, '[': 0 };
  const head = word.slice(0, query);
  const isInside = { ')': head.includes('('), ']': head.includes('['), "'": head.includes("'") };
  let end = query;
  for (; end < word.length; end++) {
    const char = word[end]!;
    if ((char === '[' && word[end + 1] === '/') || (char === "'" && isInside[char])) break;
    if (char === '(' || char === '[') open[char]++;
    else if ((char === ')' || char === ']') && open[BRACKETS[char]]-- === 0) {
      if (isInside[char] || !/\w/.test(word[end + 1] ?? '')) break;
      open[BRACKETS[char]] = 0;
    }
  }
  while (end > query && '.,;:!?'.includes(word[end - 1]!)) end--;
  return end;
}

/** The paths of the forum's own scripts and pages. */
function ownPaths(rules: Rules): RegExp {
  const requests = [...Object.values(rules.views ?? {}), ...Object.values(rules.actions ?? {})].flatMap((rule) =>
    listOf(rule.request).map((request) => splitRequest(request).shape),
  );
  const shapes = [...requests, ...Object.values(rules.urls ?? {}).flatMap((shape) => listOf(shape))];
  const paths = shapes
    .filter((shape) => !shape.startsWith('**'))
    .map((shape) => new UrlShape(shape, rules.ids).pathSource);
  return new RegExp([...new Set(paths), '(?!)'].join('|'));
}

export function compileScrub(rules: Rules): Scrub {
  const named = [...listOf(rules.secrets?.params).map(escapeRegExp), '(?!)'].join('|');
  const isNamed = oneOf(named);
  const isOwnPath = ownPaths(rules);
  const patterns = listOf(rules.secrets?.patterns).map((source) => new RegExp(source, 'g'));
  const mayHoldSecret = new RegExp(
    `(?:[?&;#]|%(?:25)?(?:3F|26|3B|23))(?:${SECRET}|${DOUBTFUL}|${COMMON}|${named})[=%]|=eyJ|%3DeyJ`,
    'i',
  );

  const mayBeOwn = (url: string): boolean => !/\/\/|www\./i.test(url) || isOwnPath.test(pathOf(url));

  function isSecret(name: string, whole: string, url: string): boolean {
    const value = whole.slice(0, JUDGED_CHARS);
    if (value === '' || PLACEHOLDER.test(value)) return false;
    if (isSecretName.test(name) || JWT.test(value)) return true;
    if (!PLAIN_VALUE.test(value) && (isDoubtfulName.test(name) || isNamed.test(name))) return true;
    if (isNamed.test(name)) return mayBeOwn(url.slice(0, JUDGED_CHARS));
    return isCommonName.test(name) && RANDOM_VALUE.test(value);
  }

  function withoutParameters(url: string): string {
    const query = url.search(/[?#]/);
    let clean = '';
    let at = 0;
    /** The `?` or `#` of a parameter that went, which the next one that stays takes over. */
    let opener = '';
    const keep = (end: number): void => {
      const kept = url.slice(at, end);
      clean += opener === '' ? kept : kept.replace(/^(?:&amp;|[&;])/, opener);
      if (kept !== '') opener = '';
    };
    PARAMETER.lastIndex = 0;
    for (let found, end = 0; (found = PARAMETER.exec(url));) {
      const start = PARAMETER.lastIndex;
      const ends = found[1] === ';' && (query < 0 || found.index < query) ? SESSION_IN_PATH_END : VALUE_END;
      // A URL inside a value ends where that value does.
      if (end < start) {
        ends.lastIndex = start;
        end = ends.exec(url)!.index;
      }
      if (!isSecret(found[2]!, url.slice(start, end), url)) continue;
      keep(found.index);
      if (found[1] === '?' || found[1] === '#') opener = found[1];
      at = PARAMETER.lastIndex = end;
    }
    keep(url.length);
    return clean.replace(ESCAPED_PARAMETER, (whole, name: string, value: string) =>
      isSecret(name, value, url) ? '' : whole,
    );
  }

  /** A word may hold several URLs, as `[url=A]B[/url]` does. */
  function scrubWord(word: string): string {
    if (!mayHoldSecret.test(word)) return word;
    let clean = '';
    let rest = word;
    for (let query; (query = rest.search(QUERY_START)) >= 0;) {
      const isUrl = URL_START.test(rest.slice(0, query));
      const end = isUrl ? Math.max(query + 1, endOfUrl(rest, query)) : query + 1;
      clean += isUrl ? withoutParameters(rest.slice(0, end)) : rest.slice(0, end);
      rest = rest.slice(end);
    }
    return clean + rest;
  }

  function scrubWith(text: string, inUrls: (text: string) => string): string {
    let clean = text;
    for (const pattern of patterns) clean = clean.replace(pattern, '');
    if (clean.includes('@')) clean = clean.replace(USER_AND_PASSWORD, '://');
    return mayHoldSecret.test(clean) ? inUrls(clean) : clean;
  }

  const inText = (text: string): string => text.replace(WORD, scrubWord);
  return Object.assign((text: string) => scrubWith(text, inText), {
    url: (url: string) => scrubWith(url, withoutParameters),
  });
}
