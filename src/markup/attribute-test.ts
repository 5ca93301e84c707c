// Compiles a CSS attribute test. The module makes it on a document's bytes, and calls back for a value that needs decoding.
import { AttributeAction, type AttributeSelector } from 'css-what';
import { Flag, Test } from './program-layout.js';

/** The attributes whose values the HTML standard has selectors compare in any letter case. */
const CASELESS = new Set(
  (
    'accept accept-charset align alink axis bgcolor charset checked clear codetype color compact declare defer dir ' +
    'direction disabled enctype face frame hreflang http-equiv lang language link media method multiple nohref noresize ' +
    'noshade nowrap readonly rel rev rules scope scrolling selected shape target text type valign valuetype vlink'
  ).split(' '),
);

type Comparison = readonly [Test, (value: string, wanted: string) => boolean];

const COMPARISONS: Readonly<Record<AttributeAction, Comparison>> = {
  [AttributeAction.Exists]: [Test.EXISTS, () => true],
  [AttributeAction.Equals]: [Test.EQUALS, (value, wanted) => value === wanted],
  // The module turns the answer round.
  [AttributeAction.Not]: [Test.DIFFERS, (value, wanted) => value === wanted],
  [AttributeAction.Start]: [Test.STARTS, (value, wanted) => value.startsWith(wanted)],
  [AttributeAction.End]: [Test.ENDS, (value, wanted) => value.endsWith(wanted)],
  [AttributeAction.Hyphen]: [Test.HYPHEN, (value, wanted) => `${value}-`.startsWith(`${wanted}-`)],
  [AttributeAction.Any]: [Test.CONTAINS, (value, wanted) => value.includes(wanted)],
  [AttributeAction.Element]: [Test.WORD, (value, wanted) => value.split(/[ \t-\r]/).includes(wanted)],
};
const NEED_A_VALUE = [Test.STARTS, Test.ENDS, Test.CONTAINS, Test.WORD];

export interface AttributeTest {
  readonly type: Test;
  readonly flags: number;
  readonly wanted: Buffer;
  readonly fits: (decoded: string) => boolean;
}

/** Null for a test that CSS has match nothing, such as `[a^=""]`. */
export function compileAttributeTest({
  name,
  action,
  value,
  ignoreCase,
  namespace,
}: AttributeSelector): AttributeTest | null {
  if (namespace !== null) throw new Error('namespaces are not supported');
  const [type, compare] = COMPARISONS[action];
  if ((value === '' && NEED_A_VALUE.includes(type)) || (type === Test.WORD && /\s/.test(value))) return null;
  const isCaseless = typeof ignoreCase === 'boolean' ? ignoreCase : CASELESS.has(name.toLowerCase());
  const text = isCaseless ? value.toLowerCase() : value;
  const wanted = Buffer.from(text);
  const flags =
    (isCaseless ? Flag.IGNORE_CASE : 0) |
    (wanted.length === text.length ? Flag.ASCII : 0) |
    (value.includes('&') ? Flag.AMPERSAND : 0) |
    (value.includes(';') || 'amp'.includes(value.toLowerCase()) ? Flag.OVERLAPS_ESCAPE : 0);
  return { type, flags, wanted, fits: (decoded) => compare(isCaseless ? decoded.toLowerCase() : decoded, text) };
}
