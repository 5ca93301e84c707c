import { parseTime } from '../../core/time.js';
import { fold } from '../../core/words.js';
import type { EarnableKind, PathUse } from '../index/catalog.js';
import {
  FIRST_EARNED_ID,
  hashedTerm,
  indexesOn,
  MAX_TERM,
  pathIndexOf,
  termOf,
  type IndexSpec,
  type Shape,
} from '../index/terms.js';
import { ownConditions, topLabel, type Expression, type Path, type Query } from '../language/query.js';
import { writePath } from '../language/tokens.js';
import { DECLARED, isColumn, mergePath, unmergePath, type Collection } from '../model.js';
import { PathTree } from '../path-tree.js';
import { isNullLiteral, PATTERNS } from '../run/evaluate.js';
import { requiredTermsOf, type RequiredTerm } from '../text/words.js';
import { writeTime } from '../times.js';
import { textOf, type Atom } from '../values.js';
import { allOf, anyOf, type Lookup } from './lookup.js';

const MIRRORED = new Map(Object.entries({ '=': '=', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' }));
/** More terms would seldom narrow a search further. */
const MAX_TERMS = 24;
/** A wildcard that stands for more unindexed paths than this says little about any of them. */
const MAX_LOGGED_PATHS = 8;

/** A merged path that some indexed record has. */
interface Field {
  readonly labels: readonly string[];
  readonly name: string;
  readonly shapes: Shape[];
  readonly indexes: readonly IndexSpec[];
}

const quoted = (values: readonly Atom[]): string =>
  values.length > 3 ? `any of ${values.length} values` : values.map((value) => JSON.stringify(value)).join(' or ');

/** Turns the conditions on one post or thread into lookups. */
export class Planner {
  /** What to log for Max-Min. */
  readonly uses = new Map<string, PathUse>();
  private readonly collection: Collection;
  private readonly fields = new Map<string, Field>();
  private readonly tree: PathTree;

  constructor(
    private readonly query: Query,
    private readonly root: number,
    shapes: readonly Shape[],
    private readonly indexes: readonly IndexSpec[],
  ) {
    this.collection = query.variables[root]!.collection;
    for (const shape of shapes) {
      const [, ...labels] = shape;
      const name = writePath(labels);
      if (!this.fields.has(name))
        this.fields.set(name, { labels, name, shapes: [], indexes: indexesOn(indexes, this.collection, labels) });
      this.fields.get(name)!.shapes.push(shape);
    }
    this.tree = new PathTree([...this.fields.values()].flatMap(({ labels }) => unmergePath(labels)));
  }

  plan(further: readonly Expression[]): Lookup | null {
    const { query, root } = this;
    return allOf([
      ...[...ownConditions(query, root), ...further].map((condition) => this.condition(condition)),
      ...query.variables.map(({ root: within, source }) =>
        within === root && source ? this.presenceOf(source) : null,
      ),
    ]);
  }

  /** The index that gives records in the order of the first sort key, where the query needs only the first few. */
  orderIndex(): IndexSpec | undefined {
    const { query, collection } = this;
    const label = query.grouping ? undefined : topLabel(query, query.order[0]?.value);
    if (label === undefined || query.limit === Infinity || query.variables.some(({ root }) => root > 0))
      return undefined;
    if (!isColumn(collection, label)) return undefined;
    return indexesOn(this.indexes, collection, [label]).find(({ kind }) => kind === DECLARED[collection].get(label));
  }

  private condition(condition: Expression): Lookup | null {
    if (condition.kind === 'literal') return null;
    if (condition.kind === 'path') return this.equal(condition, [true]);
    if (condition.name === 'and') return allOf(condition.args.map((arg) => this.condition(arg)));
    if (condition.name === 'or') return anyOf(condition.args.map((arg) => this.condition(arg)));
    const mirrored = condition.args[0]?.kind === 'literal' ? MIRRORED.get(condition.name) : undefined;
    const name = mirrored ?? condition.name;
    const [path, ...others] = mirrored ? condition.args.toReversed() : condition.args;
    if (path?.kind !== 'path' || (name === '=' && others.some(isNullLiteral))) return null;
    if (name === 'exists' || name === '!=' || name.startsWith('not ')) return this.presenceOf(path);
    if (!others.every((other) => other.kind === 'literal')) return null;
    const values = others.map(({ value }) => value);
    const [first = null, second = null] = values;
    if (name === '=' || name === 'in') return this.equal(path, values);
    if (name === '<' || name === '<=') return this.range(path, null, first, `${name} ${quoted(values)}`);
    if (name === '>' || name === '>=') return this.range(path, first, null, `${name} ${quoted(values)}`);
    if (name === 'between') return this.range(path, first, second, `from ${quoted([first])} to ${quoted([second])}`);
    const required = PATTERNS.get(name)?.(textOf(first) ?? '').terms;
    if (!required) return null;
    return this.overAtoms(path, required.length > 0 ? 'words' : null, ({ indexes }) => {
      const index = indexes.find(({ kind }) => kind === 'words');
      return index && [index, this.words(index, required)];
    });
  }

  private equal(path: Path, values: readonly Atom[]): Lookup | null {
    return this.overAtoms(path, 'value', ({ name, indexes, labels }) => {
      const type = DECLARED[this.collection].get(writePath(labels));
      const index = indexes.find(({ kind }) => kind === 'value' || kind === type);
      if (index) {
        const terms = values.flatMap((value) => termOf(index, value) ?? []);
        return [index, { kind: 'terms', index, terms, label: `value index: ${name} = ${quoted(values)}` }];
      }
      const words = indexes.find(({ kind }) => kind === 'words');
      if (!words || values.length > MAX_TERMS) return undefined;
      return [
        words,
        anyOf(values.map((value) => this.words(words, requiredTermsOf(fold(textOf(value) ?? ''), false, false)))),
      ];
    });
  }

  private range(path: Path, from: Atom, to: Atom, bounds: string): Lookup | null {
    const numeric = [from, to].some((bound) => typeof bound === 'number');
    return this.overAtoms(path, numeric ? 'number' : null, ({ name, indexes }) => {
      const type = DECLARED[this.collection].get(name);
      // Text compares with text by its letters, which only a field that is always a number or a time rules out.
      const index = indexes.find(
        ({ kind }) => (kind === 'number' || kind === 'time') && (kind === type || (kind === 'number' && numeric)),
      );
      if (!index) return undefined;
      const term = (bound: Atom): number | undefined =>
        index.kind === 'time' && writeTime(parseTime(textOf(bound) ?? '')) !== bound ? undefined : termOf(index, bound);
      const single = index.kind === type && path.steps.length === 1 && path.steps[0]!.kind === 'label';
      const subject = single ? `${path.variable} ${index.id}` : null;
      return [
        index,
        {
          kind: 'range',
          index,
          low: term(from) ?? 0,
          high: term(to) ?? MAX_TERM,
          subject,
          label: `range index: ${name} ${bounds}`,
        },
      ];
    });
  }

  private words(index: IndexSpec, required: readonly RequiredTerm[]): Lookup | null {
    const on = `word index on ${index.paths.join(', ')}`;
    return allOf(
      required.slice(0, MAX_TERMS).map((term): Lookup => {
        const label = `${on}: ${term.openStart ? '*' : ''}${term.word}${term.openEnd ? '*' : ''}`;
        if (term.openStart || term.openEnd) return { kind: 'part', index, term, label };
        return { kind: 'terms', index, terms: [hashedTerm(index, term.word)], label };
      }),
    );
  }

  /** A condition on the atoms of a path holds in one of the fields that it stands for. */
  private overAtoms(
    path: Path,
    wanted: EarnableKind | null,
    find: (field: Field) => [IndexSpec, Lookup | null] | undefined,
  ): Lookup | null {
    const fields = this.fieldsOf(path).filter(({ shapes }) => shapes.some(([type]) => type !== 'branch'));
    const found = fields.map((field) => ({ field, use: find(field) }));
    const unserved = found.filter(({ use }) => !use || use[0].id >= FIRST_EARNED_ID);
    if (wanted && unserved.length <= MAX_LOGGED_PATHS)
      for (const { field, use } of unserved) {
        const kind = use?.[0].kind === 'words' ? 'words' : wanted;
        this.uses.set(`${kind} ${field.name}`, { collection: this.collection, kind, path: field.labels });
      }
    return anyOf(
      found.map(({ field, use }) => {
        const [index, lookup = null] = use ?? [];
        const shared = index && index.paths[0] !== field.name && !fields.some(({ name }) => name === index.paths[0]);
        return lookup && !shared ? lookup : allOf([lookup, this.presence(field)]);
      }),
    );
  }

  private presenceOf(path: Path): Lookup | null {
    const steps = [...this.query.variables[path.variable]!.stepsFromRoot, ...path.steps];
    // Such a path stands for the record itself, among others.
    if (steps.every(({ kind }) => kind === 'run')) return null;
    return anyOf(this.fieldsOf(path).map((field) => this.presence(field)));
  }

  private presence({ name, shapes }: Field): Lookup {
    const index = pathIndexOf(this.collection);
    const terms = shapes.map((shape) => hashedTerm(index, JSON.stringify(shape)));
    return { kind: 'terms', index, terms, label: `path index: has ${name}` };
  }

  private fieldsOf({ variable, steps }: Path): Field[] {
    const full = [...this.query.variables[variable]!.stepsFromRoot, ...steps];
    const names = new Set(this.tree.match(full).map((labels) => writePath(mergePath(labels))));
    return [...names].flatMap((name) => this.fields.get(name) ?? []);
  }
}
