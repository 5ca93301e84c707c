import { QueryError, type TextSpan, type Step } from './syntax.js';

export interface Token extends TextSpan {
  readonly kind: 'path' | 'string' | 'number' | 'parameter' | 'symbol' | 'end';
  /** A string's value, a parameter's name, a symbol, or a lone bare word in lower case. */
  readonly text: string;
  readonly steps: readonly Step[];
}

const MAX_QUERY_LENGTH = 65_536;
/** The path matcher keeps its states in the bits of one integer. */
export const MAX_STEPS = 24;

const BLANK = /(?:\s|--.*)*/y;
const NUMBER = /\d+(?:\.\d+)?(?:e[+-]?\d+)?(?![\p{L}\p{N}_])/iuy;
const STEP = /#|[\p{L}\p{N}\p{M}_%]+|`(?:[^`]|``)*`/uy;
const STRING = /"(?:[^"\\]|\\.|"")*"|'(?:[^'\\]|\\.|'')*'/sy;
const PARAMETER = /[$:]\w+/y;
const SYMBOL = /<=|>=|!=|<>|==|[=<>(),*+/;-]/y;
const SYNONYMS = new Map([
  ['<>', '!='],
  ['==', '='],
]);
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', '\\': '\\', '"': '"', "'": "'" };

/** An unknown escape keeps its backslash, so that `\%` reaches a `like` pattern. */
function unquote(written: string): string {
  const quote = written.charAt(0);
  return written
    .slice(1, -1)
    .replace(/\\(.)|""|''/gs, (found, char?: string) =>
      char === undefined ? (found.startsWith(quote) ? quote : found) : (ESCAPES[char] ?? found),
    );
}

function stepOf(written: string, at: number): Step {
  const span = { at, end: at + written.length };
  if (written.startsWith('`')) return { ...span, kind: 'label', label: written.slice(1, -1).replaceAll('``', '`') };
  return { ...span, kind: written === '#' ? 'run' : written.includes('%') ? 'glob' : 'label', label: written };
}

/** A path as a query would write it. */
export function writePath(labels: readonly string[]): string {
  return labels
    .map((label) => (/^[\p{L}\p{N}\p{M}_]+$/u.test(label) ? label : `\`${label.replaceAll('`', '``')}\``))
    .join('.');
}

export function tokenize(text: string): Token[] {
  if (text.length > MAX_QUERY_LENGTH)
    throw new QueryError(text, MAX_QUERY_LENGTH, `a query may have ${MAX_QUERY_LENGTH} characters at most`);
  let position = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = position;
    const found = pattern.exec(text)?.[0];
    position += found?.length ?? 0;
    return found;
  };

  const path = (first: string, at: number): Token => {
    const steps = [stepOf(first, at)];
    while (text[position] === '.') {
      const start = ++position;
      const written = take(STEP);
      if (written === undefined) throw new QueryError(text, start, 'expected a label, "%" or "#" after the dot');
      if (steps.push(stepOf(written, start)) > MAX_STEPS)
        throw new QueryError(text, start, `a path may have ${MAX_STEPS} labels at most`);
    }
    return { kind: 'path', text: steps.length === 1 ? first.toLowerCase() : '', steps, at, end: position };
  };

  const next = (): Token => {
    take(BLANK);
    const at = position;
    const token = (kind: Token['kind'], value: string): Token => ({ kind, text: value, steps: [], at, end: position });
    if (at === text.length) return token('end', '');
    let found;
    if ((found = take(NUMBER))) return token('number', found);
    if ((found = take(STRING))) return token('string', unquote(found));
    if ((found = take(PARAMETER))) return token('parameter', found.slice(1));
    if ((found = take(SYMBOL))) return token('symbol', SYNONYMS.get(found) ?? found);
    if ((found = take(STEP))) return path(found, at);
    const char = String.fromCodePoint(text.codePointAt(at)!);
    if ('"\'`'.includes(char)) throw new QueryError(text, at, `this ${char} is never closed`);
    throw new QueryError(text, at, `unexpected "${char}"${'“”‘’'.includes(char) ? '; use straight quotes' : ''}`);
  };

  const tokens = [next()];
  while (tokens.at(-1)!.kind !== 'end') tokens.push(next());
  return tokens;
}
