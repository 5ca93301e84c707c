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
type Move = (value: unknown, from: Json) => readonly unknown[];

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const members: Move = (value) => (isContainer(value) ? Object.values(value) : []);

function member(key: string): Move {
  return (value) => {
    if (Array.isArray(value) && /^-?\d+$/.test(key)) return [value.at(Number(key)) as unknown];
    return isContainer(value) && Object.hasOwn(value, key) ? [value[key]] : [];
  };
}

function filter(path: string, wanted: string): Move {
  const read = compileJsonPath(path);
  const readWanted = wanted.startsWith('@') ? compileJsonPath(wanted.slice(1)) : null;
  return (value, from) => {
    const text = readWanted ? readWanted(from)[0]?.text : wanted;
    const candidates: readonly unknown[] = Array.isArray(value) ? value : [value];
    return candidates.filter((one) => read(new Json(one, from.root)).some((found) => found.text === text));
  };
}

const SEGMENT = /\.?([^.[\]]+)|\["([^"]*)"\]|\[([^=[\]]+)=([^[\]]*)\]|\[(\*|-?\d+)\]/y;

/**
 * `a.b`, `a[0]`, `a[-1]`, `a[*]`, `["a.b"]`, `a[type=post]` and `a[id=@author.id]`, where `@` starts a path from the
 * value that the whole path starts at. `$` is the document, and `.` the value itself. Null and false are not found.
 */
export function compileJsonPath(path: string): JsonPath {
  const fromRoot = /^\$(?:$|[.[])/.test(path);
  const moves: Move[] = [];
  for (let at = fromRoot || path === '.' ? 1 : 0; at < path.length;) {
    SEGMENT.lastIndex = at;
    const found = SEGMENT.exec(path);
    if (!found) throw new Error(`cannot read it from "${path.slice(at)}"`);
    at = SEGMENT.lastIndex;
    const [, name, quoted, filterPath, wanted, index] = found;
    if (filterPath !== undefined) moves.push(filter(filterPath, wanted!));
    else moves.push((name ?? index) === '*' ? members : member((name ?? quoted ?? index)!));
  }
  return (from) =>
    moves
      .reduce<readonly unknown[]>(
        (values, move) => values.flatMap((value) => move(value, from)),
        [fromRoot ? from.root : from.value],
      )
      .filter((value) => value !== undefined && value !== null && value !== false)
      .map((value) => new Json(value, from.root));
}
