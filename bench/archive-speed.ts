/** What the store alone costs: applying and committing, then reading, verifying and erasing. `--posts` sets the size. */
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { collect, localShard } from '#src/core/operation.js';
import type { Block, Observation } from '#src/forum/observation.js';
import { Archive } from '#src/archive/archive.js';
import * as operations from '#src/archive/operations.js';
import { Random } from '../captures/generator/random.js';
import { scratch } from '../test/support/cli.js';
import { block, md5, Script, SITE, SOURCE } from '../test/support/observations.js';

const { values } = parseArgs({ options: { posts: { type: 'string', default: '1000000' } } });
const PAGE = 20;
const threads = Math.ceil(Number(values.posts) / PAGE);
const random = new Random(1);
const script = new Script();
const words = Array.from({ length: 5000 }, () => random.hex(random.int(2, 8)));
const textOf = (post: number): string =>
  `${post} ${Array.from({ length: 40 }, (_, at) => words[(post * (at + 7) + at) % words.length]).join(' ')}`;
const pageOf = (thread: number): Block[] =>
  Array.from({ length: PAGE }, (_, at) =>
    block(String(thread * PAGE + at), textOf(thread * PAGE + at), { first: at === 0 }),
  );

const dir = join(scratch(), 'data');
let archive = await Archive.open(dir, { create: true });

async function cpuMs(work: () => unknown): Promise<number> {
  const began = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(began);
  return (user + system) / 1000;
}

/** Making the observations is not counted; LevelDB's own threads are. */
async function applying(
  name: string,
  count: number,
  perCommit: number,
  make: (at: number) => Observation,
): Promise<void> {
  let ms = 0;
  for (let done = 0; done < count; done += perCommit) {
    const batch = Array.from({ length: Math.min(perCommit, count - done) }, (_, at) => make(done + at));
    ms += await cpuMs(() => (archive.apply(batch, SOURCE), archive.commit()));
  }
  console.log(`| ${name} | ${((ms * 1000) / count).toFixed(0)} µs |`);
}

console.log('| applied and committed | CPU time each |\n| --- | --- |');
await applying(`a page of ${PAGE} new posts`, threads, 100, (at) => script.view(String(at), pageOf(at)));
const edited = Array.from({ length: threads / 5 }, () => random.int(0, threads * PAGE - 1));
await applying('an edit', edited.length, 500, (at) =>
  script.edit(null, String(edited[at]), `${textOf(edited[at]!)} (${at})`),
);
const hot = Array.from({ length: 200 }, (_, at) => pageOf(threads + at));
await applying(`a page of ${PAGE} known posts`, 200_000, 5000, (at) => {
  script.wait(-999.9);
  return script.view(String(threads + (at % hot.length)), hot[at % hot.length]!);
});

await archive.close();
archive = await Archive.open(dir);
const part = localShard('bench', { archive });
const anyThread = (): string => String(random.int(0, threads - 1));
const reads: Record<string, () => AsyncIterable<unknown>> = {
  'a post with its versions': () => part.ask(operations.readPost, { host: SITE, post: String(random.pick(edited)) }),
  [`a thread's ${PAGE} posts`]: () => part.ask(operations.readThreadPosts, { host: SITE, thread: anyThread() }),
  '50 recent changes': () => part.ask(operations.readChanges, {}),
  'a post by the MD5 of its text': () => part.ask(operations.find, { md5: md5(textOf(random.pick(edited))) }),
  'a thread by its address': () => part.ask(operations.find, { url: `//${SITE}/viewtopic.php?t=${anyThread()}` }),
  totals: () => part.ask(operations.readTotals, {}),
};
console.log(
  `\n| at ${threads * PAGE} posts (${Math.round((await archive.size()) / 1e6)} MB) | CPU time |\n| --- | --- |`,
);
for (const [name, read] of Object.entries(reads)) {
  const times = [];
  for (let round = 0; round < 51; round += 1)
    times.push(
      await cpuMs(async () => (await collect(read())).length > 0 || Promise.reject(new Error(`${name}: no rows`))),
    );
  console.log(`| ${name} | ${times.sort((a, b) => a - b)[25]!.toFixed(1)} ms |`);
}
const wholeScans = {
  erase: () => archive.erase([{ host: SITE, posts: ['1'] }]),
  verify: () => collect(part.ask(operations.verify, {})),
};
for (const [name, work] of Object.entries(wholeScans))
  console.log(`| \`${name}\` | ${((await cpuMs(work)) / 1000).toFixed(0)} s |`);
await archive.close();
