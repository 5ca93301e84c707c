import type { Command } from 'commander';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { SiteSettings } from '../../config/settings.js';
import { ThreadtapError } from '../../core/errors.js';
import { AUTO, FORMAT_VERSION } from '../../rules/format.js';
import { readFacts } from '../../sensor/facts-file.js';
import { specificity } from '../../forum/sites.js';
import { DiagnosticTap } from '../../http/diagnostic.js';
import { runExamples, type Described } from '../../ruletools/examples.js';
import { Explainer, type Explanation } from '../../ruletools/explain.js';
import { locateRules, readRuleText } from '../../rules/files.js';
import { bundledEngines, loadRules } from '../../rules/load.js';
import { ruleFileSchema } from '../../rules/schema.js';
import { examples } from '../flags.js';
import { defineSuggest } from '../rules-suggest.js';
import { addSite } from '../settings.js';
import { jsonLine, print, printable, tell, warn } from '../terminal.js';

interface ExplainFlags {
  readonly site: SiteSettings;
  readonly all?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command.addHelpText(
    'after',
    examples(
      'threadtap rules suggest forum.pcap --host forum.example > forum.yaml',
      'threadtap rules explain forum.pcap --site forum.example=forum.yaml',
      'threadtap rules test forum.yaml',
    ),
  );
  defineSuggest(command);
  command
    .command('explain')
    .description('show which rule each exchange of a capture matched, or why the nearest did not')
    .argument('<file...>', 'capture files; "-" is standard input')
    .requiredOption(
      '-s, --site <host=rules>',
      'the host to read, and a bundled engine or a rule file',
      (text) => addSite(text)[0],
    )
    .option('--all', 'also list the GET requests that no rule comes near')
    .option('--json', 'one JSON object a line, with whole texts')
    .addHelpText('after', examples('threadtap rules explain forum.pcap --site forum.example=my-theme.yaml'))
    .action(explain);
  command
    .command('test')
    .description('check rule files, and run the examples in them')
    .argument('[rules...]', 'rule files or bundled engines; all bundled engines by default')
    .addHelpText('after', examples('threadtap rules test my-theme.yaml'))
    .action(test);
  command
    .command('print')
    .description("print a bundled engine's rule file, or the rules that auto chose for a site")
    .argument('<name>', `${bundledEngines().join(', ')}; or with --data, a site`)
    .option('-d, --data <dir>', 'the data folder in which auto has kept its choice')
    .addHelpText(
      'after',
      examples(
        'threadtap rules print phpbb > my-forum.yaml',
        'threadtap rules print forum.example --data ./data > my-forum.yaml',
      ),
    )
    .action(async (name: string, { data }: { data?: string }) => {
      await print(data === undefined ? readRuleText(locateRules(name)) : await chosenRules(name, data));
    });
  command
    .command('schema')
    .description('print the JSON Schema of rule files, for an editor')
    .addHelpText('after', examples('threadtap rules schema > rules.schema.json'))
    .action(async () => {
      await print(`${JSON.stringify(z.toJSONSchema(ruleFileSchema, { target: 'draft-7' }), null, 2)}\n`);
    });
}

async function chosenRules(site: string, folder: string): Promise<string> {
  const choices = readFacts(folder).flatMap(([name, { choice }]) => (choice ? [{ name, choice }] : []));
  const { name, choice } = choices.find((one) => one.name.toLowerCase() === site.toLowerCase()) ?? {};
  if (!name || !choice) {
    const others =
      choices.length > 0
        ? `. It has for ${choices
            .slice(0, 5)
            .map((one) => one.name)
            .join(', ')}`
        : '';
    throw new ThreadtapError('BAD_INPUT', `auto has chosen no rules for ${site} in ${folder}${others}`);
  }
  if (!choice.rules) return `format: ${FORMAT_VERSION}\nextends: ${choice.engine}\n`;
  const { printInferred } = await import('../../ruletools/learn/from-pages.js');
  return printInferred(choice.rules, name, `Rules for ${name}, inferred by auto from guests' pages alone.`);
}

const SHOWN_CHARS = 70;

function cut(text: string): string {
  const chars = Array.from(text.slice(0, 2 * SHOWN_CHARS + 2));
  return chars.length > SHOWN_CHARS ? `${chars.slice(0, SHOWN_CHARS - 1).join('')}…` : text;
}

