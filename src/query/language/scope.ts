import { COLLECTIONS, DECLARED, mergePath, pathTreeOf, type Collection, type FieldType } from '../model.js';
import type { PathTree } from '../path-tree.js';
import type { OpenPath, Path, Variable } from './query.js';
import { suggest } from './suggest.js';
import { QueryError, type Statement, type WrittenPath } from './syntax.js';
import { MAX_STEPS } from './tokens.js';

const MAX_VARIABLES = 16;
const DECLARED_PATHS: Record<Collection, PathTree> = { post: pathTreeOf('post'), thread: pathTreeOf('thread') };

/** Throws at the first label of a path that leads nowhere. */
export function checkPath(text: string, { steps }: OpenPath, paths: PathTree): void {
  const known = steps.findIndex((_, i) => paths.match(steps.slice(0, i + 1)).length === 0);
  if (known < 0) return;
  const { label, at } = steps[known]!;
  const hint = suggest(label, paths.labelsAfter(steps.slice(0, known)));
  throw new QueryError(
    text,
    at,
    `unknown label "${label}"${hint || `; there are none under "${steps[known - 1]?.label}"`}`,
  );
}

/** The variables of a query, and the paths that start at them. */
export class Scope {
  readonly variables: Variable[] = [];
  readonly openPaths: OpenPath[] = [];

  constructor(
    private readonly text: string,
    from: Statement['from'],
  ) {
    for (const { source, name: given } of from) {
      const { label: name, at } = given ?? source.steps.at(-1)!;
      if (this.find(name) >= 0) throw new QueryError(text, at, `the name "${name}" is taken; give this one another`);
      if (this.variables.length === MAX_VARIABLES)
        throw new QueryError(text, at, `a query may have ${MAX_VARIABLES} variables at most`);
      this.variables.push(this.variable(name, source));
    }
  }

  /** With one post or thread in `from`, its name may be left out of paths. */
  resolve({ steps, at, end }: WrittenPath): Path {
    const first = steps[0]!;
    // In `from post where post = 57`, the label is meant.
    const isLabel =
      steps.length === 1 && this.variables.length === 1 && DECLARED[this.variables[0]!.collection].has(first.label);
    const named = first.kind === 'label' && !isLabel ? this.find(first.label) : -1;
    if (named < 0 && !this.mayStartAtRoot(steps)) {
      const hint = this.variables.map(({ name }) => name).join(', ');
      throw new QueryError(
        this.text,
        at,
        `unknown name "${first.label}"; a path starts with a name from "from": ${hint}`,
      );
    }
    const path: Path = {
      kind: 'path',
      variable: Math.max(named, 0),
      steps: named < 0 ? steps : steps.slice(1),
      at,
      end,
    };
    const full = this.fromRoot(path);
    if (full.steps.length > MAX_STEPS)
      throw new QueryError(this.text, at, `a path may have ${MAX_STEPS} labels at most`);
    if (DECLARED_PATHS[full.collection].match(full.steps).length === 0) {
      if (!full.steps.some(({ kind, label }) => kind !== 'label' || label === 'fields'))
        checkPath(this.text, full, DECLARED_PATHS[full.collection]);
      this.openPaths.push(full);
    }
    return path;
  }

  /** The type of all that a path can stand for; null if they differ, or a rule file decides. */
  typeOf(path: Path): FieldType | null {
    const { collection, steps } = this.fromRoot(path);
    const types = new Set(
      DECLARED_PATHS[collection].match(steps).map((labels) => DECLARED[collection].get(mergePath(labels).join('.'))),
    );
    const [type = null] = types;
    // A wildcard may also reach a rule file's own fields, of any type.
    return types.size === 1 && (type === 'time' || steps.every(({ kind }) => kind === 'label')) ? type : null;
  }

  private mayStartAtRoot(steps: WrittenPath['steps']): boolean {
    if (this.variables.some(({ root }) => root > 0)) return false;
    return steps.length === 1 || steps[0]!.label.length > 2 || steps[0]!.kind !== 'label';
  }

  private fromRoot({ variable, steps }: Path): OpenPath {
    const { collection, stepsFromRoot } = this.variables[variable]!;
    return { collection, steps: [...stepsFromRoot, ...steps] };
  }

  private find(name: string): number {
    return this.variables.findIndex((variable) => variable.name === name);
  }

  private variable(name: string, written: WrittenPath): Variable {
    const { label } = written.steps[0]!;
    if (written.steps.length > 1 && this.variables.length > 0) {
      const source = this.resolve(written);
      const { collection, steps } = this.fromRoot(source);
      return { name, collection, root: this.variables[source.variable]!.root, source, stepsFromRoot: steps };
    }
    const collection = COLLECTIONS.find((known) => known === label.toLowerCase());
    if (!collection)
      throw new QueryError(this.text, written.at, `unknown source "${label}"${suggest(label, COLLECTIONS)}`);
    if (written.steps.length > 1)
      throw new QueryError(this.text, written.at, `name the ${collection} first, as in "from post p, p.links l"`);
    return { name, collection, root: this.variables.length, source: null, stepsFromRoot: [] };
  }
}
