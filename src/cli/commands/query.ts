import { text as readText } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import stringWidth from 'string-width';
import { ThreadtapError } from '../../core/errors.js';
import { counted } from '../../core/numbers.js';
import { askAll, collect, type ShardSet } from '../../core/operation.js';
import { explainQuery, querySchema, runQuery } from '../../query/ask.js';
import { csvLayout, MEASURED_ROWS, tableLayout, type Layout } from '../../query/formats.js';
import { bind } from '../../query/language/bind.js';
import { QueryError } from '../../query/language/syntax.js';
import { readBacklog, updateIndexes } from '../../query/operations.js';
import type { Atom, JsonValue, QueryResult } from '../../query/results.js';
import { type ArchiveFlags, archiveFlags, withArchives } from '../archives.js';
import { examples } from '../flags.js';
import { jsonLine, print, printable, tell } from '../terminal.js';

interface Flags extends ArchiveFlags {
  param?: Record<string, Atom>;
  json?: true;
  csv?: true;
  explain?: true;
  scan?: true;
  schema?: true;
  index?: true;
  rebuild?: true;
}

/** Up to this many records that are not indexed are read one by one, in some seconds. More are indexed first. */
const MOST_READ_RECORDS = 250_000;
const SLOW_MS = 2000;
const OUTPUT_CHARS = 32_768;
const SHOWN_AROUND_FAULT = 60;

function parameter(given: string, earlier: Record<string, Atom> = {}): Record<string, Atom> {
  const [, name, typed, value = ''] = /^\$?(\w+)(:?)=(.*)$/s.exec(given) ?? [];
  if (name === undefined || (typed && !/^(true|false|null|-?\d{1,15}(\.\d+)?)$/.test(value)))
    throw new InvalidArgumentError('Give NAME=TEXT, or NAME:=VALUE for a number, true, false or null.');
  return {
    ...earlier,
    [name]: !typed ? value : value === 'null' ? null : /\d/.test(value) ? Number(value) : value === 'true',
  };
}

/** The message, then the line of the query with a caret under the fault. */
function pointedAt(text: string, error: QueryError): ThreadtapError {
  const before = text.slice(0, error.at).split('\n').at(-1)!.slice(-SHOWN_AROUND_FAULT).replaceAll('\t', ' ');
  const after = text.slice(error.at, error.at + SHOWN_AROUND_FAULT).split(/\r?\n/)[0]!;
  return new ThreadtapError(error.code, `${error.message}\n  ${before}${after}\n  ${' '.repeat(stringWidth(before))}^`);
}

function layoutOf(flags: Flags, columns: readonly string[], first: readonly (readonly JsonValue[])[]): Layout {
  if (flags.json)
    return { head: '', line: (row) => jsonLine(Object.fromEntries(columns.map((name, i) => [name, row[i]]))) };
  if (!flags.csv)
    return tableLayout(columns, first, process.stdout.isTTY ? process.stdout.columns || 120 : Infinity, printable);
  const { head, line } = csvLayout(columns);
  return { head, line: process.stdout.isTTY ? (row) => printable(line(row).replaceAll('\r\n', '\n')) : line };
}

async function write(
  flags: Flags,
  columns: readonly string[],
  rows: QueryResult['rows'] | (readonly JsonValue[])[],
): Promise<number> {
  const measured = flags.json || flags.csv ? 1 : MEASURED_ROWS;
  const waiting: (readonly JsonValue[])[] = [];
  let layout: Layout | undefined;
  let text = '';
  let count = 0;
  let printed = performance.now();
  const format = (): void => {
    if (!layout) text = (layout = layoutOf(flags, columns, waiting)).head;
    for (const row of waiting.splice(0)) text += layout.line(row);
  };
  try {
    for await (const row of rows) {
      waiting.push(row);
      if (++count >= measured) format();
      if (text.length < OUTPUT_CHARS && performance.now() - printed < 100) continue;
      if (!(await print(text))) return count;
      [text, printed] = ['', performance.now()];
    }
    format();
  } finally {
    // The rows before a failure are printed too.
    if (waiting.length > 0) format();
    await print(text);
  }
  return count;
}

async function index(shards: ShardSet, rebuild: boolean): Promise<void> {
  let told = performance.now() - 4000;
  for await (const { left } of askAll(shards, updateIndexes, { rebuild })) {
    if (performance.now() - told < 5000) continue;
    told = performance.now();
    tell(`indexing: ${counted(left, 'record')} to go`);
  }
}

