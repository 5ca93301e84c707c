import { InvalidArgumentError, type Command } from 'commander';
import { parseHost } from '../core/addresses.js';
import { ThreadtapError } from '../core/errors.js';
import { DiagnosticTap } from '../http/diagnostic.js';
import type { TrafficRecorder } from '../ruletools/learn/traffic.js';
import { examples } from './flags.js';
import { print, tell, warn } from './terminal.js';

interface SuggestFlags {
  readonly host: string;
  readonly recognize: boolean;
}

function oneHost(text: string): string {
  const host = parseHost(text);
  if (host === null || host.startsWith('*'))
    throw new InvalidArgumentError('Give one host name, such as forum.example.');
  return host;
}

/** Adds `suggest` to the `rules` command. */
export function defineSuggest(command: Command): void {
  command
    .command('suggest')
    .description("learn a forum's rules from a capture of its pages, best with writes in it")
    .argument('<file...>', 'capture files; "-" is standard input')
    .requiredOption('--host <host>', "the forum's host", oneHost)
    .option('--no-recognize', 'learn from scratch, even if a bundled engine fits')
    .addHelpText(
      'after',
      examples(
        'threadtap rules suggest forum.pcap --host forum.example > forum.yaml',
        'threadtap replay forum.pcap --site forum.example=forum.yaml --data ./data',
      ),
    )
    .action(suggest);
}

const HOSTS_NAMED = 5;

function whyNothing({ others }: TrafficRecorder, host: string): string {
  const seen = [...others].sort((a, b) => b[1] - a[1]).slice(0, HOSTS_NAMED);
  const hint = seen.length > 0 ? `It has ${seen.map(([name]) => name).join(', ')}` : '"threadtap doctor" tells why';
  return `the capture has no plain HTTP pages of ${host}. ${hint}`;
}

async function suggest(paths: string[], { host, recognize }: SuggestFlags): Promise<void> {
  const { TrafficRecorder, parseTraffic } = await import('../ruletools/learn/traffic.js');
  const { suggestRules } = await import('../ruletools/learn/suggest.js');
  const { suggestBundled } = await import('../ruletools/learn/bundled.js');
  const recorder = new TrafficRecorder(host);
  const tap = new DiagnosticTap(recorder);
  for await (const _ of tap.play(paths)) if (recorder.full) break;
  tap.finish();
  for (const warning of tap.warnings) warn(warning);
  if (recorder.full) warn(`only the first ${recorder.exchanges.length} exchanges of ${host} were learnt from`);
  if (recorder.exchanges.length === 0) throw new ThreadtapError('BAD_INPUT', whyNothing(recorder, host));

  const traffic = parseTraffic(recorder.exchanges);
  const { text, summary, gaps, warnings } = (recognize && suggestBundled(traffic, host)) || suggestRules(traffic, host);
  await print(text);
  tell(summary);
  for (const warning of warnings) warn(warning);
  if (gaps.length > 0) tell(['The capture lacked:', ...gaps].join('\n  '));
}
