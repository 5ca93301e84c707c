// Real web servers in front of a tiny forum that has the pages and the form of phpBB, in a test's own network.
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
import type { TestContext } from 'node:test';
import { ROOT } from './cli.js';
import { background, until } from './daemon.js';
import { namespace } from './namespace.js';

export const FPM =
  (existsSync('/usr/sbin') && readdirSync('/usr/sbin').find((name) => name.startsWith('php-fpm'))) || 'php-fpm';
export const TAPPING = readFileSync(join(ROOT, 'docs/tapping.md'), 'utf8');

/** The page's code block in this language that holds these words, so that what is tested is what the manual says. */
export function recipe(language: string, words: string) {
  const blocks = TAPPING.matchAll(new RegExp(`\`\`\`${language}\n([^\`]*)\`\`\``, 'g'));
  return [...blocks].map(([, text]) => text!).find((text) => text.includes(words))!;
}

export const phpbbPost = (id: number | string, text: string, author = '<a class="username">mira</a>') =>
  `<div id="p${id}" class="post has-profile"><p class="author">${author}</p><div class="content">${text}</div></div>`;

export const phpbbPage = (posts: string) =>
  `<!doctype html><body id="phpbb" class="section-viewtopic"><h2 class="topic-title"><a href="./viewtopic.php?t=5">Behind TLS</a></h2>${posts}</body>`;

const PAGE = phpbbPage(phpbbPost(50, 'Opening words. '.repeat(2000)));
const ACCEPTED = 'https://forum.example/viewtopic.php?p=51#p51';

/** Zones are counted for readers alone, and curl passes for a crawler. */
const BROWSER = [
  'User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0',
  'Accept: text/html',
  'Accept-Language: en',
  'Sec-Fetch-Mode: navigate',
].flatMap((header) => ['-H', header]);

const NODE_FORUM = `require('node:http').createServer((request, response) => request.resume().on('end', () =>
  request.method === 'POST'
    ? response.writeHead(302, { Location: ${JSON.stringify(ACCEPTED)} }).end()
    : response.setHeader('Content-Type', 'text/html').end(${JSON.stringify(PAGE)}),
)).listen(3000, '127.0.0.1')`;

export function servers(t: TestContext) {
  const net = namespace(t);
  // A reader on loopback would be taken for a proxy.
  net.ip('address add 203.0.113.9/32 dev lo');
  // The servers' workers run as nobody, who cannot enter a private folder.
  const dir = mkdtempSync(join(tmpdir(), 'threadtap-servers-'));
  const started: ReturnType<typeof background>[] = [];
  t.after(async () => {
    // SIGTERM, since a killed master leaves its workers behind.
    await Promise.all(started.map((server) => server.stop()));
    rmSync(dir, { recursive: true });
  });
  chmodSync(dir, 0o755);
  mkdirSync(join(dir, 'www'));
  function write(name: string, text: string) {
    writeFileSync(join(dir, name), text, { mode: 0o644 });
    return join(dir, name);
  }
  const start = (command: string[], env = {}) => void started.push(background(t, [...net.prefix, ...command], env));
  write('www/viewtopic.php', PAGE);
  write('www/posting.php', `<?php header('Location: ${ACCEPTED}');`);
  const [key, certificate] = [`${dir}/key.pem`, `${dir}/certificate.pem`];
  const subject = ['-subj', '/CN=forum.example', '-addext', 'subjectAltName=DNS:forum.example'];
  const newKey = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', key];
  net.run('openssl', 'req', '-x509', ...newKey, ...subject, '-out', certificate);

  /** As a reader at 203.0.113.9. */
  function visit(path: string, ...flags: string[]) {
    const route = ['--cacert', certificate, '--resolve', 'forum.example:443:127.0.0.1', '--interface', '203.0.113.9'];
    return net.get(`https://forum.example/${path}`, ...route, ...BROWSER, ...flags);
  }

  return {
    net,
    dir,
    visit,
    ready: (status = 200) => until('the forum', () => visit('viewtopic.php?t=5').status === status),
    node: () => start([process.execPath, '-e', NODE_FORUM]),
    php(listen: string) {
      write(
        'pool.conf',
        `[www]\nuser = nobody\ngroup = nogroup\n${listen}\nlisten.mode = 0666\npm = ondemand\npm.max_children = 2\n`,
      );
      const config = write('fpm.conf', `[global]\nerror_log = ${dir}/fpm.log\ninclude = ${dir}/pool*.conf\n`);
      start([FPM, '--nodaemonize', '--fpm-config', config]);
    },
    nginx(location: string) {
      const php = `location ~ \\.php$ {\ninclude /etc/nginx/fastcgi.conf;\n${location}\n}`;
      const server = `server {
        listen 443 ssl http2; listen 80; server_name forum.example; root ${dir}/www;
        ssl_certificate ${certificate}; ssl_certificate_key ${key};
        ${location.includes('fastcgi') ? php : `location / {\n${location}\n}`}
      }`;
      write('site.conf', server);
      const config = `daemon off; user nobody nogroup; pid ${dir}/nginx.pid; events {} http { access_log off; gzip on; include site.conf; }`;
      start(['nginx', '-e', 'stderr', '-c', write('nginx.conf', config)]);
    },
    apache(handler: string) {
      const modules = ['mpm_event', 'authz_core', 'proxy', 'proxy_fcgi', 'ssl'];
      const config = [
        ...modules.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`),
        `ServerName forum.example\nListen 443\nUser nobody\nGroup nogroup\nPidFile ${dir}/apache.pid\nErrorLog ${dir}/apache.log`,
        `DocumentRoot ${dir}/www\nSSLEngine on\nSSLCertificateFile ${certificate}\nSSLCertificateKeyFile ${key}`,
        `<FilesMatch "\\.php$">\n${handler}\n</FilesMatch>`,
      ];
      // It signals its whole process group when it ends.
      start(['setsid', 'apache2', '-d', dir, '-f', write('apache.conf', config.join('\n')), '-DFOREGROUND']);
    },
    caddy(directive: string) {
      const site = `forum.example {\ntls ${certificate} ${key}\nroot * ${dir}/www\n${directive}\n}`;
      const config = write('Caddyfile', `{\nadmin off\nauto_https disable_redirects\n}\n${site}\n`);
      start(['caddy', 'run', '--config', config, '--adapter', 'caddyfile'], {
        XDG_DATA_HOME: dir,
        XDG_CONFIG_HOME: dir,
      });
    },
  };
}

export type Servers = ReturnType<typeof servers>;