async function showSchema(shards: ShardSet, flags: Flags): Promise<void> {
  const { fields, frequent } = await querySchema(shards);
  const columns = ['collection', 'path', 'types', 'storage', 'records', 'indexes', 'also'] as const;
  await write(
    flags,
    columns,
    fields.map((field) => columns.map((column) => field[column])),
  );
  if (flags.json || flags.csv || frequent.length === 0) return;
  await print('\nFrequent in the log of queried paths:\n');
  const rows = frequent.map(({ collection, path, index, uses, rules }) => [
    collection,
    path,
    index,
    uses,
    rules.map(({ given, confidence }) => `${Math.round(confidence * 100)}% of ${given}`),
  ]);
  await write(flags, ['collection', 'path', 'index', 'uses', 'share'], rows);
}

async function answer(shards: ShardSet, text: string, flags: Flags): Promise<void> {
  const options = { params: flags.param, scan: flags.scan };
  if (flags.explain) {
    for (const line of await explainQuery(shards, text, options))
      await print(flags.json ? jsonLine({ plan: line }) : `${printable(line)}\n`);
    return;
  }
  const began = performance.now();
  const { columns, rows } = await runQuery(shards, text, options);
  const count = await write(flags, columns, rows);
  if (!flags.json && !flags.csv)
    tell(`${count} ${count === 1 ? 'row' : 'rows'} in ${Math.round(performance.now() - began)} ms`);
}

export function define(command: Command): void {
  archiveFlags(command)
    .argument('[query]', 'the query, or - to read it from standard input')
    .option(
      '-p, --param <name=value>',
      'the value of $name; name:=value gives a number, true, false or null',
      parameter,
    )
    .option('--json', 'print one JSON object for each row')
    .addOption(new Option('--csv', 'print CSV that is safe in a spreadsheet').conflicts('json'))
    .addOption(new Option('--explain', 'print the plan instead of the rows').conflicts(['csv', 'scan', 'schema']))
    .option('--scan', 'use no index, and read every record')
    .option('--schema', 'print every path, with its types, records and indexes')
    .option('--index', 'bring the indexes up to date first, as a daemon does in its spare time')
    .option('--rebuild', 'make the indexes afresh')
    .addHelpText(
      'after',
      examples(
        `threadtap query -d ./data 'select p.post, p.author from post p where p.text like "%spare wheel%"'`,
        `threadtap query -d ./data 'select t.title, t.views from thread t order by t.views desc limit 10'`,
        `threadtap query -d ./data --csv -p link=%example.org% 'select p.post from post p where p.#.href like $link'`,
        'threadtap query -d ./data --schema',
      ),
    )
    .action(async (given: string | undefined, flags: Flags) => {
      if (flags.schema ? given !== undefined : given === undefined && !flags.rebuild && !flags.index)
        throw new ThreadtapError('USAGE', 'give either a query or --schema; "threadtap query --help" has examples');
      const text = given === '-' ? await readText(process.stdin) : given;
      try {
        // A fault in the text is told before any time goes into indexing.
        if (text !== undefined) bind({ text, params: flags.param ?? {}, now: Date.now() });
        await withArchives(flags, async (shards) => {
          const backlogs = flags.scan ? [] : await collect(askAll(shards, readBacklog, {}));
          const behind = backlogs.reduce((sum, { records, isFarBehind }) => sum + (isFarBehind ? records : 0), 0);
          const readsRecords = behind > 0 && behind <= MOST_READ_RECORDS && !flags.schema && !flags.explain;
          const indexes = flags.rebuild ?? flags.index ?? !(flags.scan ?? readsRecords);
          if (indexes) await index(shards, flags.rebuild ?? false);
          const began = performance.now();
          if (flags.rebuild) tell('The indexes are rebuilt.');
          if (flags.schema) await showSchema(shards, flags);
          if (text !== undefined) await answer(shards, text, flags);
          if (!indexes && behind > 0 && performance.now() - began > SLOW_MS)
            tell(`${counted(behind, 'record')} had to be read one by one. Add --index once to make queries quick.`);
        });
      } catch (error) {
        throw error instanceof QueryError ? pointedAt(text ?? '', error) : error;
      }
    });
}
