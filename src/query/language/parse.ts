import { QueryError, type Statement, type Step, type Written, type WrittenPath } from './syntax.js';
import { tokenize, type Token } from './tokens.js';

const MAX_DEPTH = 64;
const COMPARISONS = ['=', '!=', '<', '<=', '>', '>='];
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const KEYWORDS = new Set(
  `select distinct as from join inner left right full outer cross on where group by having order asc desc limit offset
   union and or not exists like matches in between is true false null`.split(/\s+/),
);

class Parser {
  private readonly tokens: Token[];
  private position = 0;
  private depth = 0;

  constructor(private readonly text: string) {
    this.tokens = tokenize(text);
  }

  statement(): Statement {
    this.expect('select');
    const distinct = this.accept('distinct');
    const select = this.accept('*') ? '*' : this.list(() => this.column());
    this.expect('from', '"," or "from"');
    const from = [this.variable()];
    const where: Written[] = [];
    for (;;) {
      if (this.accept(',')) from.push(this.variable());
      else if (this.accept('inner') || this.sees('join')) {
        this.expect('join');
        from.push(this.variable());
        this.expect('on');
        where.push(this.expression());
      } else break;
    }
    if (this.accept('where')) where.push(this.expression());
    const groupBy = this.listAfter('group', () => this.expression());
    const having = this.accept('having') ? this.expression() : null;
    const orderBy = this.listAfter('order', () => ({
      value: this.expression(),
      descending: !this.accept('asc') && this.accept('desc'),
    }));
    const limit = this.accept('limit') ? this.primary() : null;
    const offset = this.accept('offset') ? this.primary() : null;
    this.accept(';');
    if (this.next.kind !== 'end') this.fail('the next clause or the end of the query');
    return { distinct, select, from, where, groupBy, having, orderBy, limit, offset };
  }

  private get next(): Token {
    return this.tokens[this.position]!;
  }

  private get end(): number {
    return this.tokens[this.position - 1]!.end;
  }

  private sees(word: string): boolean {
    return (this.next.kind === 'symbol' || this.next.kind === 'path') && this.next.text === word;
  }

  private accept(word: string): boolean {
    const seen = this.sees(word);
    if (seen) this.position++;
    return seen;
  }

  private acceptOneOf(words: readonly string[]): string | undefined {
    return words.find((word) => this.accept(word));
  }

  private expect(word: string, wanted = `"${word}"`): void {
    if (!this.accept(word)) this.fail(wanted);
  }

  private fail(wanted: string): never {
    const { kind, at, end } = this.next;
    const found = kind === 'end' ? 'the query ends' : `found ${this.text.slice(at, Math.min(end, at + 40))}`;
    throw new QueryError(this.text, at, `expected ${wanted}, but ${found}`);
  }

  private list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  private listAfter<T>(word: string, item: () => T): T[] {
    if (!this.accept(word)) return [];
    this.expect('by');
    return this.list(item);
  }

  private seesPath(): boolean {
    return this.next.kind === 'path' && !KEYWORDS.has(this.next.text);
  }

  private path(wanted: string): WrittenPath {
    if (!this.seesPath()) this.fail(wanted);
    const { steps, at, end } = this.tokens[this.position++]!;
    return { kind: 'path', steps, at, end };
  }

  private name(): Step {
    if (this.next.steps.length !== 1 || this.next.steps[0]!.kind !== 'label') this.fail('a name');
    return this.path('a name').steps[0]!;
  }

  private column(): { value: Written; name: string } {
    const { at } = this.next;
    const value = this.expression();
    if (!this.accept('as')) return { value, name: this.text.slice(at, this.end) };
    return { value, name: this.next.kind === 'string' ? this.tokens[this.position++]!.text : this.name().label };
  }

  private variable(): Statement['from'][number] {
    const source = this.path('"post", "thread" or a path');
    return { source, name: this.accept('as') || this.seesPath() ? this.name() : null };
  }

  private call(name: string, at: number, args: Written[]): Written {
    return { kind: 'call', name, args, at, end: this.end };
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH) throw new QueryError(this.text, this.next.at, `nested more than ${MAX_DEPTH} deep`);
  }

  private nested(parse: () => Written): Written {
    this.descend();
    const value = parse();
    this.depth--;
    return value;
  }

  private expression(): Written {
    return this.nested(() => this.chain('or', () => this.chain('and', () => this.negation())));
  }

  private chain(word: string, operand: () => Written): Written {
    const first = operand();
    const operands = [first];
    while (this.accept(word)) operands.push(operand());
    return operands.length === 1 ? first : this.call(word, first.at, operands);
  }

  private negation(): Written {
    const { at } = this.next;
    if (this.accept('not')) return this.call('not', at, [this.nested(() => this.negation())]);
    if (this.accept('exists')) return this.call('exists', at, [this.primary()]);
    const left = this.sum();
    const comparison = this.acceptOneOf(COMPARISONS);
    if (comparison) return this.call(comparison, at, [left, this.sum()]);
    if (this.accept('is')) {
      const operator = this.accept('not') ? '!=' : '=';
      if (!this.sees('null') && !this.sees('true') && !this.sees('false')) this.fail('null, true or false');
      return this.call(operator, at, [left, this.primary()]);
    }
    if (!this.accept('not')) return this.test(left, '') ?? left;
    return this.test(left, 'not ') ?? this.fail('"like", "matches", "in" or "between"');
  }

  private test(left: Written, prefix: string): Written | undefined {
    const name = this.acceptOneOf(['like', 'matches', 'between', 'in']);
    if (name === undefined) return undefined;
    const args = [left];
    if (name === 'in') {
      this.expect('(');
      args.push(...this.list(() => this.sum()));
      this.expect(')', '"," or ")"');
    } else args.push(this.sum());
    if (name === 'between') {
      this.expect('and');
      args.push(this.sum());
    }
    return this.call(prefix + name, left.at, args);
  }

  private sum(): Written {
    return this.arithmetic(['+', '-'], () => this.arithmetic(['*', '/'], () => this.primary()));
  }

  private arithmetic(operators: readonly string[], operand: () => Written): Written {
    const { depth } = this;
    let left = operand();
    for (let name; (name = this.acceptOneOf(operators)); this.descend())
      left = this.call(name, left.at, [left, operand()]);
    this.depth = depth;
    return left;
  }

  private primary(): Written {
    const { kind, text, at, end } = this.next;
    if (kind === 'string' || kind === 'number' || kind === 'parameter' || CONSTANTS.has(text)) {
      if (kind === 'number' && !Number.isFinite(Number(text))) this.fail('a smaller number');
      this.position++;
      if (kind === 'parameter') return { kind, name: text, at, end };
      const value = kind === 'string' ? text : kind === 'number' ? Number(text) : (CONSTANTS.get(text) ?? null);
      return { kind: 'literal', value, at, end };
    }
    if (this.accept('-'))
      return this.call('-', at, [{ kind: 'literal', value: 0, at, end }, this.nested(() => this.primary())]);
    if (this.accept('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    const path = this.path('a path or a value');
    if (text === '' || !this.accept('(')) return path;
    const distinct = this.accept('distinct');
    const args =
      this.sees(')') || (text === 'count' && !distinct && this.accept('*')) ? [] : this.list(() => this.expression());
    this.expect(')');
    return { kind: 'call', name: text, args, distinct, at, end: this.end };
  }
}

export function parse(text: string): Statement {
  return new Parser(text).statement();
}
