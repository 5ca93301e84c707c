import assert from 'node:assert/strict';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { jsonLines, ROOT, scratch, threadtap } from '../support/cli.js';
import { background, startDaemon, until } from '../support/daemon.js';
import { namespace, noNamespace } from '../support/namespace.js';

const fpm =
  (existsSync('/usr/sbin') && readdirSync('/usr/sbin').find((name) => name.startsWith('php-fpm'))) || 'php-fpm';

const PAGE = `<!doctype html><body id="phpbb"><h2 class="topic-title"><a href="./viewtopic.php?t=5">Behind TLS</a></h2>
<div id="p50" class="post has-profile"><p class="author"><a class="username">mira</a></p><div class="content">
<?= "$_SERVER[REMOTE_ADDR] $_SERVER[HTTPS] $_SERVER[SERVER_PORT] $_SERVER[HTTP_HOST]" ?></div></div></body>`;

test(
  'the nginx set-up shows the sample config what php-fpm serves over TLS',
  { skip: noNamespace('nginx', fpm, 'openssl') },
  async (t) => {
    const net = namespace(t);
    // nginx's workers and PHP run as nobody, who cannot enter a private folder.
    const dir = mkdtempSync(join(tmpdir(), 'threadtap-nginx-'));
    t.after(() => rmSync(dir, { recursive: true }));
    chmodSync(dir, 0o755);
    mkdirSync(join(dir, 'www'));
    const write = (name: string, text: string) => writeFileSync(join(dir, name), text, { mode: 0o644 });
    write('www/viewtopic.php', PAGE);
    net.run(
      'openssl',
      ...`req -x509 -newkey rsa:2048 -nodes -subj /CN=forum.example -keyout ${dir}/privkey.pem -out ${dir}/fullchain.pem`.split(
        ' ',
      ),
    );
    const site = readFileSync(join(ROOT, 'deploy/nginx.conf'), 'utf8')
      .replaceAll('/etc/ssl/forum.example', dir)
      .replace('/var/www/forum', `${dir}/www`)
      .replace('/run/php', dir);
    write(
      'nginx.conf',
      `daemon off; master_process off; pid ${dir}/nginx.pid; events {} http { access_log off; ${site} }`,
    );
    write(
      'fpm.conf',
      `[global]\nerror_log=${dir}/fpm.log\n[www]\nuser=nobody\ngroup=nogroup\nlisten=${dir}/php-fpm.sock\npm=ondemand\npm.max_children=1\n`,
    );
    const php = background(t, [...net.prefix, fpm, '--nodaemonize', '--fpm-config', join(dir, 'fpm.conf')]);
    background(t, [...net.prefix, 'nginx', '-e', 'stderr', '-c', join(dir, 'nginx.conf')]);

    const data = scratch();
    const daemon = await startDaemon(t, ['run', '--config', 'deploy/threadtap.yaml', '--data', data, '--json'], {
      prefix: net.prefix,
    });
    await daemon.logged(/capturing/);
    const reader = [
      '--insecure',
      '--resolve',
      'forum.example:443:127.0.0.1',
      '--interface',
      '127.0.0.9',
      '-H',
      'X-Forwarded-Host: other.example',
    ];
    await until('the forum', () => net.get('https://forum.example/viewtopic.php?t=5', ...reader).status === 200);
    await Promise.all([daemon.stop(), php.stop()]);

    assert.deepEqual(
      daemon.events().map(({ behavior, host, thread }) => [behavior, host, thread]),
      [['GTB', 'forum.example', '5']],
    );
    const [post] = jsonLines(threadtap('export', '--data', data).stdout);
    assert.equal(post.versions[0].text, '127.0.0.9 on 443 forum.example');
  },
);
