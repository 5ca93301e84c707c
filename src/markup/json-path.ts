/** A value inside a JSON document. */
export class Json {
  constructor(
    readonly value: unknown,
    readonly root: unknown = value,
  ) {}

  /** Null for text that is not JSON. */
  static parse(text: string): Json | null {
    const trimmed = text.trim();
    if (!/^["[{]/.test(trimmed)) return null;
    try {
      return new Json(JSON.parse(trimmed));
    } catch {
      return null;
    }
  }

  /** A string, number or boolean as text; the empty text for anything else. */
  get text(): string {
    const { value } = this;
    return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
  }
}

export type JsonPath = (from: Json) => Json[];
/** One step of a path: what it finds in `value`. The whole path started at `from`. */
type Step = (value: unknown, from: Json) => readonly unknown[];

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const members: Step = (value) => (isContainer(value) ? Object.values(value) : []);

function member(key: string): Step {
  const index = /^-?\d+$/.test(key) ? Number(key) : null;
  return (value) => {
    if (Array.isArray(value) && index !== null) return [value.at(index) as unknown];
    return isContainer(value) && Object.hasOwn(value, key) ? [value[key]] : [];
  };
}

function membersStarting(prefix: string): Step {
  return (value) =>
    isContainer(value) ? Object.keys(value).flatMap((key) => (key.startsWith(prefix) ? [value[key]] : [])) : [];
}

/** The value and every object below it, in document order. It uses no recursion, since the sender chooses the depth. */
const descendants: Step = (value) => {
  const found: unknown[] = [];
  for (const waiting = [value]; waiting.length > 0;) {
    const next = waiting.pop();
    if (!isContainer(next)) continue;
    if (!Array.isArray(next)) found.push(next);
    for (const child of Object.values(next).reverse()) waiting.push(child);
  }
  return found;
};

/** By document, the JSON that its strings hold, so that each is parsed once. */
const embedded = new WeakMap<object, Map<string, unknown>>();

const parseString: Step = (value, { root }) => {
  if (typeof value !== 'string' || !isContainer(root)) return [];
  let known = embedded.get(root);
  if (!known) embedded.set(root, (known = new Map<string, unknown>()));
  if (!known.has(value)) known.set(value, Json.parse(value)?.value);
  return [known.get(value)];
};

const candidatesIn = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : [value]);

/** The strings, numbers and booleans among some values, as text. */
const textsOf = (values: readonly unknown[]): string[] =>
  values.filter((value) => !isContainer(value)).map((value) => new Json(value).text);

/** `[path]` and `[path=one|other]`, or their opposites. */
function filter(path: string, wanted: string | undefined, negated: boolean): Step {
  const read = compileSteps(path);
  const allowed = wanted?.split('|');
  const fits = (found: readonly unknown[]): boolean =>
    allowed ? textsOf(found).some((text) => allowed.includes(text)) : found.length > 0;
  return (value, { root }) => candidatesIn(value).filter((one) => fits(read(new Json(one, root))) !== negated);
}

/** `[path=@other]`. A list is indexed on first use, so that joining each post to its author is not quadratic. */
function join(path: string, other: string): Step {
  const [read, readOther] = [compileSteps(path), compileSteps(other)];
  const indexes = new WeakMap<object, Map<string, unknown[]>>();
  function indexOf(records: object, root: unknown): Map<string, unknown[]> {
    let index = indexes.get(records);
    if (index) return index;
    indexes.set(records, (index = new Map<string, unknown[]>()));
    for (const record of candidatesIn(records))
      for (const key of new Set(textsOf(read(new Json(record, root)))))
        if (!index.get(key)?.push(record)) index.set(key, [record]);
    return index;
  }
  return (value, from) => {
    if (!isContainer(value)) return [];
    const index = indexOf(value, from.root);
    return [...new Set(textsOf(readOther(from)))].flatMap((key) => index.get(key) ?? []);
  };
}

const SEGMENT = /\.?([^.[\]{}]+)|\["([^"]*)"\]|\[(\*|-?\d+)\]|\[(!?)([^!=[\]]+)(?:=([^[\]]*))?\]|\{\}/y;

function stepOf([, name, quoted, index, not, path, wanted]: RegExpExecArray): Step {
  if (quoted !== undefined) return member(quoted);
  if (path !== undefined) {
    if (!wanted?.startsWith('@')) return filter(path, wanted, not === '!');
    if (not) throw new Error('a filter with @ cannot be negated');
    return join(path, wanted.slice(1));
  }
  const key = name ?? index;
  if (key === undefined) return parseString;
  if (key === '*') return members;
  if (key === '**') return descendants;
  return key.endsWith('*') ? membersStarting(key.slice(0, -1)) : member(key);
}

/** Gives the function that finds a path's values. Null is not found, but false is. */
function compileSteps(path: string): (from: Json) => readonly unknown[] {
  const fromRoot = /^\$(?:$|[.[])/.test(path);
  const steps: Step[] = [];
  for (let at = fromRoot || path === '.' ? 1 : 0; at < path.length;) {
    SEGMENT.lastIndex = at;
    const found = SEGMENT.exec(path);
    if (!found) throw new Error(`cannot read it from "${path.slice(at)}"`);
    at += found[0].length;
    steps.push(stepOf(found));
  }
  return (from) => {
    let values: readonly unknown[] = [fromRoot ? from.root : from.value];
    for (const step of steps)
      values = values.length === 1 ? step(values[0], from) : values.flatMap((value) => step(value, from));
    return values.filter((value) => value !== undefined && value !== null);
  };
}

/**
 * Compiles a JSON path. Null and false are not found, though a filter sees false.
 *
 * - `a.b`, `["a.b"]`, `a[0]`, `a[-1]`: one member. `$` is the document, and `.` the value itself.
 * - `a[*]`, `topic_*`, `**`: all members; those whose name starts so; all objects at any depth.
 * - `a[b]`, `a[b=x|y]`, `a[!b]`, `a[!b=x]`: the items that have `b`, with one of these values; those that do not.
 * - `a[id=@author.id]`: the items whose `id` is a value of the path after `@`, read from where the whole path starts.
 * - `a{}`: the JSON that the string `a` holds.
 */
export function compileJsonPath(path: string): JsonPath {
  const read = compileSteps(path);
  return (from) => read(from).flatMap((value) => (value === false ? [] : [new Json(value, from.root)]));
}
