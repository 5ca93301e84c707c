/** Large captures of many busy forums, and a stopwatch for programs. */
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CRAWLER, Forum } from '../captures/generator/forum.js';
import { Capture } from '../captures/generator/packets.js';
import { Random } from '../captures/generator/random.js';
import { ROOT, scratch } from '../test/support/cli.js';

export const SITE = ['--site', '*.example=phpbb'];
const THREADS = 5;
const REPLIES = 8;
const VIEWS_OF_A_WRITE = 8;
const IMAGE_BYTES = 60_000;
const CRAWLED_THREADS = 200;

export const MIXES = ['crawl', 'pages', 'mixed'] as const;

export interface Load {
  readonly path: string;
  readonly bytes: number;
  readonly events: number;
}

/**
 * All pages are gzipped, and of about 40 KB. In `crawl` each is fetched once, and all its ten posts are new. In `pages`,
 * every write is followed by views of its thread and as many of a thread list. `mixed` adds an image for each such pair.
 */
export function writeLoad(mix: (typeof MIXES)[number], forums: number): Load {
  const path = join(scratch(), `${mix}.pcap`);
  const capture = new Capture().streamTo(path);
  const random = new Random(1);
  const vocabulary = Array.from({ length: 3000 }, () => random.hex(3));
  const words = (count: number): string =>
    Array.from({ length: count }, () => vocabulary[Math.floor(3000 ** (random.bytes(1)[0]! / 256))]).join(' ');
  let events = 0;
  let time: number | undefined;
  for (let n = 0; n < forums; n++) {
    const forum = new Forum({ host: `f${n}.example`, capture, seed: n, time, gzip: true, padding: 32_000, pace: 50 });
    for (let t = 0; mix === 'crawl' && t < CRAWLED_THREADS; t++) {
      const thread = forum.unseen(() => {
        const opened = forum.start('mira', words(5), words(120), { follow: false });
        for (let r = 0; r < 9; r++) forum.reply(`member${r}`, opened, words(60), { follow: false });
        return opened;
      });
      forum.view(thread, { userAgent: CRAWLER });
      capture.flush(forum.time);
    }
    for (let t = 0; mix !== 'crawl' && t < THREADS; t++) {
      const thread = forum.start('mira', words(5), words(120));
      for (let r = 0; r < REPLIES; r++) {
        const reply = forum.reply(`member${r}`, thread, words(60));
        if (r % 4 === 0) forum.edit(reply, words(60));
        for (let v = 0; v < VIEWS_OF_A_WRITE; v++) {
          forum.view(thread, { client: `198.19.${r}.${v + 1}` });
          forum.list();
          if (mix === 'mixed') forum.images(1, IMAGE_BYTES);
        }
        capture.flush(forum.time);
      }
    }
    events += forum.truth.events.length;
    time = forum.time;
  }
  capture.flush();
  return { path, bytes: statSync(path).size, events };
}

export interface Timing {
  readonly wall: number;
  /** Of all threads, start-up included. */
  readonly cpu: number;
  readonly megabytes: number;
  readonly lines: number;
}

/** Needs GNU time. */
export function timed(...command: string[]): Timing {
  const report = join(scratch(), 'time');
  const options = { cwd: ROOT, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  const run = spawnSync('time', ['-f', '%e %U %S %M', '-o', report, ...command], options);
  if (run.status !== 0) throw new Error(`time ${command.join(' ')} failed: ${run.error?.message ?? run.stderr}`);
  const [wall, user, system, kilobytes] = readFileSync(report, 'utf8').split(' ').map(Number);
  return { wall: wall!, cpu: user! + system!, megabytes: kilobytes! / 1024, lines: run.stdout.split('\n').length - 1 };
}
