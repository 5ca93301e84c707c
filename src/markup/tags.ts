// How tags nest. This follows the tree construction of the HTML standard, but never adds or moves an element.
import { Kind } from './layout.js';

const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const SECTIONS =
  'article aside blockquote center dd details dialog dir dl dt fieldset figcaption figure footer form header hgroup ' +
  `li main menu nav ol pre section summary ul ${HEADINGS}`;
const TABLE_PARTS = 'table caption colgroup tbody thead tfoot tr td th';
const BARRIERS = `${SECTIONS} ${TABLE_PARTS} applet body button head html iframe marquee noscript object select template`;
const FORMATTING = 'a b big code em font form i nobr s small strike strong tt u';
const INLINE = 'abbr audio cite del ins label option q span sub sup time video';

const MEMBERS: readonly (readonly [number, string])[] = [
  [Kind.VOID, 'area base basefont br col embed frame hr img input keygen link meta param source track wbr'],
  [Kind.RAW, 'script style textarea title xmp'],
  [Kind.NEVER_SELF_CLOSED, `${BARRIERS} ${FORMATTING} ${INLINE} address div p script textarea`],
  [Kind.SPECIAL, `${BARRIERS} address div p`],
  [Kind.ITEM_BARRIER, BARRIERS],
  [Kind.SCOPE, 'applet caption marquee object table td template th'],
  [Kind.ENDS_PARAGRAPH, `${SECTIONS} address div hr p xmp`],
  [Kind.PARAGRAPH, 'p'],
  [Kind.HEADING, HEADINGS],
  [Kind.FORMATTING, FORMATTING],
  [Kind.TABLE, 'table template'],
  [Kind.ROW_GROUP, 'caption colgroup tbody thead tfoot'],
  [Kind.ROW, 'tr'],
  [Kind.CELL, 'td th'],
  [Kind.LIST, 'ol ul'],
  [Kind.ITEM, 'li'],
  [Kind.DEFINITION, 'dd dt'],
  [Kind.OPTION, 'option'],
  [Kind.ANCHOR, 'a'],
  [Kind.HEAD, 'head'],
  [
    Kind.BLOCK,
    'address article aside blockquote center dd details div dl dt fieldset figcaption figure footer header hr legend ' +
      `li ol p pre section summary table tr ul ${HEADINGS}`,
  ],
  [Kind.UNSEEN, 'button noscript script select style svg template textarea'],
  [Kind.MEDIA, 'audio embed iframe img object video'],
];

/** The kinds of open element that a start tag ends, and those that it does not look past. */
const IMPLIED_ENDS: readonly (readonly [string, number, number])[] = [
  ['li', Kind.ITEM, Kind.ITEM_BARRIER],
  ['dd dt', Kind.DEFINITION, Kind.ITEM_BARRIER],
  ['td th', Kind.CELL, Kind.TABLE],
  ['tr', Kind.ROW, Kind.TABLE],
  ['tbody thead tfoot', Kind.ROW_GROUP, Kind.TABLE],
  ['option optgroup', Kind.OPTION, Kind.ANY],
  [HEADINGS, Kind.HEADING, Kind.ANY],
  ['a', Kind.ANCHOR, Kind.SPECIAL],
  ['body', Kind.HEAD, Kind.SCOPE],
];

/** The kinds of open element that an end tag does not look past. The first entry that names the tag counts. */
const END_BARRIERS: readonly (readonly [string, number])[] = [
  [TABLE_PARTS, Kind.TABLE],
  ['li', Kind.SCOPE | Kind.LIST],
  // A stray one of these must not end the blocks that are open.
  ['body form head html', Kind.SPECIAL],
  [`${BARRIERS} address div p`, Kind.SCOPE],
];

interface TagRule {
  readonly kind: number;
  readonly ends: number;
  readonly startBarrier: number;
  readonly endBarrier: number;
}

const lists = (names: string, name: string): boolean => ` ${names} `.includes(` ${name} `);

export function ruleOf(name: string): TagRule {
  const [, ends = 0, startBarrier = 0] = IMPLIED_ENDS.find(([names]) => lists(names, name)) ?? [];
  return {
    kind: MEMBERS.reduce<number>((kind, [bit, names]) => (lists(names, name) ? kind | bit : kind), Kind.ANY),
    ends,
    startBarrier,
    endBarrier: END_BARRIERS.find(([names]) => lists(names, name))?.[1] ?? Kind.SPECIAL,
  };
}

/** Every tag that has a rule of its own. */
export const KNOWN_TAGS: ReadonlySet<string> = new Set(
  `${MEMBERS.map(([, names]) => names).join(' ')} optgroup`.split(' '),
);
