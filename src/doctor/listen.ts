import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { LiveCapture } from '../capture/live.js';
import type { CaptureInput } from '../sensor/health/commands.js';
import { Examination, type Measures } from './examination.js';

const RING_BYTES = 64 << 20;
const BATCHES = 4;
/** Each takes a thread and a ring. */
const MAX_SEARCHED = 16;
const NET = '/sys/class/net';
const IFF_UP = 1;

/** The interfaces that are up, loopback first. A bridge or a bond stands for its ports. */
export function searchableInterfaces(): string[] {
  const isUp = (name: string): boolean =>
    existsSync(`${NET}/${name}/flags`) && (Number(readFileSync(`${NET}/${name}/flags`, 'utf8')) & IFF_UP) !== 0;
  const others = existsSync(NET) ? readdirSync(NET).filter((name) => name !== 'lo' && isUp(name)) : [];
  return ['lo', ...others.filter((name) => !existsSync(`${NET}/${name}/master`))].slice(0, MAX_SEARCHED);
}

/** Examines each source by itself, all at once. `begun` is called when all are open, and resolves when they are to stop. */
export async function listen(sources: readonly CaptureInput[], begun: () => Promise<void>): Promise<Measures[]> {
  const bufferBytes = Math.floor(RING_BYTES / sources.length);
  const examinations = sources.map((source) => new Examination(source));
  const captures: LiveCapture[] = [];
  try {
    for (const { interfaces, filter } of sources) {
      captures.push(await LiveCapture.start({ interfaces, filter, bufferBytes, batches: BATCHES }));
    }
    void begun().then(() => captures.forEach((capture) => capture.stop()));
    return await Promise.all(captures.map((capture, at) => examine(capture, examinations[at]!)));
  } finally {
    await Promise.all(captures.map((capture) => capture.abandon()));
  }
}

async function examine(capture: LiveCapture, examination: Examination): Promise<Measures> {
  for await (const { batch, clock } of capture.batches()) {
    examination.tap.feed(batch);
    examination.tap.advance(clock);
    examination.count(batch);
    capture.release(batch);
  }
  return examination.conclude(capture.links);
}

/** The place of the traffic that shows a forum best: with posts, else with an engine, else with requests, else at all. */
export function bestOf(all: readonly Measures[]): number {
  const ranks = all.map(({ hosts, requests, tlsFlows, packets }) => [
    hosts.reduce((sum, host) => sum + host.threadPages, 0),
    hosts.filter((host) => host.engine !== null).length,
    requests,
    tlsFlows,
    packets,
  ]);
  const order = (a: number, b: number): number => ranks[b]!.map((rank, at) => rank - ranks[a]![at]!).find(Boolean) ?? 0;
  return [...all.keys()].sort(order)[0]!;
}
