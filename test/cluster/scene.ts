// One capture of four forums, what a single machine makes of it, and the same capture split by flow.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Capture, type Frame, toPcap } from '../../captures/generator/packets.js';
import { busyForum } from '../support/busy-forum.js';
import { jsonLines, scratch, threadtap } from '../support/cli.js';

export const SITE = ['--site', '*.example=phpbb'];
/** Of four partitions, these fall in 0, 1, 2 and 3. */
export const HOSTS = ['chess.example', 'cars.example', 'maps.example', 'bikes.example'];

export function saved(name: string, bytes: Buffer | string) {
  const path = join(scratch(), name);
  writeFileSync(path, bytes);
  return path;
}

const capture = new Capture();
export const forums = HOSTS.map((host, seed) => busyForum(4, { host, seed, capture }));
forums[0]!.login('mira');
forums[0]!.message('mira', 'yuki', 'Words for one reader alone.');
forums[0]!.refuse('odd', forums[0]!.threads[0]!, 'Words that the forum refused.');
export const frames = capture.frames();
export const whole = saved('whole.pcap', toPcap(frames));

const TCP_PORTS = 14 + 20;
const sideOf = ({ data }: Frame) => (data.readUInt16BE(TCP_PORTS) + data.readUInt16BE(TCP_PORTS + 2)) % 2;
export const sides = [0, 1].map((side) => frames.filter((frame) => sideOf(frame) === side));

const THREADS = 'select t.host, t.thread, t.views, t.replies from thread t';
const lines = (text: string) => text.split('\n').filter(Boolean).sort();

/** The export and the view counts. */
export function contents(data: string) {
  const exported = threadtap('export', '--data', data);
  return {
    posts: lines(exported.stdout),
    threads: lines(threadtap('query', '--data', data, '--json', THREADS).stdout),
    warnings: exported.stderr,
  };
}

export const singleData = scratch();
export const singleEvents = jsonLines(threadtap('replay', whole, ...SITE, '--data', singleData, '--json').stdout);
export const single = contents(singleData);

/** Flags for a cluster of four partitions. */
export function clusterFlags(url: string, more = {}, limits = {}) {
  return [
    '--config',
    saved('cluster.yaml', JSON.stringify({ nats: { partitions: 4, ...more }, limits })),
    '--nats',
    url,
  ];
}
