import { Address, UrlShape, type IdKind } from '../../rules/url-shape.js';
import { best, count, groupBy } from './lists.js';
import type { ParsedExchange } from './traffic.js';
import { isToken, type Vocabulary } from './vocabulary.js';

/** Stands for a number in an outline. */
const NUMBER = '\0';
const FRAGMENT = '#';
/** The name of a query's start when that has none, as in `read.php?1,20`. */
const NAMELESS = '';

/** A part of a URL with its numbers taken out, and `*` for its slugs and tokens. */
export interface PartOutline {
  readonly text: string;
  readonly numbers: readonly string[];
}

/** A URL as the learner sees it. */
export interface UrlOutline {
  readonly address: Address;
  readonly path: PartOutline;
  /** The parameters that choose what the script does, as `name=value`. */
  readonly switches: readonly string[];
  /** The parameters that hold a number, by name, and the fragment. */
  readonly numbered: ReadonlyMap<string, PartOutline>;
}

/** The ids that a URL may hold. */
export type Labels = { readonly [Kind in IdKind]?: readonly string[] };
export type UrlSample = readonly [UrlOutline, Labels];

/** Of what kind the number at this place is in every sample, if of any. */
function kindAt(outlines: readonly (readonly [PartOutline, Labels])[], place: number): IdKind | undefined {
  const agreeing = (kind: IdKind): number =>
    count(outlines, ([{ numbers }, labels]) => labels[kind]?.includes(numbers[place]!)) /
    count(outlines, ([, labels]) => labels[kind]);
  return best<IdKind>(['thread', 'post', 'board'], agreeing, 0.9);
}

/** Outlines with one text as part of a shape: each number is the id that it always equals, or else a wildcard. */
function fill(outlines: readonly (readonly [PartOutline, Labels])[]): string {
  let place = 0;
  const used = new Set<IdKind>();
  const text = outlines[0]![0].text.replaceAll(NUMBER, () => {
    const unused = outlines.map(([outline, labels]) => [outline, without(labels, used)] as const);
    const found = kindAt(unused, place++);
    // Few threads have a known board, so it may equal a page's number by chance. That never stands before an id.
    const kind = found === 'board' && (used.has('thread') || used.has('post')) ? undefined : found;
    if (kind) used.add(kind);
    return kind ? `{${kind}}` : '*';
  });
  return text.replace(/\*[^{}/]*\*/g, '*');
}

const without = (labels: Labels, kinds: ReadonlySet<string>): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([kind]) => !kinds.has(kind)));

export class RouteLearner {
  /** The folder that the forum lives in, which no shape names. */
  private readonly folder: string;

