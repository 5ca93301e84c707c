import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Reads } from '#src/archive/read/reads.js';

const TABLES = `
  pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -262144;
  create table post (number integer primary key, host, thread, post, parent, author, deleted, time, text);
  create table thread (host, thread, title, views);
  create table field (number, label);
  create virtual table link using fts5 (href, number unindexed, tokenize = trigram);
  create virtual table word using fts5 (text, content = '');
  begin;
`;
const INDEXES = `
  create index post_id on post (post, host); create index post_parent on post (parent, host);
  create index post_author on post (author); create index post_time on post (time);
  create index thread_views on thread (views); create index field_label on field (label);
  commit; analyze;
`;

type Cell = string | number | boolean | null;

function insert(into: string, ...cells: Cell[]): string {
  const values = cells.map((cell) => (typeof cell === 'string' ? `'${cell.replaceAll("'", "''")}'` : String(cell)));
  return `insert into ${into} values (${values.join()});\n`;
}

/** FTS5 takes a run of Chinese for one word, so each character is made a word, and a search a phrase of them. */
export const spaced = (text: string): string => text.replace(/[\u4e00-\u9fff]/g, ' $& ');

async function* statements(reads: Reads): AsyncGenerator<string> {
  let sql = TABLES;
  for await (const { site, thread, title, views } of reads.threads())
    sql += insert('thread', site, thread, title, views);
  for await (const stored of reads.posts()) {
    const { number, host, thread, post, parent, author, deleted } = reads.headRow(stored);
    const versions = reads.versions(stored);
    const { text, links, attachments, fields } = stored.latest!.content;
    sql += insert(
      'post',
      number,
      host,
      thread,
      post,
      parent,
      author,
      deleted,
      new Date(versions[0]!.time).toISOString(),
      text,
    );
    sql += insert('word (rowid, text)', number, spaced(text));
    for (const { href } of [...links, ...attachments]) sql += insert('link', href, number);
    for (const label of Object.keys(fields)) sql += insert('field', number, label);
    if (sql.length < 65_536) continue;
    yield sql;
    sql = '';
  }
  yield sql + INDEXES;
}

/** Loads the latest version of every post into `file`, unless that is there already. */
export async function loadSqlite(reads: Reads, file: string): Promise<void> {
  if (existsSync(file)) return;
  const draft = `${file}.draft`;
  await rm(draft, { force: true });
  const sqlite = spawn('sqlite3', ['-bail', draft], { stdio: ['pipe', 'ignore', 'inherit'] });
  await Promise.all([pipeline(statements(reads), sqlite.stdin), once(sqlite, 'close')]);
  if (sqlite.exitCode !== 0) throw new Error(`sqlite3 could not load ${draft}`);
  await rename(draft, file);
}

/** The rows, with `|` between their values, and the CPU milliseconds of each run as SQLite itself measures them. */
export function askSqlite(file: string, sql: string, runs: number): { rows: string[]; times: number[] } {
  const output = execFileSync('sqlite3', ['-bail', file], {
    input: `.timer on\n${`${sql};\n`.repeat(runs)}`,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const times = [...output.matchAll(/^Run Time: real \S+ user (\S+) sys (\S+)/gm)].map(
    ([, user, system]) => (Number(user) + Number(system)) * 1000,
  );
  return { rows: output.slice(0, output.indexOf('Run Time')).split('\n').filter(Boolean), times };
}
