/**
 * Scores the detector on labelled series by the standard profile of the Numenta Anomaly Benchmark: with its defaults, and
 * with the thresholds that did best on the other series. `--dir` holds NAME.csv files, and a windows.json that gives the
 * first and last time of each burst by NAME.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { burstsIn } from '#src/analysis/bursts/history.js';
import { readSamples } from '#src/analysis/bursts/samples.js';
import { type Criteria, criteriaOf, DEFAULT_TUNING } from '#src/analysis/bursts/tuning.js';
import { parseTime } from '#src/core/time.js';

const { dir } = parseArgs({ options: { dir: { type: 'string' } } }).values;
if (dir === undefined) throw new Error('name the folder of the series with --dir');

const FALSE_ALERT_COST = 0.11;
/** The benchmark ignores alerts in a series' first rows. */
const [PROBATION_SHARE, PROBATION_ROWS] = [0.15, 750];

interface Result {
  points: number;
  bursts: number;
  found: number;
  falseAlerts: number;
}

/** `position` is -1 at a burst's start and 0 at its end. An early alert earns most, and one soon after the end costs little. */
const worthAt = (position: number): number => (position > 3 ? -1 : -Math.tanh(2.5 * position));

const labels = JSON.parse(readFileSync(join(dir, 'windows.json'), 'utf8')) as Record<string, [string, string][]>;
const series = Object.entries(labels).map(([name, windows]) => {
  const samples = readSamples(readFileSync(join(dir, `${name}.csv`)), name);
  const rowOf = (time: number): number => samples.findLastIndex((sample) => sample.time <= time);
  const bursts = windows.map(([first, last]) => ({ first: rowOf(parseTime(first)), last: rowOf(parseTime(last)) }));
  const from = Math.min(PROBATION_ROWS, Math.floor(PROBATION_SHARE * samples.length));
  const run = (criteria: Criteria): Result => {
    const scored = bursts.filter(({ last }) => last >= from);
    const result = { points: -scored.length, bursts: scored.length, found: 0, falseAlerts: 0 };
    const found = new Set<unknown>();
    for (const row of Array.from(burstsIn(samples, criteria), ({ time }) => rowOf(time)).filter((at) => at >= from)) {
      const latest = bursts.findLast(({ first }) => first <= row);
      if (!latest || row > latest.last) {
        result.falseAlerts += 1;
        result.points += FALSE_ALERT_COST * (latest ? worthAt((row - latest.last) / (latest.last - latest.first)) : -1);
      } else if (!found.has(latest)) {
        result.found = found.add(latest).size;
        result.points += 1 + worthAt((row - latest.last - 1) / (latest.last - latest.first + 1)) / worthAt(-1);
      }
    }
    return result;
  };
  return { name, run };
});

const total = (results: Result[], name: keyof Result): number => results.reduce((sum, result) => sum + result[name], 0);
const scoreOf = (results: Result[]): number => 50 * (1 + total(results, 'points') / total(results, 'bursts'));
const cellsOf = (results: Result[]): string =>
  `${scoreOf(results).toFixed(1)} | ${total(results, 'found')} of ${total(results, 'bursts')} | ${total(results, 'falseAlerts')}`;

const usual = criteriaOf(DEFAULT_TUNING);
const CHOICES = {
  rank: [1, 2],
  margin: [1, 1.2],
  halfLifeDays: [30, 90],
  sustainedRatio: [1.25, 1.5, Infinity],
  drifts: [2, 3, 4],
};
let candidates = [usual];
for (const [name, values] of Object.entries(CHOICES))
  candidates = candidates.flatMap((criteria) => values.map((value) => ({ ...criteria, [name]: value })));
const results = candidates.map((criteria) => series.map(({ run }) => run(criteria)));

const withDefaults = series.map(({ run }) => run(usual));
const leftOut = series.map((_, at) => {
  const scores = results.map((each) => scoreOf(each.toSpliced(at, 1)));
  return results[scores.indexOf(Math.max(...scores))]![at]!;
});
console.log('| series | defaults | found | false | left out | found | false |\n|---|---|---|---|---|---|---|');
for (const [at, { name }] of series.entries())
  console.log(`| ${name} | ${cellsOf([withDefaults[at]!])} | ${cellsOf([leftOut[at]!])} |`);
console.log(`| all | ${cellsOf(withDefaults)} | ${cellsOf(leftOut)} |`);