/** The values of a finding that say something, and under it those of its posts. */
function describe({ does, posts, shown, ...values }: Described, indent: string): string[] {
  const facts = Object.entries(values).flatMap(([key, value]) => {
    if (typeof value === 'string')
      return [`${key} ${/^[\w:.-]+$/.test(value) ? cut(value) : JSON.stringify(cut(value))}`];
    if (Array.isArray(value)) return value.length > 0 ? [`${key} ${value.length}`] : [];
    return value === true ? [key] : key === 'text' ? ['no text'] : [];
  });
  const inner = [posts ?? shown ?? []].flat() as Described[];
  const line = `${indent}${typeof does === 'string' ? `${does}: ` : ''}${facts.join(', ')}`;
  return [line, ...inner.flatMap((post) => describe(post, `${indent}  `))];
}

/** A post that is shown again unchanged is only counted. `printed` remembers the latest ones. */
function withoutRepeats([head, ...posts]: string[], printed: LRUCache<string, true>): string[] {
  const fresh = posts.filter((line) => !printed.has(line));
  for (const line of posts) printed.set(line, true);
  const repeats = posts.length - fresh.length;
  return [head!, ...(repeats > 0 ? [`      ${repeats} of ${posts.length} posts as before`] : []), ...fresh];
}

function wording({ time, method, url, status, rules, found }: Explanation, printed: LRUCache<string, true>): string {
  // Once a rule has matched, those tried before it are of no interest.
  const verdicts = (found.length > 0 ? rules.slice(-1) : rules).map(({ rule, verdict }) => `  ${rule}: ${verdict}`);
  const lines = [
    `${time} ${method} ${url} ${status ?? 'unanswered'}`,
    ...(verdicts.length > 0 ? verdicts : ['  no rule is for this path']),
    ...found.flatMap((finding) => withoutRepeats(describe(finding, '    '), printed)),
  ];
  return printable(`${lines.join('\n')}\n`);
}

async function explain(paths: string[], flags: ExplainFlags): Promise<void> {
  const { site } = flags;
  const [host] = site.hosts;
  if (site.rules === AUTO)
    throw new ThreadtapError(
      'BAD_INPUT',
      `explain needs rules: give --site ${host}=ENGINE or a rule file. "threadtap doctor" names the engine`,
    );
  const counts = { exchanges: 0, matched: 0, hidden: 0 };
  const printed = new LRUCache<string, true>({ max: 10_000 });
  let output = '';
  const tap = new DiagnosticTap(
    new Explainer(
      loadRules(site.rules),
      (name) => specificity(site, name) > 0,
      (explanation) => {
        counts.exchanges++;
        if (explanation.found.length > 0) counts.matched++;
        if (!flags.all && explanation.method === 'GET' && explanation.rules.length === 0) counts.hidden++;
        else output += flags.json ? jsonLine(explanation) : wording(explanation, printed);
      },
    ),
  );
  for await (const _ of tap.play(paths)) {
    if (!(await print(output))) return;
    output = '';
  }
  tap.finish();
  await print(output);
  for (const warning of tap.warnings) warn(warning);
  if (counts.exchanges === 0) return tell(`No exchange with ${host} was found. "threadtap doctor" lists the hosts.`);
  const rest = counts.hidden > 0 ? ` --all lists the ${counts.hidden} GET requests that no rule comes near.` : '';
  tell(`${counts.matched} of ${counts.exchanges} exchanges with ${host} matched.${rest}`);
}

async function test(names: string[]): Promise<void> {
  let failed = 0;
  for (const name of names.length > 0 ? names : bundledEngines()) {
    const results = runExamples(loadRules(name));
    const failures = results.filter(({ faults }) => faults.length > 0);
    const lines = failures.flatMap((failure) => [
      `FAIL ${name}: ${failure.name}`,
      ...[...failure.faults, ...failure.verdicts].map((line) => `  ${line}`),
    ]);
    const passed = `${results.length - failures.length} of ${results.length} examples passed`;
    lines.push(`${name}: ${results.length > 0 ? passed : 'well-formed, but it has no examples'}`);
    await print(printable(`${lines.join('\n')}\n`));
    failed += failures.length;
  }
  if (failed > 0) process.exitCode = 1;
}
