import { hash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { messageOf, ThreadtapError } from '../core/errors.js';
import type { SearchResult, FormQuery } from './search.js';

const headSchema = z.object({ threadtapJournal: z.literal(1), run: z.string(), began: z.number() });

interface Entry {
  readonly query: FormQuery;
  readonly answer: SearchResult;
}

/** Tells one run from another: a change to anything that steers the choice of queries makes a new one. */
export function runName(settings: unknown): string {
  return hash('sha256', JSON.stringify(settings)).slice(0, 16);
}

/**
 * The answers of an unfinished run, one JSON line each. The methods are deterministic, so a run is resumed by starting
 * it again and giving it these answers in place of the forum's.
 */
export class RunJournal {
  /** When the run first began, by the clock. */
  readonly began: number;
  readonly kept: number;
  private readonly lines: string[];
  private head: string;
  private next = 0;

  constructor(
    readonly path: string,
    run: string,
    fresh: boolean,
  ) {
    const bytes = this.guarded(() => (existsSync(path) ? readFileSync(path) : Buffer.alloc(0)));
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    const [first = '', ...lines] = whole.toString().split('\n').slice(0, -1);
    const head = headSchema.safeParse(parse(first)).data;
    if (bytes.length > 0 && !head)
      throw new ThreadtapError('BAD_INPUT', `${path} is not a journal: name another file with --journal`);
    if (head && !fresh && head.run !== run) throw this.mismatch();
    const resumed = head !== undefined && !fresh;
    // A crash can leave half a line at the end.
    if (head) this.guarded(() => truncateSync(path, resumed ? whole.length : 0));
    this.lines = resumed ? lines : [];
    this.kept = this.lines.length;
    this.began = resumed ? head.began : Date.now();
    this.head = resumed ? '' : `${JSON.stringify({ threadtapJournal: 1, run, began: this.began })}\n`;
  }

  /** The answer that this query got before, until there are no more. */
  recall(query: FormQuery): SearchResult | undefined {
    if (this.next === this.kept) return undefined;
    // Only `add` writes these lines.
    const entry = parse(this.lines[this.next++]!) as Entry | undefined;
    if (JSON.stringify(entry?.query) !== JSON.stringify(query)) throw this.mismatch();
    return entry!.answer;
  }

  add(query: FormQuery, answer: SearchResult): void {
    this.guarded(() => {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      appendFileSync(this.path, `${this.head}${JSON.stringify({ query, answer })}\n`, { mode: 0o600 });
    });
    this.head = '';
  }

  remove(): void {
    this.guarded(() => rmSync(this.path, { force: true }));
  }

  private mismatch(): ThreadtapError {
    return new ThreadtapError(
      'BAD_INPUT',
      `the journal ${this.path} is damaged or of another run: --fresh starts anew`,
    );
  }

  private guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw new ThreadtapError('NO_FILE', `cannot keep a journal (--journal names its file): ${messageOf(error)}`);
    }
  }
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
