import { isDeepStrictEqual } from 'node:util';
import iconv from 'iconv-lite';
import type { Block, Observation, Purge, Removal, Rename, Write } from '../forum/observation.js';
import type { Body, Exchange } from '../http/exchange.js';
import { listOf, type Example, type Rules } from '../rules/format.js';
import { Trial } from './trial.js';
import { splitRequest } from '../rules/url-shape.js';

const EXAMPLE_HOST = 'forum.example';
const EXAMPLE_DATE = 'Thu, 01 Jan 2026 12:00:00 GMT';

const bodyOf = (bytes: Buffer): Body => ({ length: bytes.length, decode: () => bytes });

function headersOf(...maps: (Readonly<Record<string, string>> | undefined)[]): (name: string) => string | undefined {
  const all = new Map(
    maps.flatMap((map) => Object.entries(map ?? {})).map(([name, value]) => [name.toLowerCase(), value]),
  );
  return (name) => all.get(name);
}

/** The exchange that an example describes, in the charset that its response names. */
export function exchangeOf(example: Omit<Example, 'name' | 'expect'>): Exchange {
  const { methods, shape: path } = splitRequest(example.request);
  const isJson = example.response !== undefined && typeof example.response !== 'string';
  const responseType = isJson ? 'application/json' : 'text/html';
  const header = headersOf({ 'content-type': responseType, date: EXAMPLE_DATE }, example.headers);
  const named = /charset=([\w-]+)/i.exec(header('content-type')!)?.[1] ?? '';
  const encode = (text: string): Buffer => iconv.encode(text, iconv.encodingExists(named) ? named : 'utf8');
  const escape = (text: string): string => encode(text).toString('hex').replace(/../g, '%$&');
  const fields = Object.entries(example.form ?? {}).flatMap(([name, values]) =>
    listOf(values).map((value) => `${escape(name)}=${escape(String(value))}`),
  );
  const requestType = example.json === undefined ? 'application/x-www-form-urlencoded' : 'application/json';
  const time = Date.parse(EXAMPLE_DATE);
  return {
    request: {
      time,
      method: methods[0]!,
      target: path,
      path,
      host: EXAMPLE_HOST,
      hostname: EXAMPLE_HOST,
      header: headersOf({ 'content-type': requestType }, example.requestHeaders),
      clientAddress: () => '192.0.2.1',
    },
    requestBody: bodyOf(Buffer.from(example.json === undefined ? fields.join('&') : JSON.stringify(example.json))),
    response: { time, status: example.status ?? (header('location') === undefined ? 200 : 302), header },
    responseBody: bodyOf(
      encode(typeof example.response === 'string' ? example.response : isJson ? JSON.stringify(example.response) : ''),
    ),
    time,
    identity: () => 'example',
  };
}

export type Described = Readonly<Record<string, unknown>>;

function postOf({ content, ...block }: Block): Described {
  const { md5: _md5, ...parts } = content ?? { md5: null, text: null };
  return { ...block, ...parts };
}

const DEED_OF = { PNTB: 'new-thread', RTB: 'reply', ETB: 'edit' } as const;

/** An observation in the words of a rule file, as examples expect it and `rules explain` prints it. */
export function findingOf(observation: Observation): Described {
  const mayBePrivate = observation.mayBePrivate ?? false;
  if (observation.kind === 'conceal') return { does: 'private', thread: observation.thread };
  if (observation.kind === 'view') {
    const { reader, thread, title, board, boards = [], audience = null, held = [], deleted, blocks } = observation;
    const page = {
      thread,
      board,
      boards,
      otherBoards: observation.otherBoards ?? [],
      title,
      deleted,
      audience,
      mayBePrivate,
      held,
    };
    return { does: reader ? 'view' : 'fragment', ...page, posts: blocks.map(postOf) };
  }
  const { unproven = false, actor = null } = observation;
  return { ...deedOf(observation), unproven, actor, mayBePrivate };
}

function deedOf(action: Write | Removal | Rename | Purge): Described {
  if (action.kind === 'purge')
    return { does: action.keepsThreads ? 'purge-posts' : 'purge-member', author: action.authorId };
  const { thread, post } = action;
  if (action.kind === 'rename') return { does: 'rename-thread', thread, post, title: action.title };
  if (action.kind === 'write') {
    const { behavior, board, title, parent, content, source, shown } = action;
    const { md5: _md5, ...parts } = content;
    return {
      does: DEED_OF[behavior],
      thread,
      post,
      board,
      otherBoards: action.otherBoards ?? [],
      title,
      parent,
      ...parts,
      source,
      shown: shown && postOf(shown),
    };
  }
  if (action.reason === 'merged') return { does: 'merge-posts', thread, post, into: action.into };
  const verb = action.reason === 'unapproved' ? 'unapprove' : action.kind;
  return { does: `${verb}-${post === null || action.wholeThread ? 'thread' : 'post'}`, thread, post };
}

const isMap = (value: unknown): value is Described =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A list must be as long as expected. A map may hold more than is expected. A number stands for that id. */
function* differences(expected: unknown, found: unknown, path: string): Generator<string> {
  if (Array.isArray(expected) && Array.isArray(found) && expected.length === found.length) {
    for (const [at, item] of expected.entries()) yield* differences(item, found[at], `${path}[${at}]`);
  } else if (isMap(expected) && isMap(found)) {
    for (const [key, value] of Object.entries(expected)) yield* differences(value, found[key], `${path}.${key}`);
  } else if (!isDeepStrictEqual(typeof expected === 'number' ? String(expected) : expected, found))
    yield `${path} is ${JSON.stringify(expected)}, but the rules found ${JSON.stringify(found) ?? 'no such key'}`;
}

export interface ExampleResult {
  readonly name: string;
  readonly faults: readonly string[];
  /** What each rule that was tried made of it. */
  readonly verdicts: readonly string[];
}

export function runExamples(rules: Rules): ExampleResult[] {
  return (rules.examples ?? []).map((example) => {
    const verdicts: string[] = [];
    const trial = new Trial(rules, { trace: (rule, verdict) => verdicts.push(`${rule}: ${verdict}`) });
    const found = trial.observe(exchangeOf(example)).map(findingOf);
    if (verdicts.length === 0) verdicts.push('no rule\'s "request" fits');
    return { name: example.name, faults: [...differences(example.expect, found, 'expect')], verdicts };
  });
}
