// Compiles CSS selectors into the flat records that the WebAssembly module runs.
import { AttributeAction, isTraversal, parse, SelectorType } from 'css-what';
import type { AttributeSelector, PseudoSelector, Selector as Token } from 'css-what';
import { compileAttributeTest } from './attribute-test.js';
import { DOCUMENTS, SELECTORS } from './layout.js';
import { Placement } from './module.js';
import { bitsOf, hashOf } from './names.js';
import { Combinator, Test } from './program-layout.js';
import { compilePseudoClass } from './pseudo-classes.js';
import type { Callback, SelectorList } from './search.js';

const SCOPE: Token = { type: SelectorType.Pseudo, name: 'scope', data: null };
const COMBINATORS: Readonly<Record<string, Combinator>> = {
  [SelectorType.Descendant]: Combinator.DESCENDANT,
  [SelectorType.Child]: Combinator.CHILD,
  [SelectorType.Adjacent]: Combinator.ADJACENT,
  [SelectorType.Sibling]: Combinator.SIBLING,
};

/** A record that has been written, by its offset in the code. */
interface Written {
  readonly at: number;
}

interface Compound extends Written {
  readonly isScope: boolean;
  /** It names a tag or an attribute, and so is quick to find. */
  readonly isTelling: boolean;
  readonly needs: readonly number[];
  readonly anchor: Compound | null;
}

/** Writes each record after those that it refers to, with its fields in the order of program-layout.ts. */
class Compiler {
  readonly code: number[] = [];
  readonly callbacks: Callback[] = [];

  list(items: readonly (number | Written)[]): Written {
    return this.write([items.length, ...items]);
  }

  /** From left to right. A selector that starts with a combinator starts at `:scope`. */
  compounds(tokens: readonly Token[]): Compound[] {
    const compounds: Compound[] = [];
    let combinator = Combinator.DESCENDANT;
    let parts: Token[] = tokens[0] && isTraversal(tokens[0]) ? [SCOPE] : [];
    for (const token of tokens) {
      if (!isTraversal(token)) parts.push(token);
      else if (!(token.type in COMBINATORS)) throw new Error('only the combinators space, >, + and ~ are supported');
      else {
        compounds.push(this.compound(parts, combinator, compounds.at(-1) ?? null));
        [combinator, parts] = [COMBINATORS[token.type]!, []];
      }
    }
    return [...compounds, this.compound(parts, combinator, compounds.at(-1) ?? null)];
  }

  private write(fields: readonly (number | Written | null)[]): Written {
    const { code } = this;
    const at = code.length;
    if (4 * (at + fields.length) > DOCUMENTS - SELECTORS) throw new Error('it is too long');
    for (const field of fields) code.push(typeof field === 'number' ? field : field ? field.at - code.length : 0);
    return { at };
  }

  private compound(tokens: readonly Token[], combinator: Combinator, before: Compound | null): Compound {
    if (tokens.length === 0) throw new Error('a combinator needs an element on both sides');
    const attributes: Written[] = [];
    const pseudos: Written[] = [];
    const classes: number[] = [];
    const named: number[] = [];
    let [tag, isScope] = [0, false];
    for (const token of tokens) {
      if (token.type === SelectorType.Tag || token.type === SelectorType.Universal) {
        if (token.namespace !== null) throw new Error('namespaces are not supported');
        if (token.type === SelectorType.Tag) tag = hashOf(token.name);
      } else if (token.type === SelectorType.Attribute) {
        attributes.push(this.attributeTest(token));
        if (token.action !== AttributeAction.Not) named.push(hashOf(token.name));
        // The tokenizer cuts words at some other characters, and the bytes of the rest depend on the page's charset.
        if (token.name === 'class' && token.action === AttributeAction.Element && /^[\w:.-]+$/.test(token.value))
          classes.push(hashOf(token.value));
      } else if (token.type !== SelectorType.Pseudo) throw new Error('pseudo-elements are not supported');
      else if (token.name === 'scope') isScope = true;
      else pseudos.push(this.pseudoTest(token));
    }
    if (isScope && before) throw new Error(':scope must come first');
    const needs = [...(before?.needs ?? []), ...classes, ...named, ...(tag === 0 ? [] : [tag])];
    const isBelow = combinator === Combinator.DESCENDANT || combinator === Combinator.CHILD;
    const anchor = before?.anchor ?? (isBelow && before?.isTelling ? before : null);
    const lists = [this.list([...attributes, ...pseudos]), this.list(needs)];
    const { at } = this.write([
      tag,
      bitsOf(classes),
      bitsOf(named),
      Number(isScope),
      combinator,
      before,
      anchor,
      ...lists,
    ]);
    return { at, isScope, isTelling: !isScope && (tag !== 0 || named.length > 0), needs, anchor };
  }

  private attributeTest(token: AttributeSelector): Written {
    const test = compileAttributeTest(token);
    if (!test) return this.write([Test.IS, this.list([])]);
    const { type, flags, wanted, fits } = test;
    const callback = this.callbacks.push(({ tree }, attribute) => fits(tree.valueOf(attribute))) - 1;
    const value = new Int32Array(Math.ceil(wanted.length / 4));
    wanted.copy(new Uint8Array(value.buffer));
    return this.write([type, hashOf(token.name), callback, flags, wanted.length, ...value]);
  }

  private pseudoTest(token: PseudoSelector): Written {
    const { name, data } = token;
    if (name === 'first-child') return this.write([Test.FIRST_CHILD]);
    if (name === 'last-child') return this.write([Test.LAST_CHILD]);
    if (!Array.isArray(data)) return this.write([Test.HOST, null, this.callbacks.push(compilePseudoClass(token)) - 1]);
    if (!['has', 'is', 'matches', 'where', 'not'].includes(name)) throw new Error(`:${name}() is not supported`);
    const paths = data.map((tokens) => this.compounds(tokens));
    if (name === 'has')
      return this.write([Test.HAS, this.list(paths.map((path) => this.list(path.slice(path[0]!.isScope ? 1 : 0))))]);
    return this.write([name === 'not' ? Test.NOT : Test.IS, this.list(paths.map((path) => path.at(-1)!))]);
  }
}

/** The alternatives of all these selectors, in turn. Throws an error that says what is wrong with one. */
export function compileSelectorList(...selectors: string[]): SelectorList {
  const compiler = new Compiler();
  const lasts = selectors.flatMap((selector) => {
    const alternatives = parse(selector);
    if (alternatives.length === 0) throw new Error('it is empty');
    return alternatives.map((tokens) => compiler.compounds(tokens).at(-1)!);
  });
  const list = compiler.list(lasts).at;
  return {
    code: Int32Array.from(compiler.code),
    placement: new Placement(),
    callbacks: compiler.callbacks,
    alternatives: lasts.map(({ at, isScope }) => ({ compound: at, isScope })),
    list,
  };
}
