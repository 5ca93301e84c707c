import { AttributeAction, isTraversal, parse, SelectorType, type Selector as Token } from 'css-what';
import type { AttributeSelector, PseudoSelector } from 'css-what';
import { HTMLElement } from 'node-html-parser';

/** What a start tag alone tells. A DOM element is one too. */
export interface Tag {
  /** Lower case. */
  readonly rawTagName: string;
  getAttribute(name: string): string | undefined;
}

type Test<Subject> = (subject: Subject) => boolean;

/** One compound, such as `div.post[id]`, and how it stands to the one before it. */
export interface Step {
  readonly combinator: 'descendant' | 'child' | 'adjacent' | 'sibling';
  /** It is `:scope`: the element in which the search takes place. */
  readonly scope: boolean;
  /** Texts that each matching start tag holds, for the byte scan. */
  readonly literals: readonly string[];
  readonly fitsTag: Test<Tag>;
  /** Tests that need the tree, such as `:has()`. */
  readonly structural: readonly Test<HTMLElement>[];
}

/** The alternatives of a selector list. */
export type Selector = readonly (readonly Step[])[];

function hasWord(words: string, word: string): boolean {
  for (let at = -1; word !== '' && (at = words.indexOf(word, at + 1)) >= 0;) {
    // Outside the text, charCodeAt gives NaN.
    if (!(words.charCodeAt(at - 1) > 0x20) && !(words.charCodeAt(at + word.length) > 0x20)) return true;
  }
  return false;
}

function attributeTest({ name, action, value, ignoreCase }: AttributeSelector): Test<Tag> {
  const wanted = ignoreCase === true ? value.toLowerCase() : value;
  const fits: Test<string> = {
    [AttributeAction.Exists]: () => true,
    [AttributeAction.Equals]: (found: string) => found === wanted,
    [AttributeAction.Not]: (found: string) => found !== wanted,
    [AttributeAction.Start]: (found: string) => found.startsWith(wanted),
    [AttributeAction.End]: (found: string) => found.endsWith(wanted),
    [AttributeAction.Any]: (found: string) => found.includes(wanted),
    [AttributeAction.Hyphen]: (found: string) => found === wanted || found.startsWith(`${wanted}-`),
    [AttributeAction.Element]: (found: string) => hasWord(found, wanted),
  }[action];
  const lowerName = name.toLowerCase();
  return (tag) => {
    const found = tag.getAttribute(lowerName);
    return found !== undefined && fits(ignoreCase === true ? found.toLowerCase() : found);
  };
}

export function childElements(element: HTMLElement): HTMLElement[] {
  return element.childNodes.filter((node) => node instanceof HTMLElement);
}

const places = new WeakMap<HTMLElement, { readonly siblings: HTMLElement[]; readonly index: number }>();

/** Worked out once for all siblings: the parser's own `previousElementSibling` searches the list each time. */
function placeOf(element: HTMLElement): { readonly siblings: HTMLElement[]; readonly index: number } {
  if (!places.has(element)) {
    const siblings = element.parentNode ? childElements(element.parentNode) : [element];
    for (const [index, sibling] of siblings.entries()) places.set(sibling, { siblings, index });
  }
  return places.get(element)!;
}

function previous(element: HTMLElement): HTMLElement | undefined {
  const { siblings, index } = placeOf(element);
  return siblings[index - 1];
}

export function* descendants(element: HTMLElement): Generator<HTMLElement> {
  const waiting = childElements(element).reverse();
  for (let next; (next = waiting.pop());) {
    yield next;
    for (const child of childElements(next).reverse()) waiting.push(child);
  }
}

function structuralTest({ name, data }: PseudoSelector): Test<HTMLElement> {
  if (name === 'first-child') return (element) => placeOf(element).index === 0;
  if (name === 'last-child') return (element) => placeOf(element).siblings.at(-1) === element;
  if (name === 'nth-child' && typeof data === 'string' && /^\d+$/.test(data))
    return (element) => placeOf(element).index + 1 === Number(data);
  if (name === 'has' && Array.isArray(data)) {
    const scope: Token = { type: SelectorType.Pseudo, name: 'scope', data: null };
    const inner = data.map((tokens) =>
      stepsOf(isTraversal(tokens[0]!) ? [scope, ...tokens] : [scope, { type: SelectorType.Descendant }, ...tokens]),
    );
    return (element) => {
      for (const below of descendants(element)) if (matches(inner, below, element)) return true;
      return false;
    };
  }
  throw new Error(`:${name}${typeof data === 'string' ? `(${data})` : ''} is not supported`);
}

