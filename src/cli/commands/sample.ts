import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SingleBar } from 'cli-progress';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { counted } from '../../core/numbers.js';
import { messageOf, ThreadtapError } from '../../core/errors.js';
import { collect } from '../../core/operation.js';
import { VERSION } from '../../core/version.js';
import { ForumClient } from '../../coverage/client.js';
import { estimateCoverage } from '../../coverage/coverage.js';
import { isoDay, loadForm, shapeOf } from '../../coverage/form.js';
import { permalinkProtocol, SamplerBlocked } from '../../coverage/ids.js';
import { RunJournal, runName } from '../../coverage/journal.js';
import { samplerLimits } from '../../coverage/limits.js';
import { findSite, heldAmong } from '../../coverage/lookup.js';
import { findRecentId, keepCoverage } from '../../coverage/operations.js';
import { formProtocol } from '../../coverage/page.js';
import { METHODS, type CoverageReport, type Method } from '../../coverage/report.js';
import { runSampling, type RunSettings } from '../../coverage/run.js';
import type { Drawn } from '../../coverage/search.js';
import { whyNoStrata } from '../../coverage/strata.js';
import { reportText, sizeText } from '../../coverage/text.js';
import { WALK_DEFAULTS, type WalkSettings } from '../../coverage/walk.js';
import { loadRules } from '../../rules/load.js';
import { type ArchiveFlags, archiveFlags, withArchives } from '../archives.js';
import { examples, wholeNumber } from '../flags.js';
import { jsonLine, print, printable, tell, warn } from '../terminal.js';

interface Flags extends ArchiveFlags, WalkSettings {
  form?: string;
  rules?: string;
  url: URL;
  host?: string;
  method?: Method;
  rate: number;
  budget: number;
  seed: number;
  journal?: string;
  fresh?: true;
  report?: string;
  json?: true;
}

function forumUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search)
    throw new InvalidArgumentError("Give the forum's folder, such as https://forum.example/board/.");
  // An address copied from a browser may end in index.php.
  url.pathname = url.pathname.replace(/\/(?:[^/]+\.(?:php|html?|aspx?))?$|$/, '/');
  return url;
}

function decimal(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!(Number(text) >= min && Number(text) <= max))
      throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
    return Number(text);
  };
}

export function define(command: Command): void {
  command
    .option('--rules <engine>', "the forum's engine or rule file, to ask for posts by random ids")
    .option('--form <file>', 'a form file, or phpbb or example, to ask through the search form')
    .requiredOption('--url <url>', "the forum's address; no other is ever asked", forumUrl);
  archiveFlags(command)
    .option('--host <name>', "the site in the archive, if it is not the URL's host")
    .addOption(
      new Option('--method <name>', 'by default strata where the form allows it, else ids, else walk').choices(METHODS),
    )
    .option('--rate <n>', 'queries a second, at most', decimal(0.001, 1e6), 0.5)
    .option('--budget <n>', 'queries in all, at most', wholeNumber(1, 100_000), 4000)
    .option('--seed <n>', 'another seed makes other random choices', wholeNumber(0), 1)
    .option('--journal <file>', 'where answers are kept until the run ends (default: in ~/.local/state/threadtap)')
    .option('--fresh', 'start anew, rather than resume an interrupted run')
    .option('--report <file>', 'also write the coverage report to a file, as JSON')
    .option('--json', 'print one JSON object for each post of the sample')
    .optionsGroup('Options of the walk:')
    .option('--stop-after <n>', 'stop after so many stale queries in a row', wholeNumber(1), WALK_DEFAULTS.stopAfter)
    .option('--stop-share <x>', 'stale: over this share of known posts', decimal(0, 1), WALK_DEFAULTS.stopShare)
    .option('--tolerance <x>', 'how uneven the amended sample may be', decimal(0.01, 1000), WALK_DEFAULTS.tolerance)
    .addHelpText(
      'after',
      examples(
        'threadtap sample --rules phpbb --url https://forum.example/ --data ./data',
        'threadtap sample --form my-form.yaml --url https://forum.example/board/ --budget 500 --json',
      ),
    )
    .action((flags: Flags) => sample(flags));
}

async function sample(flags: Flags): Promise<void> {
  const { url } = flags;
  const compares = flags.data !== undefined || flags.config !== undefined;
  if (!compares && (flags.report ?? flags.host) !== undefined)
    throw new ThreadtapError('USAGE', '--report and --host need an archive: give --data');
  const settings = runSettings(flags);
  const { method } = settings;
  if (compares && method === 'walk')
    throw new ThreadtapError(
      'USAGE',
      'the walk cannot tell how much the archive holds: give --rules to sample by id, or leave out --data',
    );
  // A fault in the archive should show now, and not after hours of queries. It is not held meanwhile.
  const host = compares
    ? await withArchives(flags, async (shards) => (await findSite(shards, url, flags.host)).host)
    : null;
  if (host !== null && flags.host === undefined && host !== url.hostname) tell(`Comparing with the site ${host}.`);

  const run = runName([VERSION, url, settings]);
  const state = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  const journal = new RunJournal(flags.journal ?? join(state, 'threadtap', `sample-${run}.jsonl`), run, !!flags.fresh);
  const before = journal.began;
  const [knownId = 0] =
    host === null || method !== 'ids'
      ? []
      : await withArchives(flags, async (shards) =>
          collect((await findSite(shards, url, host)).shard.ask(findRecentId, { host, before })),
        );
  const { drawn, queries } = await draw(flags, settings, journal, knownId);
  const fetched = `${counted(queries, 'query', 'queries')} fetched ${counted(drawn.fetched, 'post')}`;
  tell(`${fetched}, of which ${drawn.sample.length.toLocaleString('en')} are the sample.`);

  if (host === null || !drawn.isFair) {
    tell([`Posts on the forum: ${sizeText(drawn.size)}.`, ...drawn.notes].join('\n'));
    await printSample(drawn, flags, null);
    if (host !== null) {
      journal.remove();
      throw new ThreadtapError(
        'LIMIT',
        "the forum's highest id was not found, so there is no estimate: raise --budget",
      );
    }
  } else {
    const { report, held } = await withArchives(flags, async (shards) => {
      const { shard } = await findSite(shards, url, host);
      const ids = drawn.weighted.map(({ hit }) => hit.id);
      const found = await heldAmong(shard, host, ids, before);
      const time = new Date().toISOString();
      const made: CoverageReport = { version: 1, host, time, method, queries, ...estimateCoverage(drawn, found) };
      await collect(shard.ask(keepCoverage, made));
      return { report: made, held: found };
    });
    if (flags.json) {
      tell(reportText(report));
      await printSample(drawn, flags, held);
    } else await print(`${printable(reportText(report))}\n`);
    if (flags.report !== undefined) save(report, flags.report);
  }
  journal.remove();
}

