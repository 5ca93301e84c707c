/** `replay` beside tshark and tcpflow on the same captures. The peers reassemble and inflate, and extract no posts. */
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { PROGRAM, scratch } from '../test/support/cli.js';
import { lacking } from '../test/support/namespace.js';
import { MIXES, SITE, timed, type Timing, writeLoad } from './load.js';

const { values } = parseArgs({ options: { forums: { type: 'string', default: '40' } } });

console.log('| mix | program | wall s | CPU s | CPU time beside one worker | Mbit per CPU s | peak MB |');
console.log('| --- | --- | --- | --- | --- | --- | --- |');
for (const mix of MIXES) {
  const load = writeLoad(mix, Math.ceil(Number(values.forums) / (mix === 'mixed' ? 2 : 1)));
  const replay = (workers: string, site = SITE): Timing => {
    const flags = [...site, '--data', scratch(), '--json', '--workers', workers];
    const timing = timed(process.execPath, PROGRAM, 'replay', load.path, ...flags);
    assert.equal(timing.lines, load.events, 'the replay found other events than the capture holds');
    return timing;
  };
  const one = replay('1');
  const row = (program: string, { wall, cpu, megabytes }: Timing): void => {
    const cells = [
      wall.toFixed(2),
      cpu.toFixed(2),
      `${(cpu / one.cpu).toFixed(1)}×`,
      Math.round(load.bytes / 125_000 / cpu),
      Math.round(megabytes),
    ];
    console.log(`| ${mix}, ${Math.round(load.bytes / 1e6)} MB | ${program} | ${cells.join(' | ')} |`);
  };
  row('threadtap, 1 worker', one);
  row('threadtap, 2 workers', replay('2'));
  row('threadtap, 1 worker, auto', replay('1', ['--site', '*.example']));
  const output = scratch();
  for (const [peer, ...flags] of [
    ['tshark', '-n', '-r', load.path, '-Y', 'http.response', '-T', 'fields', '-e', 'http.response.code'],
    ['tcpflow', '-r', load.path, '-e', 'http', '-o', output],
  ] as const) {
    if (lacking(peer)) console.error(`${peer} is not installed`);
    else row(peer, timed(peer, ...flags));
  }
  for (const path of [output, load.path]) rmSync(path, { recursive: true });
}
