import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { score } from '../captures/generator/score.js';
import { DIALECTS, tour } from '../captures/generator/tour.js';

const PROGRAM = fileURLToPath(new URL('../dist/bin/threadtap.js', import.meta.url));
const pairs = Number(parseArgs({ options: { pairs: { type: 'string', default: '2' } } }).values.pairs);
const scratch = mkdtempSync(join(tmpdir(), 'threadtap-learn-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const threadtap = (...args: string[]): string =>
  execFileSync(process.execPath, [PROGRAM, ...args], { encoding: 'utf8', stdio: 'pipe' });

console.log('| dialect | events found | events invented | posts right | leaks |\n| --- | --- | --- | --- | --- |');
for (const [name, dialect] of Object.entries(DIALECTS)) {
  const sum = { events: 0, missed: 0, invented: 0, posts: 0, wrong: 0, leaks: 0 };
  for (let pair = 0; pair < pairs; pair++) {
    const [capture, rules, data] = [
      join(scratch, 'forum.pcap'),
      join(scratch, 'rules.yaml'),
      join(scratch, name + pair),
    ];
    // These seeds are not the tests'.
    tour(100 + 2 * pair, { dialect }).save(capture);
    writeFileSync(rules, threadtap('rules', 'suggest', capture, '--host', 'forum.example', '--no-recognize'));
    const exam = tour(101 + 2 * pair, { dialect });
    const replayed = threadtap(
      'replay',
      exam.save(capture),
      '--site',
      `forum.example=${rules}`,
      '--data',
      data,
      '--json',
    );
    const { missed, invented, wrongPosts, extraPosts, leaks } = score(
      exam.truth,
      replayed,
      threadtap('export', '--data', data),
    );
    sum.events += exam.truth.events.length;
    sum.missed += missed.length;
    sum.invented += invented.length;
    sum.posts += exam.truth.posts.length;
    sum.wrong += wrongPosts.length;
    sum.leaks += leaks.length + extraPosts;
  }
  const { events, missed, invented, posts, wrong, leaks } = sum;
  console.log(`| ${name} | ${events - missed} of ${events} | ${invented} | ${posts - wrong} of ${posts} | ${leaks} |`);
}
