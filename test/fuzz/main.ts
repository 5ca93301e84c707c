// npm run fuzz -- [--seed N] [--rounds N] [--only TARGET] [--slow MILLISECONDS]; build first.
import { parseArgs } from 'node:util';
import { runRound, TARGETS } from './targets.js';

const MAX_FINDINGS = 5;
const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '2000' },
    only: { type: 'string' },
    slow: { type: 'string', default: '1000' },
  },
});
const [first, rounds, slowMillis] = [Number(values.seed), Number(values.rounds), Number(values.slow)];
const targets = Object.keys(TARGETS).filter((target) => target === (values.only ?? target));
if (targets.length === 0 || ![first, rounds, slowMillis].every(Number.isInteger)) {
  console.error(`--seed, --rounds and --slow take whole numbers, and --only one of ${Object.keys(TARGETS).join(', ')}`);
  process.exit(2);
}

function cpuMillis() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

for (const target of targets) {
  const began = cpuMillis();
  let [seed, findings] = [first, 0];
  for (; seed < first + rounds && findings < MAX_FINDINGS; seed++) {
    const before = cpuMillis();
    try {
      await runRound(target, seed);
      if (cpuMillis() - before > slowMillis) throw new Error(`it took ${Math.round(cpuMillis() - before)} CPU ms`);
    } catch (error) {
      findings += 1;
      process.exitCode = 1;
      console.error(`npm run fuzz -- --only ${target} --seed ${seed} --rounds 1\n`, error);
    }
  }
  console.log(
    `${target}: ${seed - first} rounds, ${findings} findings, ${((cpuMillis() - began) / 1000).toFixed(1)} CPU s`,
  );
}
