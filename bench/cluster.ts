/** What the way through NATS costs, beside one machine that stores the same capture. Needs `nats-server`. */
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Broker } from '#src/cluster/broker.js';
import { DEFAULT_CLUSTER } from '#src/cluster/settings.js';
import { PROGRAM, scratch } from '../test/support/cli.js';
import { startBrokers } from '../test/support/nats.js';
import { SITE, timed, writeLoad } from './load.js';

const { values } = parseArgs({ options: { forums: { type: 'string', default: '100' } } });
const cleanUps: (() => unknown)[] = [];
const { url } = await startBrokers({ after: (cleanUp: () => unknown) => void cleanUps.push(cleanUp) });
const broker = await Broker.connect({ ...DEFAULT_CLUSTER, servers: [url] });

console.log(
  '| mix | traffic MB | observations | one machine, CPU s | sensor, CPU s | node, CPU s | observations a second on a node | stream bytes an observation | stream bytes a traffic byte |',
);
console.log('| --- | --- | --- | --- | --- | --- | --- | --- | --- |');
try {
  for (const mix of ['pages', 'mixed'] as const) {
    const load = writeLoad(mix, Math.ceil(Number(values.forums) / (mix === 'mixed' ? 4 : 1)));
    const replay = [process.execPath, PROGRAM, 'replay', load.path, ...SITE, '--workers', '1'];
    const alone = timed(...replay, '--data', scratch(), '--json');
    const sensor = timed(...replay, '--nats', url);
    const { bytes } = (await broker.manager.streams.info(broker.stream)).state;
    const node = timed(
      process.execPath,
      PROGRAM,
      'archive',
      '--nats',
      url,
      '--data',
      scratch(),
      '--until-idle',
      '--json',
    );
    assert.deepEqual([alone.lines, node.lines], [load.events, load.events]);
    const cells = [
      Math.round(load.bytes / 1e6),
      load.events,
      ...[alone, sensor, node].map(({ cpu }) => cpu.toFixed(1)),
      Math.round(load.events / node.wall),
      Math.round(bytes / load.events),
      (bytes / load.bytes).toPrecision(2),
    ];
    console.log(`| ${mix} | ${cells.join(' | ')} |`);
    rmSync(load.path);
  }
} finally {
  await broker.close();
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
}
