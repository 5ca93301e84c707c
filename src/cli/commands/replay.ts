import { availableParallelism, hostname } from 'node:os';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { CaptureSet } from '../../capture/set.js';
import type { Settings } from '../../config/settings.js';
import { withRules } from '../../config/sites.js';
import type { OpenSink } from '../open-archives.js';
import { ProcessMetrics } from '../../daemon/process-metrics.js';
import { HealthMonitor } from '../../sensor/health/monitor.js';
import { replayFiles } from '../../sensor/replay.js';
import { MOST_WORKERS_BY_DEFAULT, Sensor } from '../../sensor/sensor.js';
import { archiveFlags } from '../archives.js';
import { eventPrinter } from '../events.js';
import { examples } from '../flags.js';
import { byteProgress } from '../progress.js';
import {
  dataFolder,
  natsFlag,
  publishes,
  requireSites,
  sensorFlags,
  type SettingFlags,
  settingsFrom,
} from '../settings.js';
import { summary } from '../summary.js';
import { tell, terminalLog, warn } from '../terminal.js';

async function openPublisher(
  files: readonly string[],
  { nats, limits, policy }: Settings,
  metrics: ProcessMetrics,
): Promise<OpenSink> {
  const { Publisher } = await import('../../cluster/publisher.js');
  const sensor = `${hostname()} ${files.map((file) => (file === '-' ? process.pid : resolve(file))).join(' ')}`;
  const publisher = new Publisher({
    cluster: nats,
    sensor,
    spool: null,
    limits: () => limits,
    exclusions: () => policy.exclude,
    counters: metrics.own,
    log: terminalLog,
  });
  await publisher.start();
  return { sink: publisher, destination: 'cluster', close: () => publisher.close() };
}

async function replay(files: string[], flags: SettingFlags & { json?: boolean }): Promise<void> {
  const { json = false } = flags;
  const settings = await settingsFrom(flags);
  requireSites(settings);
  const dir = publishes(flags, settings) ? null : dataFolder(settings);
  const metrics = new ProcessMetrics();
  const captures = await CaptureSet.open(files, metrics.own);
  const total = captures.size;
  const workers = settings.workers ?? Math.min(availableParallelism(), MOST_WORKERS_BY_DEFAULT);
  const sensor = new Sensor({
    workers,
    workerHeapBytes: settings.limits.maxWorkerHeapBytes,
    metrics,
    log: terminalLog,
  });
  const progress = await byteProgress(total);
  try {
    const sensorSettings = await withRules(settings);
    const tellEvents = eventPrinter(metrics, json, progress.clear);
    // Loaded only now, while the workers start.
    const { sink, destination, close } = await (dir === null
      ? openPublisher(files, settings, metrics)
      : (await import('../open-archives.js')).openSink(
          dir,
          settings,
          { counters: metrics.own, log: terminalLog },
          tellEvents,
        ));
    const config = flags.site ? null : (flags.config ?? null);
    const health = new HealthMonitor(metrics, { ...settings, files, interfaces: [], filter: null, data: dir, config });
    sensor.configure(sensorSettings, health.watching(sink));
    await replayFiles(captures, sensor, (bytes) => progress.update(bytes)).finally(close);
    progress.stop();
    for (const warning of captures.warnings) warn(warning);
    const survey = sensor.survey();
    const verdict = health.tick({ survey, links: [], reloadError: null }, true);
    tell(summary({ metrics, seconds: process.uptime(), destination, verdict, chosen: survey.chosen }));
    if (!json && metrics.get('posts_stored') > 0) tell(`\nSee it with: threadtap serve --data ${dir}`);
  } finally {
    progress.stop();
    await captures.close();
    await sensor.close();
  }
}

export function define(command: Command): void {
  natsFlag(archiveFlags(sensorFlags(command)), 'publish to this broker, in place of storing')
    .argument(
      '<file...>',
      'pcap or pcapng files in any order, compressed or not, or folders of them; - is standard input',
    )
    .addHelpText(
      'after',
      examples(
        'threadtap replay forum.pcap --site forum.example=phpbb --data ./data',
        "threadtap replay day-*.pcap.gz --site '*.forums.example=discuz' --site talk.example=talk.yaml --data ./data --json",
        'ssh proxy tcpdump -i lo -U -w - port 8080 | threadtap replay - --config threadtap.yaml',
      ),
    )
    .action(replay);
}
