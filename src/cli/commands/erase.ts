import type { Command } from 'commander';
import { counted } from '../../core/numbers.js';
import { ThreadtapError } from '../../core/errors.js';
import { collect, type ShardSet } from '../../core/operation.js';
import { listHosts, locate, sitesNamed } from '../../archive/read/locate.js';
import { erase, readSites } from '../../archive/operations.js';
import type { EraseRow } from '../../archive/read/rows.js';
import { type ArchiveFlags, archiveFlags, withArchives } from '../archives.js';
import { examples, repeated } from '../flags.js';
import { jsonLine, print, tell } from '../terminal.js';

interface Flags extends ArchiveFlags {
  host?: string;
  post?: string[];
  thread?: string[];
  author?: string[];
  leftovers?: true;
  dryRun?: true;
  json?: true;
}

type Sites = Parameters<typeof erase.run>[1]['sites'];
type Targets = { host: string; numbers: number[]; threads: string[]; authors: string[] };

export function define(command: Command): void {
  archiveFlags(command)
    .option('--post <what>', "a post's id or permalink, or the MD5 of its text; may be repeated", repeated)
    .option('--thread <what>', "a thread's id or address; may be repeated", repeated)
    .option('--author <name>', 'all posts by this member, under any name, now and later; may be repeated', repeated)
    .option('--host <name>', 'the site, where the archive has several')
    .option('--leftovers', 'only clear the files of what retention, exclusions or an interrupted erasure removed')
    .option('--dry-run', 'count what would go, and change nothing')
    .option('--json', 'print the counts as one JSON object for each site')
    .addHelpText(
      'after',
      examples(
        'threadtap erase --author mira --dry-run --data ./data',
        'threadtap erase --post 57 --post 58 --host forum.example --data ./data',
        "threadtap erase --thread 'https://forum.example/viewtopic.php?t=12' --data ./data",
      ),
    )
    .action(async (flags: Flags) => {
      if (!(flags.post ?? flags.thread ?? flags.author ?? flags.leftovers))
        throw new ThreadtapError('USAGE', 'say what to erase, with --post, --thread or --author');
      await withArchives(flags, async (shards) => {
        const targets = await targetsOf(shards, flags);
        for (const { host, authors } of targets) {
          for (const name of authors) {
            const [found] = await askHolders(shards, [{ host, authors: [name] }], { dryRun: true });
            if (!found?.posts) throw notFound(`posts by ${name}`);
          }
        }
        const rows = await askHolders(shards, targets, flags);
        for (const row of rows) {
          if (flags.json) await print(jsonLine(row));
          else tell(describe(row, flags.dryRun === true));
        }
        if (!flags.dryRun) tell('The files have been rewritten. Backups and captures still hold what they held.');
      });
    });
}

/** Everything named must exist, so that a slip of the keyboard erases nothing. */
async function targetsOf(shards: ShardSet, flags: Flags): Promise<Targets[]> {
  const byHost = new Map<string, Targets>();
  const on = (host: string): Targets => {
    if (!byHost.has(host)) byHost.set(host, { host, numbers: [], threads: [], authors: [] });
    return byHost.get(host)!;
  };
  for (const kind of ['post', 'thread'] as const) {
    for (const what of flags[kind] ?? []) {
      const found = await locate(shards, what.trim(), flags.host, kind);
      if (found.length === 0) throw notFound(`${kind} ${what}`);
      for (const { host, thread, number } of found) {
        if (kind === 'thread') on(host).threads.push(thread!);
        // An id that the forum has reused belongs to two posts, and a number to one.
        else on(host).numbers.push(number!);
      }
    }
  }
  if (flags.author) {
    if (flags.author.some((name) => name.trim() === '')) throw new ThreadtapError('USAGE', '--author needs a name');
    const sites = await sitesNamed(shards, flags.host);
    if (sites.length === 0) throw new ThreadtapError('NOT_FOUND', 'the archive has no posts');
    if (sites.length > 1)
      throw new ThreadtapError(
        'USAGE',
        `one name may be different people on ${listHosts(sites)}: choose a site with --host`,
      );
    on(sites[0]!.host).authors = flags.author;
  }
  return [...byHost.values()];
}

function notFound(what: string): ThreadtapError {
  return new ThreadtapError(
    'NOT_FOUND',
    `the archive has no ${what}, so nothing was erased ("erase --leftovers" finishes an erasure that was interrupted)`,
  );
}

async function askHolders(shards: ShardSet, targets: Sites, { dryRun, leftovers }: Flags): Promise<EraseRow[]> {
  const rows = [];
  for (const part of shards.members) {
    const held = await collect(part.ask(readSites, {}));
    const sites = targets.filter(({ host }) => held.some((site) => site.host === host));
    if (sites.length > 0 || leftovers) rows.push(...(await collect(part.ask(erase, { sites, dryRun }))));
  }
  return rows;
}

function describe({ host, posts, versions, threads, quoting }: EraseRow, dryRun: boolean): string {
  const what = `${threads > 0 ? `${counted(threads, 'thread')} and ` : ''}${counted(posts, 'post')} with ${counted(versions, 'version')}`;
  return `${dryRun ? 'Would erase' : 'Erased'} ${what} from ${host}${quoting > 0 ? `, and the quotes in ${counted(quoting, 'other post')}` : ''}.`;
}
