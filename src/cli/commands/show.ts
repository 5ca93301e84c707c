import { type Command, Option } from 'commander';
import { ThreadtapError } from '../../core/errors.js';
import { askAll, collect, type ShardSet } from '../../core/operation.js';
import { locate } from '../../archive/read/locate.js';
import { exportPosts } from '../../archive/operations.js';
import type { FoundRow, ThreadRow } from '../../archive/read/rows.js';
import { deletionCaption, editCaption } from '../../export/captions.js';
import { jsonPiece, threadJson } from '../../export/json.js';
import { askThread, dateOf, threadAsItStood, threadFinder } from '../../export/thread.js';
import { oneLine } from '../../export/wording.js';
import { contentLines, historyLines, paint } from '../output/post-text.js';
import { timeFlag } from '../output/selection.js';
import { type DrawnPost, postLines, threadLines } from '../output/tree-text.js';
import { type ArchiveFlags, archiveFlags, readArchives } from '../archives.js';
import { examples } from '../flags.js';
import { print, printable, tell } from '../terminal.js';

interface Flags extends ArchiveFlags {
  host?: string;
  post?: true;
  at?: string;
  source?: true;
  json?: true;
}

/** A text such as "thanks" is in thousands of threads. */
const MAX_THREADS = 20;

export function define(command: Command): void {
  archiveFlags(command)
    .argument('<what>', "a thread's id or address, a post's id or permalink, or the MD5 of a text")
    .option('--host <name>', 'the site, where several have that id')
    .option('--post', "take the id for a post's, and print that post alone")
    .addOption(
      new Option('--at <time>', 'the thread as it stood at this moment, in UTC unless it has an offset')
        .argParser(timeFlag)
        .conflicts(['post', 'source']),
    )
    .option('--source', 'also print the markup as submitted, and the other texts that readers were shown')
    .option('--json', 'print the posts as "export" does')
    .addHelpText(
      'after',
      examples(
        'threadtap show 12 --data ./data',
        "threadtap show 'https://forum.example/viewtopic.php?p=57' --data ./data",
        'threadtap show 12 --at 2026-01-05T09:30 --data ./data',
        'threadtap show 57 --post --host forum.example --data ./data',
        'threadtap show 9e107d9d372bb6826bd81d3542a419d6 --data ./data',
      ),
    )
    .action((what: string, flags: Flags) =>
      readArchives(flags, async (shards) => {
        const found = await locate(shards, what.trim(), flags.host, flags.post && 'post');
        if (found.length === 0)
          throw new ThreadtapError('NOT_FOUND', `the archive has no ${flags.post ? 'post' : 'thread or post'} ${what}`);
        const alone = (row: FoundRow): boolean => flags.post === true || row.thread === null;
        const distinct = new Map(
          found.map((row) => [JSON.stringify([row.host, alone(row) ? row.number : row.thread]), row]),
        );
        for (const row of [...distinct.values()].slice(0, MAX_THREADS)) {
          const asItStood = flags.at !== undefined && !alone(row);
          const texts = asItStood ? momentText(shards, row, flags) : historyText(shards, row, alone(row), flags);
          for await (const text of texts) if (!(await print(text))) return;
        }
        if (distinct.size > MAX_THREADS)
          tell(`${distinct.size - MAX_THREADS} more have this text; "threadtap query" lists them all.`);
      }),
    );
}

async function* historyText(
  shards: ShardSet,
  { host, thread, number }: FoundRow,
  alone: boolean,
  { json, source }: Flags,
): AsyncGenerator<string, void> {
  const which = alone ? { host, number: number! } : { host, thread: thread! };
  const posts = await collect(askAll(shards, exportPosts, which));
  if (json) return yield* posts.map(jsonPiece);
  const drawn = posts.map((post) => ({
    ...post,
    date: post.posted ?? post.versions[0]?.time ?? null,
    lines: historyLines(post, { source: source ?? false, alone }),
  }));
  const lines = alone
    ? drawn.flatMap((post) => [printable(`${host} thread ${thread ?? '(unknown)'}`), ...postLines(post)])
    : (await byThread(shards, await askThread(shards, { host, thread: thread! }), drawn)).flatMap(
        ({ head, members }) => [...threadLines(head, null, members, number)],
      );
  for (const line of lines) yield `${line}\n`;
}

/** The thread that has the id, and then any that had it before. */
async function byThread(
  shards: ShardSet,
  current: ThreadRow,
  posts: DrawnPost[],
): Promise<{ head: ThreadRow; members: DrawnPost[] }[]> {
  const threadOf = threadFinder(shards);
  const threads = new Map([[current.number, { head: current, members: [] as DrawnPost[] }]]);
  for (const post of posts) {
    const head = (await threadOf(post)) ?? current;
    if (!threads.has(head.number)) threads.set(head.number, { head, members: [] });
    threads.get(head.number)!.members.push(post);
  }
  return [...threads.values()];
}

async function* momentText(
  shards: ShardSet,
  { host, thread, number }: FoundRow,
  { at, json }: Flags,
): AsyncGenerator<string, void> {
  const stood = await threadAsItStood(shards, { host, thread: thread!, at });
  if (json) return yield* threadJson(stood);
  const drawn = (await collect(stood.posts)).map((post) => {
    const captions = [editCaption(post), deletionCaption(post)].filter((caption) => caption !== null);
    const text = post.latest ? contentLines(post.latest) : [paint('dim', '(no text)')];
    return { ...post, date: dateOf(post), lines: [...text, ...captions.map((line) => paint('cyan', oneLine(line)))] };
  });
  for (const line of threadLines(stood.head, stood.at, drawn, number)) yield `${line}\n`;
}