  constructor(
    all: readonly ParsedExchange[],
    readonly vocabulary: Vocabulary,
  ) {
    const paths = all.filter(({ status }) => status < 400).map(({ address }) => address.path);
    let folder = (paths[0] ?? '/').replace(/[^/]*$/, '');
    const isOwn = (path: string): boolean => path.startsWith(folder) && !/^[\d%]/.test(path.slice(folder.length));
    while (folder !== '/' && (/\.\w+\//.test(folder) || count(paths, isOwn) < paths.length * 0.97))
      folder = folder.replace(/[^/]*\/$/, '');
    this.folder = folder;
  }

  private outline(text: string, keepFirst = false): PartOutline {
    const numbers: string[] = [];
    const segments = text.split('/').map((segment, at) => {
      const [, before = '', body, after = '', ending = ''] =
        /^(\d+[-._])?(.*?)([-._][a-z]{0,5}\d+)?(\.[a-z]{2,4})?$/is.exec(segment)!;
      const mayBeSlug = !/^\.(?:php|cgi|pl|aspx?|jsp)$/.test(ending) && !(keepFirst && at === 0 && !/[-%]/.test(body!));
      if (isToken(segment) && !this.vocabulary.isSlug(body!)) return '*';
      const isVariable =
        (mayBeSlug && this.vocabulary.isSlug(body!)) || !this.vocabulary.isPrintable(body) || /[^\w.,~-]/.test(body!);
      const kept = isVariable ? `${before}*${after}${ending}` : segment;
      return kept.replace(/\d+/g, (number) => (numbers.push(number), NUMBER));
    });
    return { text: segments.join('/'), numbers };
  }

  /** `base` is the page that a relative URL stands on. */
  of(url: string, base?: ParsedExchange): UrlOutline {
    const absolute = URL.parse(url, `http://host${base?.exchange.request.path ?? '/'}`);
    const address = new Address(absolute ? absolute.pathname + absolute.search + absolute.hash : '/');
    const { path, pairs, fragment } = address;
    const switches: string[] = [];
    const numbered = new Map<string, PartOutline>();
    for (let at = 0; at < pairs.length; at += 2) {
      const [name, value] = [pairs[at]!, pairs[at + 1]!];
      if (at === 0 && value === '' && /[/,]|^\d/.test(name)) numbered.set(NAMELESS, this.outline(name, true));
      else if (this.vocabulary.isSwitch({ source: 'query', name, value })) switches.push(`${name}=${value}`);
      else if (/\d/.test(value) && !/[?=]/.test(value) && !isToken(value) && this.vocabulary.isFieldName(name))
        numbered.set(name, this.outline(value));
    }
    if (/\d/.test(fragment)) numbered.set(FRAGMENT, this.outline(fragment));
    const local = path.startsWith(this.folder) ? path.slice(this.folder.length) : path.slice(1);
    return { address, path: this.outline(local, true), switches: switches.sort(), numbered };
  }

  ofRequest({ exchange }: ParsedExchange): UrlOutline {
    return this.of(exchange.request.path);
  }
}

const cutAtVariable = (text: string): string => text.replace(/[^/]*[\0*].*$/s, '*');

/** What the pages of one kind share: the path up to its first variable part, and the switches. */
export function familyOf({ path, switches, numbered }: UrlOutline): string {
  // The server takes a folder for its index script.
  return [
    cutAtVariable(path.text.replace(/^index\.\w+$/, '')),
    cutAtVariable(numbered.get(NAMELESS)?.text ?? ''),
    ...switches,
  ].join(' ');
}

/** Lets anything follow the id or, with none, the first variable part: a slug, or the number of a later page. */
function openEnded(text: string, isPath: boolean): string {
  const upToId = (/^.*?\{thread\}/s.exec(text) ?? /^.*\}/s.exec(text))?.[0];
  if (upToId === undefined) return text.replace(/[^/]*\*.*$/s, isPath ? '**' : '*');
  const rest = text.slice(upToId.length);
  return isPath ? `${upToId}${/^[^/]/.test(rest) ? '*' : ''}(/**)` : upToId + (rest && '*');
}

export interface ShapeOptions {
  /** For pages: later pages and changed slugs fit too. */
  readonly open?: boolean;
  /** The parameter whose ids the shape takes. */
  readonly parameter?: string;
}

/** The shape of URLs with one outline of a path, with the switches that they share. */
export function shapeOf(samples: readonly UrlSample[], { open = false, parameter }: ShapeOptions = {}): string {
  const [first] = samples[0]!;
  const part = (outlineOf: (route: UrlOutline) => PartOutline, isPath = false): string => {
    const filled = fill(samples.map(([route, labels]) => [outlineOf(route), labels]));
    return open || (isPath && parameter === FRAGMENT) ? openEnded(filled, isPath) : filled;
  };
  const valueOf = (name: string): string => part(({ numbered }) => numbered.get(name)!);
  const path = part((route) => route.path, true);
  const query = [
    ...(first.numbered.has(NAMELESS) ? [`=${valueOf(NAMELESS)}`] : []),
    ...first.switches.filter((one) => samples.every(([{ switches }]) => switches.includes(one))),
    ...(parameter && parameter !== FRAGMENT ? [`${parameter}=${valueOf(parameter)}`] : []),
  ];
  // The server takes a folder for its index script.
  const script = /^index\.\w+$/.test(path) && query.length > 0 ? `(${path})` : path;
  const fragment = parameter === FRAGMENT ? `#${valueOf(FRAGMENT)}` : '';
  return script + (query.length > 0 ? `?${query.join('&')}` : '') + fragment || '?';
}

/** Equal for the URLs that one `shapeOf` can take. */
export const pathKey = ({ path, numbered }: UrlOutline): string => `${path.text} ${numbered.get(NAMELESS)?.text}`;

/** Shapes that take one kind of id from the samples, the most used first. */
export function idShapes(samples: readonly UrlSample[], kind: IdKind, open = false): string[] {
  const places = samples.flatMap((sample) =>
    [NAMELESS, ...sample[0].numbered.keys()].map((parameter) => ({ sample, parameter })),
  );
  const groups = groupBy(places, ({ sample: [route], parameter }) =>
    JSON.stringify([pathKey(route), route.switches, parameter, route.numbered.get(parameter)?.text]),
  );
  const found = [...groups.values()]
    .map((group) => {
      const some = group.map(({ sample }) => sample);
      return { some, shape: shapeOf(some, { open, parameter: group[0]!.parameter }) };
    })
    .filter(({ shape }) => shape.split(`{${kind}}`).length === 2)
    .sort(
      (a, b) =>
        Number(a.shape.includes('#')) - Number(b.shape.includes('#')) ||
        b.some.length - a.some.length ||
        a.shape.length - b.shape.length,
    );
  const chosen: UrlShape[] = [];
  for (const { some, shape } of found) {
    const isRead = ([{ address }]: UrlSample): boolean => chosen.some((one) => one.match(address)?.ids[kind]);
    if (!some.every(isRead)) chosen.push(new UrlShape(shape));
  }
  return chosen.map(({ text }) => text);
}
