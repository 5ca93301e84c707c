import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { ZONES } from './week/crowd.js';
import { HOSTS, writeWeek } from './week/week.js';

const PROGRAM = fileURLToPath(new URL('../dist/bin/threadtap.js', import.meta.url));

const { data, listen, serve } = new Command('npm run demo --')
  .description('Generates a week of two busy forums, replays it, and serves the dashboard.')
  .option('--data <dir>', 'the archive folder', 'demo-data')
  .option('--listen <address:port>', 'where to serve', '127.0.0.1:9464')
  .option('--no-serve', 'stop after the replay')
  .parse()
  .opts<{ data: string; listen: string; serve: boolean }>();

const scratch = mkdtempSync(join(tmpdir(), 'threadtap-demo-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const [capture, config] = [join(scratch, 'week.pcap'), join(scratch, 'threadtap.yaml')];
const watches = [
  { name: 'Safety', keywords: ['hairline', '裂纹'] },
  { name: 'Campaigns', keywords: ['petition', 'consultation'] },
];
const sites = HOSTS.map((host) => ({ host, rules: 'phpbb' }));
writeFileSync(config, JSON.stringify({ sites, zones: ZONES, analysis: { watches } }));

/** Runs a command over the demo's archive, and ends the demo if it fails. */
async function threadtap(args: string[], onLine: (line: string) => void): Promise<void> {
  const child = spawn(process.execPath, [PROGRAM, ...args, '--config', config, '--data', data], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  createInterface(child.stderr).on('line', onLine);
  await once(child, 'close');
  if (child.exitCode !== 0) process.exit(child.exitCode ?? 1);
}

/** The server's log has no token, so the link that signs in is asked for. */
function signInLink(url: string): string {
  const args = [PROGRAM, 'link', '--data', data, '--listen', new URL(url).host];
  return execFileSync(process.execPath, args, { encoding: 'utf8' }).trim();
}

console.error('Generating a week of two forums...');
writeWeek(capture);
console.error(`Replaying it into ${data}...`);
await threadtap(['replay', capture], (line) => {
  // The week's alerts are for the dashboard to show.
  if (!/^threadtap: warning: |^See it with|^$/.test(line)) console.error(line);
});
rmSync(capture);
if (serve) {
  await threadtap(['serve', '--listen', listen], (line) => {
    const url = /"url":"([^"]+)"/.exec(line)?.[1];
    if (url) console.log(`\nThe dashboard is at ${signInLink(url)} (Ctrl-C stops it)`);
    else if (!line.includes('"level":"info"')) console.error(line);
  });
}
