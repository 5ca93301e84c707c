import { PathPattern, type Steps } from './paths.js';

interface Node {
  readonly path: readonly string[];
  readonly children: Map<string, Node>;
}

/** The Hashtree: each node is a hash table from label to child, so a wildcard is tried on paths and not on posts. */
export class PathTree {
  private readonly root: Node = { path: [], children: new Map() };

  constructor(paths: Iterable<readonly string[]>) {
    for (const path of paths) {
      let node = this.root;
      for (const label of path) {
        if (!node.children.has(label)) node.children.set(label, { path: [...node.path, label], children: new Map() });
        node = node.children.get(label)!;
      }
    }
  }

  /** The paths that `steps` stand for. */
  match(steps: Steps): (readonly string[])[] {
    return this.nodes(steps).map(({ path }) => path);
  }

  labelsAfter(steps: Steps): string[] {
    return this.nodes(steps).flatMap(({ children }) => [...children.keys()]);
  }

  private nodes(steps: Steps): Node[] {
    const pattern = new PathPattern(steps);
    const found: Node[] = [];
    const visit = (node: Node, state: number): void => {
      if (pattern.accepts(state)) found.push(node);
      for (const [label, child] of node.children) {
        const next = pattern.after(state, label);
        if (next) visit(child, next);
      }
    };
    visit(this.root, pattern.start);
    return found;
  }
}
