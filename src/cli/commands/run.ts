import type { Command } from 'commander';
import { withRules } from '../../config/sites.js';
import { serverToken } from '../../config/token.js';
import { ThreadtapError } from '../../core/errors.js';
import { keepArchive } from '../../daemon/keep.js';
import { Lifetime } from '../../daemon/lifetime.js';
import { createProbes } from '../../daemon/probes.js';
import { serve } from '../../daemon/serve.js';
import { Watch } from '../../daemon/watch.js';
import { ArchiveSink } from '../../pipeline/archive-sink.js';
import { Ledger } from '../../pipeline/ledger.js';
import { archiveFlags } from '../archives.js';
import { daemonLog } from '../daemon-log.js';
import { eventPrinter } from '../events.js';
import { examples, repeated } from '../flags.js';
import { dataFolder, requireSites, sensorFlags, serverFlags, type SettingFlags, settingsFrom } from '../settings.js';
import { summary } from '../summary.js';
import { tell } from '../terminal.js';

async function run(life: Lifetime, json: boolean): Promise<void> {
  const { settings, log } = life;
  const [firstInterface] = settings.interfaces;
  if (firstInterface === undefined)
    throw new ThreadtapError('USAGE', 'name what to watch: --interface NAME, or "interfaces" in the config file');
  requireSites(settings);
  const dir = dataFolder(settings);
  const token = serverToken(settings);

  const ledger = new Ledger();
  const watch = new Watch(life, ledger, await withRules(settings));
  const capture = await watch.open();
  const holder = await keepArchive(life, dir, true, ledger);
  const probes = createProbes({
    ledger,
    links: () => watch.links,
    settingsAreCurrent: () => life.settingsAreCurrent,
    archiveBytes: () => holder.archive.size(),
  });
  await serve(life, token, probes, () => Promise.resolve({ parts: [holder.part], missing: [] }));
  const otherHosts = await watch.run(capture, new ArchiveSink(holder, eventPrinter(ledger, json)));

  const doctor = `threadtap doctor --interface ${firstInterface}`;
  const text = summary({ ledger, seconds: process.uptime(), stored: true, otherHosts, doctor });
  if (process.stderr.isTTY) tell(text);
  else
    log.info({ packets: ledger.get('capture_packets'), events: ledger.events, summary: text }, 'the capture has ended');
}

export function define(command: Command): void {
  command
    .option(
      '-i, --interface <name>',
      'a network interface to watch; repeats, as a tap has one for each direction',
      repeated,
    )
    .option('--filter <bpf>', 'capture only what this tcpdump filter passes (default: everything)');
  serverFlags(archiveFlags(sensorFlags(command)))
    .addHelpText(
      'after',
      `${examples(
        'threadtap run --interface eth1 --site forum.example=phpbb --data ./data',
        "threadtap run -i lo --filter 'tcp port 8080' --trusted-proxy 127.0.0.1 --site forum.example=smf --data ./data",
        'threadtap run --config /etc/threadtap/threadtap.yaml',
      )}\n\nSIGHUP reloads the config and the rules. SIGTERM stores what has been captured, and exits.`,
    )
    .action((flags: SettingFlags & { json?: boolean }) =>
      Lifetime.live(
        () => settingsFrom(flags),
        daemonLog(),
        (life) => run(life, flags.json ?? false),
      ),
    );
}
