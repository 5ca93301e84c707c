import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { TestContext } from 'node:test';

/** Why a test that needs these programs must be skipped, or false. */
export function lacking(...programs: string[]) {
  const missing = programs.filter((program) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status !== 0);
  return missing.length > 0 && `needs ${missing.join(', ')}`;
}

/** Why a test that makes a network namespace must be skipped, or false. */
export function noNamespace(...programs: string[]) {
  if (process.getuid?.() !== 0) return 'needs root, to make a network namespace';
  return (
    lacking('ip', 'curl', ...programs) ||
    (spawnSync('unshare', ['-n', 'true']).status !== 0 && 'may not make a network namespace')
  );
}

/** A network of the test's own, from which no packet leaves. */
export function namespace(t: TestContext) {
  const name = `threadtap-${randomBytes(4).toString('hex')}`;
  execFileSync('ip', ['netns', 'add', name]);
  t.after(() => execFileSync('ip', ['netns', 'del', name]));
  const prefix = ['ip', 'netns', 'exec', name];
  const run = (...command: string[]) =>
    execFileSync('ip', [...prefix.slice(1), ...command], { encoding: 'utf8', stdio: 'pipe' });
  const ip = (line: string) => run('ip', ...line.split(' '));
  ip('link set lo up');
  return {
    prefix,
    run,
    ip,
    /** A veth pair: what is played into `NAME-in` comes out of `NAME`. */
    cable(end: string) {
      ip(`link add ${end} type veth peer name ${end}-in`);
      for (const link of [end, `${end}-in`]) {
        ip(`link set ${link} addrgenmode none`);
        ip(`link set ${link} up`);
      }
    },
    play: (end: string, capture: string, packetsPerSecond = 2000) =>
      run('tcpreplay', '--quiet', `--pps=${packetsPerSecond}`, '-i', `${end}-in`, capture),
    /** Status 0 means no answer. */
    get(url: string, ...flags: string[]) {
      const curl = ['curl', '-s', '-m', '30', '--noproxy', '*', '-w', '%{http_code}', ...flags, url];
      const { stdout } = spawnSync('ip', [...prefix.slice(1), ...curl], { encoding: 'utf8' });
      return { status: Number(stdout.slice(-3)), body: stdout.slice(0, -3) };
    },
  };
}
