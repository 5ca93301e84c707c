/** How many planted surges alert within ten minutes, and how many alerts are false. */
import { parseArgs } from 'node:util';
import { MINUTE } from '#src/core/time.js';
import { scratch } from '../test/support/cli.js';
import { isPrompt, simulate, type Surge } from './bursts-simulation.js';

const number = (usual: number) => ({ type: 'string', default: String(usual) }) as const;
const { values } = parseArgs({
  options: { seed: number(1), runs: number(3), threads: number(1000), days: number(14), surges: number(500) },
});
const plan = {
  leastRate: 1,
  threads: Number(values.threads),
  days: Number(values.days),
  surges: Number(values.surges),
};
const runs = Number(values.runs);

const surges: Surge[] = [];
let [falseAlerts, events] = [0, 0];
for (let run = 0; run < runs; run += 1) {
  const result = await simulate({ ...plan, seed: Number(values.seed) + run }, scratch());
  surges.push(...result.surges);
  falseAlerts += result.falseAlerts.length;
  events += result.events;
}

const SIZES = [
  [100, Infinity],
  [50, 99],
  [20, 49],
  [10, 19],
  [0, 9],
] as const;
console.log('| views in the first 10 minutes | tenfold | fivefold | threefold |\n| --- | --- | --- | --- |');
for (const [least, most] of SIZES) {
  const cells = [10, 5, 3].map((times) => {
    const alike = surges.filter(({ factor, views }) => factor === times && views >= least && views <= most);
    const found = alike.filter(isPrompt).length;
    return alike.length === 0
      ? 'none planted'
      : `${Math.round((100 * found) / alike.length)}% (${found} of ${alike.length})`;
  });
  console.log(`| ${most === Infinity ? `${least} or more` : `${least} to ${most}`} | ${cells.join(' | ')} |`);
}
const delays = surges.flatMap(({ factor, views, delay }) =>
  factor === 10 && views >= 100 && delay !== null ? [delay] : [],
);
const median = delays.sort((a, b) => a - b)[delays.length >> 1];
const days = runs * plan.days;
console.log(
  `\n${falseAlerts} false alerts in ${days} days, ${(falseAlerts / days).toFixed(2)} a day, among ${events} events.`,
);
if (median !== undefined)
  console.log(`Half of the largest tenfold surges alert within ${(median / MINUTE).toFixed(1)} minutes.`);
