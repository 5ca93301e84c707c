import { Heap } from 'heap-js';
import { DAY, HOUR, MINUTE } from '#src/core/time.js';
import { Forum } from '../generator/forum.js';
import { Capture } from '../generator/packets.js';
import { Random } from '../generator/random.js';
import { Crowd, type Schedule } from './crowd.js';
import { recall } from './recall.js';
import { aside, editWar, linkSwap, scam, scraperWave } from './stories.js';
import { CYCLING, TOURING, type Matter } from './words.js';

export const HOSTS = ['velo.example', 'touring.example'] as const;

const END = Date.UTC(2026, 0, 11, 19, 40);
const BEGIN = END - 7 * DAY;
const FLUSH_EVERY = 200;

/**
 * Writes a week of two forums as a pcap file. `viewsPerDay` is that of the larger one.
 * Without `stories`, nothing out of the ordinary happens.
 */
export function writeWeek(path: string, viewsPerDay = 2400, stories = true): Forum[] {
  const random = new Random(7);
  const capture = new Capture().streamTo(path);
  const agenda = new Heap<{ time: number; act: () => void }>((a, b) => a.time - b.time);
  const schedule: Schedule = (time, act) => void agenda.push({ time, act });

  const crowd = (index: 0 | 1, matters: readonly Matter[], views: number): Crowd => {
    // Segments as large as a network card's receive offload makes them.
    const options = { capture, time: BEGIN, pace: 0, segmentBytes: 32_000, seed: index + 1 };
    const forum = new Forum({ ...options, host: HOSTS[index], firstId: index ? 870 : 4100 });
    const people = new Crowd(forum, matters, random, schedule);
    people.settle(30);
    people.live(BEGIN, END, views);
    return people;
  };
  const cycling = crowd(0, CYCLING, viewsPerDay);
  const touring = crowd(1, TOURING, viewsPerDay / 2);
  if (stories) {
    aside(cycling, END - 26 * HOUR, random);
    editWar(cycling, END - 7 * HOUR);
    scam(touring, END - 5 * HOUR);
    recall(cycling, touring, END - 95 * MINUTE, END, random);
    linkSwap(cycling, END - 5 * DAY - 6 * HOUR, END - 3 * HOUR - 20 * MINUTE);
    scraperWave(cycling, END - 16 * HOUR, random);
  }

  for (let done = 1, next = agenda.pop(); next && next.time < END; next = agenda.pop(), done++) {
    if (done % FLUSH_EVERY === 0) capture.flush(next.time);
    next.act();
  }
  capture.flush();
  return [cycling.forum, touring.forum];
}
