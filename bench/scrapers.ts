/** How many waves of scrapers, and how many real crowds, raise a burst of readers, with and without telling them apart. */
import { parseArgs } from 'node:util';
import { scratch } from '../test/support/cli.js';
import { isPerfect, type Outcome, simulateScrapers } from './scrapers-simulation.js';

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, waves: { type: 'string', default: '420' } },
});
const run = (disguisedCrawlers: boolean): Promise<Outcome[]> =>
  simulateScrapers({ seed: Number(values.seed), waves: Number(values.waves), disguisedCrawlers }, scratch());
const [on, off] = [await run(true), await run(false)];

function row(name: string, picks: (outcome: Outcome) => boolean): string {
  const [waves, untold] = [on.filter(picks), off.filter(picks)];
  const total = (count: (outcome: Outcome) => number | boolean, of = waves): number =>
    of.reduce((sum, outcome) => sum + Number(count(outcome)), 0);
  const share = (100 * total(({ crawlerViews }) => crawlerViews)) / total(({ views }) => views);
  const cells = [
    waves.length,
    total(({ burst }) => burst, untold),
    total(({ burst }) => burst),
    total(({ crawl }) => crawl),
  ];
  return `| ${name} | ${cells.join(' | ')} | ${share.toFixed(1)}% |`;
}

console.log(
  '| visitors | waves | bursts by name alone | bursts | crawl alerts | views taken for crawlers |\n|---|---|---|---|---|---|',
);
for (const kind of new Set(on.toSorted((a, b) => Number(b.isScraper) - Number(a.isScraper)).map((each) => each.kind)))
  console.log(row(kind, (outcome) => outcome.kind === kind));
console.log(row('many browsers, over the site', (outcome) => isPerfect(outcome) && outcome.isSpread));
console.log(row('many browsers, at one thread', (outcome) => isPerfect(outcome) && !outcome.isSpread));
console.log(row('all scrapers', ({ isScraper }) => isScraper));
console.log(row('all crowds', ({ isScraper }) => !isScraper));
