// Compiles CSS selectors for searches in a flat table.
import {
  AttributeAction,
  isTraversal,
  parse,
  SelectorType,
  type PseudoSelector,
  type Selector as Token,
} from 'css-what';
import { AttributeTest } from './attribute-test.js';
import { compilePseudoClass } from './pseudo-classes.js';
import type { Compound, SelectorList } from './search.js';
import { bitOf, hashOf } from './tokenizer.js';
import { NONE } from './tree.js';

const SCOPE: Token = { type: SelectorType.Pseudo, name: 'scope', data: null };

const bitsOf = (hashes: readonly number[]): number => hashes.reduce((bits, hash) => bits | bitOf(hash), 0);

function pseudoOf(token: PseudoSelector): Compound['pseudos'][number] {
  const { name, data } = token;
  if (name === 'first-child') return (search, element) => search.previous(element) === NONE;
  if (name === 'last-child') return (search, element) => search.next(element) === NONE;
  if (!Array.isArray(data)) return compilePseudoClass(token);
  if (name === 'has') {
    const paths = data.map((tokens) => {
      const path = compoundsOf(tokens);
      return path[0]!.isScope ? path.slice(1) : path;
    });
    return (search, element) => paths.some((path) => search.leadsOn(path, 0, element));
  }
  if (!['is', 'matches', 'where', 'not'].includes(name)) throw new Error(`:${name}() is not supported`);
  const inner = data.map((tokens) => compoundsOf(tokens).at(-1)!);
  const wanted = name !== 'not';
  return (search, element) => search.matches(inner, element) === wanted;
}

function compoundOf(tokens: readonly Token[], combinator: Compound['combinator'], before: Compound | null): Compound {
  if (tokens.length === 0) throw new Error('a combinator needs an element on both sides');
  const attributes: AttributeTest[] = [];
  const pseudos: Compound['pseudos'][number][] = [];
  const classes: number[] = [];
  const named: number[] = [];
  let [name, isScope] = [0, false];
  for (const token of tokens) {
    if (token.type === SelectorType.Tag || token.type === SelectorType.Universal) {
      if (token.namespace !== null) throw new Error('namespaces are not supported');
      if (token.type === SelectorType.Tag) name = hashOf(token.name);
    } else if (token.type === SelectorType.Attribute) {
      attributes.push(new AttributeTest(token));
      if (token.action !== AttributeAction.Not) named.push(hashOf(token.name));
      // The tokenizer cuts words at some other characters, and the bytes of the rest depend on the page's charset.
      if (token.name === 'class' && token.action === AttributeAction.Element && /^[\w:.-]+$/.test(token.value))
        classes.push(hashOf(token.value));
    } else if (token.type !== SelectorType.Pseudo) throw new Error('pseudo-elements are not supported');
    else if (token.name === 'scope') isScope = true;
    else pseudos.push(pseudoOf(token));
  }
  if (isScope && before) throw new Error(':scope must come first');
  const [classBits, attributeBits] = [bitsOf(classes), bitsOf(named)];
  const needs = Int32Array.of(...(before?.needs ?? []), ...classes, ...named, ...(name === 0 ? [] : [name]));
  const isBelow = combinator === 'descendant' || combinator === 'child';
  const isTelling = before !== null && !before.isScope && (before.attributeBits !== 0 || before.name !== 0);
  const anchor = before?.anchor ?? (isBelow && isTelling ? before : null);
  return { combinator, before, isScope, name, classBits, attributeBits, needs, anchor, attributes, pseudos };
}

/** From left to right. A selector that starts with a combinator starts at `:scope`. */
function compoundsOf(tokens: readonly Token[]): Compound[] {
  const compounds: Compound[] = [];
  let combinator: Compound['combinator'] = 'descendant';
  let parts: Token[] = tokens[0] && isTraversal(tokens[0]) ? [SCOPE] : [];
  for (const token of tokens) {
    if (!isTraversal(token)) parts.push(token);
    else if (token.type === SelectorType.Parent || token.type === SelectorType.ColumnCombinator)
      throw new Error('only the combinators space, >, + and ~ are supported');
    else {
      compounds.push(compoundOf(parts, combinator, compounds.at(-1) ?? null));
      [combinator, parts] = [token.type, []];
    }
  }
  return [...compounds, compoundOf(parts, combinator, compounds.at(-1) ?? null)];
}

/** Throws an error that says what is wrong with the selector. */
export function compileSelectorList(selector: string): SelectorList {
  const selectors = parse(selector).map((tokens) => compoundsOf(tokens).at(-1)!);
  if (selectors.length === 0) throw new Error('it is empty');
  return selectors;
}
