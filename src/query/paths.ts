import type { Step } from './language/syntax.js';
import { globTest } from '../core/wildcard.js';
import { isList, plain, Root, type ValueItem, type JsonValue, type Value } from './values.js';

export type Steps = readonly Pick<Step, 'kind' | 'label'>[];

/** Follows every reading of a path's wildcards at once. A state has a bit for each step that may come next. */
export class PathPattern {
  readonly start: number;
  private readonly tests: readonly ((label: string) => boolean)[];

  constructor(private readonly steps: Steps) {
    this.tests = steps.map(({ kind, label }) => (kind === 'glob' ? globTest(label, '%') : (seen) => seen === label));
    this.start = this.skipRuns(1);
  }

  /** 0 when no path through this label can match. */
  after(state: number, label: string): number {
    let next = 0;
    for (let i = 0; i < this.steps.length; i++) {
      if (!(state & (1 << i))) continue;
      if (this.steps[i]!.kind === 'run') next |= 1 << i;
      else if (this.tests[i]!(label)) next |= 2 << i;
    }
    return this.skipRuns(next);
  }

  accepts(state: number): boolean {
    return (state & (1 << this.steps.length)) !== 0;
  }

  private skipRuns(state: number): number {
    for (let i = 0; i < this.steps.length; i++) if (state & (1 << i) && this.steps[i]!.kind === 'run') state |= 2 << i;
    return state;
  }
}

function child(item: ValueItem, label: string): Value {
  if (typeof item !== 'object' || item === null) return null;
  const found = item instanceof Root ? item.child(label) : Object.hasOwn(item, label) ? item[label] : undefined;
  return isList(found) ? flatten(found) : (found ?? null);
}

function flatten(list: readonly JsonValue[], items: ValueItem[] = []): ValueItem[] {
  for (const item of list) {
    if (isList(item)) flatten(item, items);
    else if (item !== null) items.push(item);
  }
  return items;
}

function wildcardWalker(steps: Steps): (start: Value) => ValueItem[] {
  const pattern = new PathPattern(steps);
  return (start) => {
    // The latest version stands both on the post and among its versions, so an equal item is given once.
    const found = new Map<string, ValueItem>();
    const visit = (node: JsonValue, state: number): void => {
      if (node === null) return;
      if (isList(node)) return node.forEach((item) => visit(item, state));
      if (pattern.accepts(state)) found.set(typeof node === 'string' ? `"${node}` : JSON.stringify(node), node);
      if (typeof node !== 'object') return;
      for (const label of Object.keys(node)) {
        const next = pattern.after(state, label);
        if (next) visit(node[label]!, next);
      }
    };
    visit(plain(start), pattern.start);
    return [...found.values()];
  };
}

/** Project: what lies at the end of a path from an item. Lists have no label of their own, and are passed through. */
export function walker(steps: Steps): (start: Value) => Value {
  if (steps.some(({ kind }) => kind !== 'label')) return wildcardWalker(steps);
  const labels = steps.map(({ label }) => label);
  return (start) => {
    let value: Value = start;
    for (const label of labels)
      value = isList(value) ? value.flatMap((item): Value => child(item, label) ?? []) : child(value, label);
    return value;
  };
}
