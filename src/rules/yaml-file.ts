import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type Document } from 'yaml';
import type { z } from 'zod';
import { messageOf, ThreadtapError } from '../core/errors.js';

export type KeyPath = readonly PropertyKey[];

/** Of a union's complaints, those of the branch that has the value's type. */
function plainest(issue: z.core.$ZodIssue, above: KeyPath): { path: KeyPath; cause: string } {
  const path = [...above, ...issue.path];
  if (issue.code === 'unrecognized_keys') return { path: [...path, issue.keys[0]!], cause: 'no such key' };
  if (issue.code !== 'invalid_union') return { path, cause: issue.message.replace(/^Invalid (input|option): /, '') };
  const branches = issue.errors.map(([first]) => plainest(first!, path));
  const fitting = branches.find((branch) => branch.path.length > path.length || !branch.cause.startsWith('expected '));
  const types = new Set(branches.flatMap(({ cause }) => /^expected ([^,]+)/.exec(cause)?.[1]!.split(' or ') ?? []));
  return fitting ?? { path, cause: `expected ${[...types].join(' or ')}` };
}

/** A YAML file whose faults are told with file, line and cause. */
export class YamlFile {
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), { lineCounter: this.lines, prettyErrors: false });
    const [error] = this.document.errors;
    if (error) throw this.errorAt(error.pos[0], error.message);
    visit(this.document, {
      Scalar: (_key, { source, comment, range }) => {
        if (source === '' && comment && /^[\w-]/.test(comment))
          throw this.errorAt(
            range?.[0] ?? 0,
            `"#${comment}" is a comment. Put a selector that starts with # in quotes`,
          );
      },
    });
  }

  private errorAt(offset: number, cause: string): ThreadtapError {
    return new ThreadtapError('BAD_RULES', `${this.path}:${this.lines.linePos(offset).line || 1}: ${cause}`);
  }

  has(path: KeyPath): boolean {
    return this.document.hasIn(path);
  }

  /** An error at the line of a key, or of the nearest one above it that is there. */
  error(path: KeyPath, cause: string): ThreadtapError {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const place = pair?.key ?? node;
      if (isNode(place)) offset = place.range?.[0] ?? offset;
    }
    return this.errorAt(offset, path.length > 0 ? `${path.join('.')}: ${cause}` : cause);
  }

  read<Data>(schema: z.ZodType<Data>): Data {
    let result: z.ZodSafeParseResult<Data>;
    try {
      result = schema.safeParse(this.document.toJS() ?? {});
    } catch (error) {
      // Aliases that are unknown, too many, or that hold themselves.
      throw this.error([], error instanceof RangeError ? 'it is nested too deeply' : messageOf(error));
    }
    if (result.success) return result.data;
    const { path, cause } = plainest(result.error.issues[0]!, []);
    throw this.error(path, cause);
  }
}