function runSettings({ budget, seed, stopAfter, stopShare, tolerance, ...flags }: Flags): RunSettings {
  const form = flags.form === undefined ? null : loadForm(flags.form);
  const rules = flags.rules ?? form?.rules;
  const obstacle = form && whyNoStrata(shapeOf(form, 0));
  const method = flags.method ?? (form && obstacle === null ? 'strata' : form && rules === undefined ? 'walk' : 'ids');
  if (method === 'ids') {
    if (rules !== undefined) return { method, rules, budget, seed };
    throw new ThreadtapError('USAGE', "name the forum's engine, such as --rules phpbb, or its search form with --form");
  }
  if (form === null) throw new ThreadtapError('USAGE', `--method ${method} needs --form`);
  if (method === 'strata' && obstacle !== null)
    throw new ThreadtapError('USAGE', `this form cannot be sampled by strata, as ${obstacle}`);
  if (flags.method === undefined && obstacle !== null) tell(`This form is sampled by the walk, as ${obstacle}.`);
  return { method, form, budget, seed, walk: { stopAfter, stopShare, tolerance } };
}

async function draw(
  { url, rate, budget }: Flags,
  settings: RunSettings,
  journal: RunJournal,
  knownId: number,
): ReturnType<typeof runSampling> {
  const protocol =
    settings.method === 'ids' ? permalinkProtocol(loadRules(settings.rules)) : formProtocol(settings.form);
  const began = new Date(journal.began).toISOString();
  if (journal.kept > 0) tell(`Resuming the run of ${began} after ${counted(journal.kept, 'query', 'queries')}.`);
  const minutes = Math.ceil((budget - journal.kept) / rate / 60);
  tell(`Sampling ${url.href}: up to ${counted(budget, 'query', 'queries')}, about ${counted(minutes, 'minute')}.`);

  const bar = new SingleBar({
    format: '{bar} {value}/{total} queries, {eta_formatted} left',
    etaBuffer: 100,
    linewrap: true,
    noTTYOutput: minutes > 1,
    notTTYSchedule: 60_000,
  });
  const interrupt = new AbortController();
  const stop = (): void => interrupt.abort();
  const client = new ForumClient(protocol, {
    url,
    rate,
    userAgent: `threadtap/${VERSION} (samples this forum to measure an archive's coverage)`,
    limits: samplerLimits,
    signal: interrupt.signal,
    onWait(reason, seconds) {
      if (process.stderr.isTTY) process.stderr.write('\n');
      warn(`waiting ${counted(seconds, 'second')} for the forum: ${reason}`);
    },
  });
  let answered = journal.kept;
  process.once('SIGINT', stop).once('SIGTERM', stop);
  bar.start(budget, answered);
  try {
    return await runSampling(settings, { client, journal, knownId }, (queries) => bar.update((answered = queries)));
  } catch (error) {
    const cause = interrupt.signal.aborted ? new ThreadtapError('NETWORK', 'interrupted') : error;
    if (
      !(cause instanceof ThreadtapError) ||
      cause instanceof SamplerBlocked ||
      cause.code === 'NOT_FOUND' ||
      answered === journal.kept
    )
      throw cause;
    const kept = `${counted(answered, 'answer is', 'answers are')} kept in ${journal.path}`;
    throw new ThreadtapError(cause.code, `${cause.message}; ${kept}, and the same command resumes`);
  } finally {
    bar.stop();
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

async function printSample({ sample: hits }: Drawn, { json }: Flags, held: ReadonlySet<string> | null): Promise<void> {
  for (const { id, thread, board, day } of hits) {
    const date = day === null ? null : isoDay(day);
    const line = json
      ? jsonLine({ id, thread, board, date, ...(held && { held: held.has(id) }) })
      : `${printable([id, board ?? '-', date ?? '-'].map((cell) => cell.replace(/\s+/g, ' ')).join('\t'))}\n`;
    if (!(await print(line))) return;
  }
}

function save(report: CoverageReport, path: string): void {
  try {
    writeFileSync(path, jsonLine(report));
  } catch (error) {
    throw new ThreadtapError('NO_FILE', `cannot write the report: ${messageOf(error)}`);
  }
}
