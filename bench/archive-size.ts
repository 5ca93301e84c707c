/** What histories cost: bytes on disk for many small edits, time for very many, and time for the worst pairs of texts. */
import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { makeDelta } from '#src/archive/format/delta.js';
import { archiveLimits } from '#src/archive/limits.js';
import { wordDiff } from '#src/archive/read/word-diff.js';
import { Forum } from '../captures/generator/forum.js';
import { Random } from '../captures/generator/random.js';
import { scratch, threadtap } from '../test/support/cli.js';

const random = new Random(1);
const below = (limit: number): number => Math.floor(random.next() * limit);
/** Words of random letters, which compress worse than any language. */
const word = (): string => Array.from({ length: 2 + below(7) }, () => String.fromCharCode(97 + below(26))).join('');

function cpuMs(since: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(since);
  return (user + system) / 1000;
}

/** Replays a post and its edits, each followed by a page, with the real command, so every layer's tables count. */
function replayEdits(times: number, wordsEach: number): { bytes: number; whole: number; seconds: number } {
  const dir = scratch();
  const forum = new Forum({ pace: 20_000 });
  const words = Array.from({ length: 850 }, word);
  const post = forum.start('mira', 'A long post', words.join(' ')).posts[0]!;
  let whole = 0;
  for (let count = 0; count < times; count += 1) {
    for (let changed = 0; changed < wordsEach; changed += 1) words[below(words.length)] = word();
    forum.edit(post, words.join(' '));
    whole += post.text.length;
  }
  const [capture, data] = [forum.save(join(dir, 'edits.pcap')), join(dir, 'data')];
  const began = performance.now();
  threadtap('replay', capture, '--site', 'forum.example=phpbb', '--data', data);
  const seconds = (performance.now() - began) / 1000;
  const files = readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const bytes = files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
  assert.match(threadtap('verify', '--data', data, '--json').stdout, new RegExp(`"versions":${times + 1},"faults":0`));
  return { bytes, whole, seconds };
}

console.log('| a 5 KB post | whole texts | data folder | share | replay |\n| --- | --- | --- | --- | --- |');
for (const [times, wordsEach] of [
  [100, 1],
  [100, 3],
  [1000, 1],
  [10_000, 1],
] as const) {
  const { bytes, whole, seconds } = replayEdits(times, wordsEach);
  const cells = [
    `${times} edits of ${wordsEach} word${wordsEach > 1 ? 's' : ''}`,
    `${Math.round(whole / 1000)} kB`,
    `${(bytes / 1000).toFixed(1)} kB`,
  ];
  console.log(`| ${cells.join(' | ')} | ${((100 * bytes) / whole).toFixed(1)}% | ${seconds.toFixed(1)} s |`);
}

const fill = (bytes: number, piece: () => string): string => {
  let text = '';
  while (text.length < bytes) text += piece();
  return text.slice(0, bytes);
};
const pairs: Record<string, (bytes: number) => [string, string]> = {
  'nothing in common': (bytes) => [fill(bytes, () => `${word()} `), fill(bytes, () => `${word()} `)],
  'one letter, broken up': (bytes) => [
    'a'.repeat(bytes),
    `b${fill(bytes - 2, () => `${'a'.repeat(17 + below(200))}b`)}b`,
  ],
  'two words, shuffled': (bytes) => [
    fill(bytes, () => (below(2) ? 'a ' : 'b ')),
    fill(bytes, () => (below(2) ? 'a ' : 'b ')),
  ],
};
console.log('\n| worst pairs | size | delta | word diff |\n| --- | --- | --- | --- |');
for (const [name, make] of Object.entries(pairs)) {
  for (const bytes of [archiveLimits.maxDeltaBytes, 2 ** 20]) {
    const [before, after] = make(bytes);
    const times = [
      () => makeDelta(Buffer.from(before), Buffer.from(after), archiveLimits.maxDeltaBytes),
      () => wordDiff(before, after),
    ].map((work) => {
      const began = process.cpuUsage();
      work();
      return `${cpuMs(began).toFixed(0)} ms`;
    });
    console.log(`| ${name} | ${bytes / 1024} KiB | ${times.join(' | ')} |`);
  }
}