function stepOf(combinator: Step['combinator'], tokens: readonly Token[]): Step {
  if (tokens.length === 0) throw new Error('a combinator needs an element on both sides');
  const tagTests: Test<Tag>[] = [];
  const structural: Test<HTMLElement>[] = [];
  const literals: string[] = [];
  let opening = '<';
  let scope = false;
  for (const token of tokens) {
    if (token.type === SelectorType.Tag) {
      const name = token.name.toLowerCase();
      tagTests.push((tag) => tag.rawTagName === name);
      opening = `<${name}`;
    } else if (token.type === SelectorType.Attribute) {
      tagTests.push(attributeTest(token));
      if (token.name !== 'class' && token.name !== 'id') literals.push(token.name);
      // Other characters may be written as entities.
      if (token.ignoreCase !== true && token.action !== AttributeAction.Not)
        literals.push(...(token.value.match(/[\w .=?/-]+/g) ?? []));
    } else if (token.type !== SelectorType.Pseudo) {
      if (token.type !== SelectorType.Universal) throw new Error('pseudo-elements are not supported');
    } else if (token.name === 'scope') scope = true;
    else if ((token.name === 'not' || token.name === 'is') && Array.isArray(token.data)) {
      const inner = token.data.map(stepsOf);
      const wanted = token.name === 'is';
      if (inner.every((steps) => steps.length === 1 && steps[0]!.structural.length === 0))
        tagTests.push((tag) => inner.some((steps) => steps[0]!.fitsTag(tag)) === wanted);
      else structural.push((element) => matches(inner, element) === wanted);
    } else structural.push(structuralTest(token));
  }
  // Old pages write tag names in capitals, so the name is the last choice.
  if (literals.length === 0) literals.push(opening);
  return { combinator, scope, literals, structural, fitsTag: (tag) => tagTests.every((test) => test(tag)) };
}

function stepsOf(tokens: readonly Token[]): Step[] {
  const steps: Step[] = [];
  let combinator: Step['combinator'] = 'descendant';
  let compound: Token[] = [];
  for (const token of tokens) {
    if (!isTraversal(token)) compound.push(token);
    else if (token.type === SelectorType.Parent || token.type === SelectorType.ColumnCombinator)
      throw new Error('only the combinators space, >, + and ~ are supported');
    else {
      steps.push(stepOf(combinator, compound));
      [combinator, compound] = [token.type, []];
    }
  }
  return [...steps, stepOf(combinator, compound)];
}

/** Throws an error that says what is wrong with the selector. */
export function compileSelector(text: string): Selector {
  const selector = parse(text).map(stepsOf);
  if (selector.length === 0) throw new Error('it is empty');
  return selector;
}

/** How far back `~` looks, which keeps a long run of siblings from costing its square. */
const MAX_SIBLING_DISTANCE = 64;

/** `never` means that no element further up can fit either, which keeps backtracking linear. */
function fit(steps: readonly Step[], at: number, element: HTMLElement, scope?: HTMLElement): 'yes' | 'no' | 'never' {
  const step = steps[at]!;
  if (!element.parentNode && !step.scope) return 'never';
  if ((step.scope && element !== scope) || !step.fitsTag(element)) return 'no';
  if (!step.structural.every((test) => test(element))) return 'no';
  if (at === 0) return 'yes';
  const upward = step.combinator === 'descendant' || step.combinator === 'child';
  let tries = { descendant: Infinity, sibling: MAX_SIBLING_DISTANCE, child: 1, adjacent: 1 }[step.combinator];
  for (let other: HTMLElement | null | undefined = element; tries-- > 0;) {
    other = upward ? other.parentNode : previous(other);
    if (!other) return upward ? 'never' : 'no';
    const found = fit(steps, at - 1, other, scope);
    if (found !== 'no') return found;
  }
  return 'no';
}

export function matches(selector: Selector, element: HTMLElement, scope?: HTMLElement): boolean {
  return selector.some((steps) => fit(steps, steps.length - 1, element, scope) === 'yes');
}
