/** Selective questions at several sizes: through the indexes, by a plain scan, and in SQLite. Needs the `sqlite3` program. */
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { collect, localShard, type ShardSet } from '#src/core/operation.js';
import { runQuery } from '#src/query/ask.js';
import { QueryIndex } from '#src/query/query-index.js';
import { Archive } from '#src/archive/archive.js';
import { askSqlite, loadSqlite, spaced } from './query-sqlite.js';
import { syntheticArchive } from './synthetic-archive.js';
import { NEEDLES } from './synthetic-forum.js';

interface Question {
  readonly name: string;
  readonly text: string;
  readonly sql: string;
}

const { author, phrase, chinese, link, field } = NEEDLES;
const where = (condition: string): string => `select p.post, p.author from post p where ${condition}`;
const withWords = (words: string): string => `p.number in (select rowid from word('"${spaced(words)}"'))`;
const same = (text: string): Pick<Question, 'text' | 'sql'> => ({ text, sql: text });

const QUESTIONS: readonly Question[] = [
  { name: 'value', ...same(where(`p.author = '${author}'`)) },
  { name: 'word', text: where(`p.text matches '${phrase}'`), sql: where(withWords(phrase)) },
  {
    name: 'wildcard path',
    text: where(`p.#.href like '%${link}%'`),
    sql: where(`p.number in (select number from link where href like '%${link}%')`),
  },
  { name: 'substring', text: where(`p.text like '%${phrase}%'`), sql: where(withWords(phrase)) },
  { name: 'Chinese', text: where(`p.text like '%${chinese}%'`), sql: where(withWords(chinese)) },
  {
    name: 'rare label',
    text: where(`exists p.fields.${field}`),
    sql: where(`p.number in (select number from field where label = '${field}')`),
  },
  {
    name: 'join',
    ...same(
      `select p.post, q.author from post p, post q where p.parent = q.post and p.host = q.host and q.author = '${author}'`,
    ),
  },
  { name: 'latest 20', ...same('select p.time from post p order by p.time desc limit 20') },
];

const RUNS = 21;
const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1]!;
const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 2 });

async function ask(
  shards: ShardSet,
  text: string,
  runs: number,
  scan = false,
): Promise<{ rows: string[]; cpu: number; wall: number; first: number }> {
  const [cpu, wall]: [number[], number[]] = [[], []];
  let rows: string[] = [];
  for (let run = 0; run < runs; run++) {
    const [began, used] = [performance.now(), process.cpuUsage()];
    rows = (await collect((await runQuery(shards, text, { scan })).rows)).map((row) => (row as string[]).join('|'));
    const { user, system } = process.cpuUsage(used);
    cpu.push((user + system) / 1000);
    wall.push(performance.now() - began);
  }
  return { rows: rows.sort(), cpu: median(cpu), wall: median(wall), first: cpu[0]! };
}

const { values } = parseArgs({
  options: { posts: { type: 'string', default: '10000,100000,1000000' } },
});

console.log(
  '| posts | question | rows | indexed, ms | first run, ms | wall, ms | scan, ms | scan ÷ indexed | SQLite, ms | indexed ÷ SQLite |',
);
console.log(`| --: | --- ${'| --: '.repeat(8)}|`);
for (const posts of values.posts.split(',').map(Number)) {
  const dir = await syntheticArchive(posts);
  const archive = await Archive.open(dir);
  const index = QueryIndex.attach(archive, { limits: { maxQuerySeconds: 3600 } });
  const shards = { members: [localShard(dir, { index })], missing: [] };
  // The first question is the cheapest to check, so a scan for any other would take at least as long.
  const scan = await ask(shards, QUESTIONS[0]!.text, 1, true);
  await loadSqlite(archive.reads, `${dir}.sqlite`);
  for (const { name, text, sql } of QUESTIONS) {
    const indexed = await ask(shards, text, RUNS);
    const sqlite = askSqlite(`${dir}.sqlite`, sql, RUNS);
    assert.deepEqual(sqlite.rows.sort(), indexed.rows, name);
    if (text === QUESTIONS[0]!.text) assert.deepEqual(scan.rows, indexed.rows);
    const peer = median(sqlite.times);
    const times = [
      indexed.cpu,
      indexed.first,
      indexed.wall,
      scan.cpu,
      scan.cpu / indexed.cpu,
      peer,
      indexed.cpu / peer,
    ];
    const cells = [posts.toLocaleString('en'), name, indexed.rows.length, ...times.map(figure)];
    console.log(`| ${cells.join(' | ')} |`);
  }
  await archive.close();
}
