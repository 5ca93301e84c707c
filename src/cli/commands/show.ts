import type { Command } from 'commander';
import { ThreadtapError } from '../../core/errors.js';
import { askAll, collect, type ShardSet } from '../../core/operation.js';
import { locate } from '../../archive/read/locate.js';
import { exportPosts, readThread } from '../../archive/operations.js';
import type { FoundRow } from '../../archive/read/rows.js';
import { TreeText } from '../output/tree-text.js';
import { type ArchiveFlags, archiveFlags, withArchives } from '../archives.js';
import { examples } from '../flags.js';
import { print, printable, tell } from '../terminal.js';
import { jsonPiece } from './export.js';

interface Flags extends ArchiveFlags {
  host?: string;
  post?: true;
  json?: true;
}

/** A text such as "thanks" is in thousands of threads. */
const MAX_THREADS = 20;

export function define(command: Command): void {
  archiveFlags(command)
    .argument('<what>', "a thread's id or address, a post's id or permalink, or the MD5 of a text")
    .option('--host <name>', 'the site, where several have that id')
    .option('--post', "take the id for a post's, and print that post alone")
    .option('--json', 'print the posts as "export" does')
    .addHelpText(
      'after',
      examples(
        'threadtap show 12 --data ./data',
        "threadtap show 'https://forum.example/viewtopic.php?p=57' --data ./data",
        'threadtap show 57 --post --host forum.example --data ./data',
        'threadtap show 9e107d9d372bb6826bd81d3542a419d6 --data ./data',
      ),
    )
    .action((what: string, flags: Flags) =>
      withArchives(flags, async (shards) => {
        const found = await locate(shards, what.trim(), flags.host, flags.post && 'post');
        if (found.length === 0)
          throw new ThreadtapError('NOT_FOUND', `the archive has no ${flags.post ? 'post' : 'thread or post'} ${what}`);
        const alone = (row: FoundRow): boolean => flags.post === true || row.thread === null;
        const distinct = new Map(
          found.map((row) => [JSON.stringify([row.host, alone(row) ? row.number : row.thread]), row]),
        );
        for (const row of [...distinct.values()].slice(0, MAX_THREADS))
          for await (const line of linesOf(shards, row, alone(row), flags)) if (!(await print(line))) return;
        if (distinct.size > MAX_THREADS)
          tell(`${distinct.size - MAX_THREADS} more have this text; "threadtap query" lists them all.`);
      }),
    );
}

async function* linesOf(
  shards: ShardSet,
  { host, thread, number }: FoundRow,
  alone: boolean,
  { json }: Flags,
): AsyncGenerator<string> {
  const posts = await collect(
    askAll(shards, exportPosts, alone ? { host, number: number! } : { host, thread: thread! }),
  );
  if (json) return yield* posts.map(jsonPiece);
  const tree = new TreeText({ safe: printable, colour: process.stdout.isTTY && process.stdout.hasColors() });
  const [head] = alone ? [] : await collect(askAll(shards, readThread, { host, thread: thread! }));
  const lines = head
    ? tree.thread(head, posts, number)
    : posts.flatMap((post) => [printable(`${host} thread ${thread ?? '(unknown)'}`), ...tree.post(post)]);
  for (const line of lines) yield `${line}\n`;
}
