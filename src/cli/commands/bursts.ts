import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { counted } from '../../core/numbers.js';
import { messageOf, ThreadtapError } from '../../core/errors.js';
import { criteriaOf, DEFAULT_TUNING, SENSITIVITIES, type Tuning } from '../../analysis/bursts/tuning.js';
import { burstsIn } from '../../analysis/bursts/history.js';
import { readSamples } from '../../analysis/bursts/samples.js';
import { rounded } from '../../analysis/phrases.js';
import { iso } from '../../core/time.js';
import { examples, wholeNumber } from '../flags.js';
import { jsonLine, print, tell } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('<file>', 'rows of "timestamp,value", or - for standard input; times with no zone are UTC')
    .addOption(
      new Option('--sensitivity <level>', 'how readily to alert')
        .choices(Object.keys(SENSITIVITIES))
        .default(DEFAULT_TUNING.sensitivity),
    )
    .option(
      '--min-count <n>',
      'the least count in a window that can be a burst',
      wholeNumber(1),
      DEFAULT_TUNING.minCount,
    )
    .option('--json', 'print one JSON object for each alert')
    .addHelpText(
      'after',
      examples('threadtap bursts views.csv', 'threadtap bursts views.csv --sensitivity high --json'),
    )
    .action(async (file: string, flags: Tuning & { json?: true }) => {
      const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
        throw new ThreadtapError('NO_FILE', `cannot read ${file}: ${messageOf(error)}`);
      });
      const samples = readSamples(bytes, file);
      let alerts = 0;
      for (const burst of burstsIn(samples, criteriaOf(flags))) {
        const [time, count, expected] = [iso(burst.time), rounded(burst.count), rounded(burst.expected)];
        const line = flags.json
          ? jsonLine({ time, count, expected, minutes: burst.minutes })
          : `${time}  ${count} in ${burst.minutes} minutes, where ${expected} were expected\n`;
        if (!(await print(line))) return;
        alerts += 1;
      }
      tell(`${counted(alerts, 'alert')} in ${counted(samples.length, 'row')}`);
    });
}
