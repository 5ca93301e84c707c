import { FORMAT_VERSION } from '../../rules/format.js';
import { loadRules } from '../../rules/load.js';
import { EngineRecognizer } from '../recognize.js';
import { Trial } from '../trial.js';
import { count, plural } from './lists.js';
import { printRules, type Suggestion } from './print.js';
import { analyze } from './analysis.js';
import type { ParsedTraffic } from './traffic.js';

/** The share of what the pages bear out that bundled rules must find. */
const ENOUGH = 0.9;

/** A file that extends a bundled engine, if one reads this traffic. With a theme or plugin that it misses, none does. */
export function suggestBundled({ all }: ParsedTraffic, host: string): Suggestion | null {
  const recognizer = new EngineRecognizer();
  for (const { exchange } of all) recognizer.read(true, exchange);
  const verdict = recognizer.verdict(host);
  if (!verdict || verdict.views === 0) return null;
  const { engine, views, writes } = verdict;
  const trial = new Trial(loadRules(engine));
  const found = analyze(all);
  const isRead = ({ recorded }: { recorded: ParsedTraffic['all'][number] }): boolean =>
    trial.observe(recorded.exchange).some((seen) => seen.kind !== 'view' || seen.blocks.some(({ content }) => content));
  if (
    [found.history.pages, found.writes].some(
      (some) => count<(typeof some)[number]>(some, isRead) < ENOUGH * some.length,
    )
  )
    return null;
  const summary = `The bundled ${engine} rules read ${plural(views, 'thread page')} and ${plural(writes, 'write or deletion', 'writes and deletions')} of ${host}.`;
  const heading = `${summary}\n"--site ${host}=${engine}" does the same as this file. "--no-recognize" learns rules from scratch.`;
  return {
    text: printRules({ format: FORMAT_VERSION, name: host, extends: engine }, heading, new Map()),
    summary,
    gaps: [],
    warnings: [],
  };
}
