import { listOf, type Rules } from '../rules/format.js';
import { escapeRegExp } from '../rules/url-shape.js';

/** Taken out on every forum, beside those that its rules name. */
const COMMON_PARAMS =
  'sid sessid sessionid session_id phpsessid jsessionid token access_token csrf _csrf csrf_token password passwd';

export type Scrub = (text: string) => string;

/** Takes session ids, tokens and passwords out of a URL, or out of the URLs in a text. */
export function compileScrub(rules: Rules): Scrub {
  const names = [...COMMON_PARAMS.split(' '), ...listOf(rules.secrets?.params)].map(escapeRegExp).join('|');
  const value = '[\\w%+/=,-]*';
  const leading = new RegExp(`\\?(?:(?:${names})=${value}(?:&amp;|[&;])?)+([^\\s#]?)`, 'gi');
  const following = new RegExp(`(?:&amp;|[&;])(?:${names})=${value}`, 'gi');
  // A URL inside another one's parameter, as in a redirect.
  const escaped = new RegExp(`%(?:3F|26|3B)(?:${names})%3D[\\w-]*`, 'gi');
  const patterns = listOf(rules.secrets?.patterns).map((source) => new RegExp(source, 'g'));
  return (text) => {
    let clean = patterns.reduce((rest, pattern) => rest.replace(pattern, ''), text);
    if (clean.includes('='))
      clean = clean.replace(following, '').replace(leading, (_, next: string) => (/\w/.test(next) ? `?${next}` : next));
    if (clean.includes('%')) clean = clean.replace(escaped, '');
    return clean.includes('@') ? clean.replace(/:\/\/[^\s/:@]+:[^\s/@]+@/g, '://') : clean;
  };
}
