// Looks in the config files of this machine's running web servers for Unix sockets, whose traffic no capture can see.
import { readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { globTest } from '../core/wildcard.js';

const MAX_FILES = 2000;
const FIRST_FASTCGI_PORT = 9000;
const FIRST_HTTP_PORT = 3000;

/** A config line that names a Unix socket. These names are those of `doctor --json`. */
export interface SocketLine {
  readonly file: string;
  readonly line: number;
  readonly text: string;
  /** The same line with a port on loopback. */
  readonly change: string;
}

interface Server {
  /** Matches its command line. */
  readonly process: RegExp;
  /** Finds its config file there. */
  readonly config: RegExp;
  /** The first of these that exists is used otherwise. */
  readonly defaults: readonly string[];
  readonly include: RegExp;
  /** Matches what stands before a socket, and the socket as it is written, with its path. */
  readonly socket: RegExp;
  /** What stands in place of the socket. */
  readonly tcp?: (address: string, match: RegExpExecArray) => string;
}

const SERVERS: readonly Server[] = [
  {
    process: /^php-fpm: master/,
    config: /\((.+)\)/,
    defaults: [],
    include: /^include\s*=\s*["']?([^"'\s]+)/,
    socket: /^(?<before>listen\s*=\s*["']?)(?<path>[^\s"';]*(?:\/|\.sock)[^\s"';]*)/,
  },
  {
    process: /^nginx: master/,
    config: / -c ?(\S+)/,
    defaults: ['/etc/nginx/nginx.conf', '/usr/local/nginx/conf/nginx.conf'],
    include: /\binclude\s+["']?([^"'\s;]+)/,
    socket: /(?<before>\b(?:fastcgi_pass\s+|proxy_pass\s+http:\/\/|server\s+))unix:(?<path>[^\s;:]+):?/,
  },
  {
    process: /^\S*\b(?:apache2|httpd) /,
    config: / -f ?(\S+)/,
    defaults: ['/etc/apache2/apache2.conf', '/etc/httpd/conf/httpd.conf'],
    include: /^Include(?:Optional)?\s+"?([^"\s]+)/i,
    socket: /^(?<before>(?:SetHandler|ProxyPass\w*)\s.*?)unix:(?<path>[^|]+)\|(?<scheme>\w+):\/\/[^/"\s]*/i,
    tcp: (address, { groups }) => `${groups!.scheme!}://${address}`,
  },
  {
    process: /^\S*\bcaddy (?:run|start)/,
    config: / --?config[ =](\S+)/,
    defaults: ['/etc/caddy/Caddyfile'],
    include: /^import\s+(\S+)/,
    socket: /(?<before>\b(?:php_fastcgi|reverse_proxy|to)\s(?:.*\s)?)unix\/(?<path>\S+)/,
  },
];

/** What belongs to another user or has just ended cannot be read, and is left out. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The servers that share this process's network, each with its main config file. */
function runningServers(): Map<string, Server> {
  const networkOf = (pid: string): string | undefined => attempt(() => readlinkSync(`/proc/${pid}/ns/net`));
  const own = networkOf('self');
  const found = new Map<string, Server>();
  for (const pid of attempt(() => readdirSync('/proc'))?.filter((name) => /^\d+$/.test(name)) ?? []) {
    if ((networkOf(pid) ?? own) !== own) continue;
    const command = attempt(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')) ?? '';
    const server = SERVERS.find(({ process }) => process.test(command));
    if (!server) continue;
    const config =
      server.config.exec(command)?.[1] ?? server.defaults.find((path) => attempt(() => realpathSync(path)));
    if (config !== undefined)
      found.set(resolve(attempt(() => readlinkSync(`/proc/${pid}/cwd`)) ?? '/', config), server);
  }
  return found;
}

function expand(pattern: string): string[] {
  if (!pattern.includes('*')) return [pattern];
  const fits = globTest(basename(pattern));
  return expand(dirname(pattern)).flatMap((folder) =>
    (attempt(() => readdirSync(folder)) ?? []).filter(fits).map((name) => join(folder, name)),
  );
}

/** The lines of a config and of all that it includes, without comments. */
function* linesOf(config: string, { include }: Server): Generator<Omit<SocketLine, 'change'>> {
  // Red Hat's Apache names its includes from the folder above its config's.
  const root = basename(config) === 'httpd.conf' ? dirname(dirname(config)) : dirname(config);
  const files = new Set([config]);
  for (const file of files) {
    for (const [at, line] of (attempt(() => readFileSync(file, 'utf8')) ?? '').split('\n').entries()) {
      const text = line.replace(/^\s*;.*|(?:^|\s)#.*/, '').trim();
      const included = include.exec(text)?.[1];
      if (included !== undefined)
        for (const path of expand(resolve(root, included))) if (files.size < MAX_FILES) files.add(path);
      yield { file, line: at + 1, text };
    }
  }
}

/** The lines to change. Those that name one socket get one port. */
export function unixSocketLines(): SocketLine[] {
  const ports = new Map<string, number>();
  const next = { fastcgi: FIRST_FASTCGI_PORT, http: FIRST_HTTP_PORT };
  const found: SocketLine[] = [];
  // php-fpm comes first, so that its sockets are known as FastCGI where an upstream names them.
  for (const [config, server] of [...runningServers()].sort((a, b) => SERVERS.indexOf(a[1]) - SERVERS.indexOf(b[1]))) {
    for (const { file, line, text } of linesOf(config, server)) {
      const match = server.socket.exec(text);
      if (!match) continue;
      const { before = '', path = '' } = match.groups!;
      // Debian's /run/php/php-fpm.sock is a link to the socket of one version.
      const socket = attempt(() => realpathSync(path)) ?? path;
      const protocol = /^listen|f(?:ast)?cgi/.test(match[0]) ? 'fastcgi' : 'http';
      if (!ports.has(socket)) ports.set(socket, next[protocol]++);
      const address = `127.0.0.1:${ports.get(socket)!}`;
      found.push({
        file,
        line,
        text,
        change: text.replace(match[0], () => before + (server.tcp?.(address, match) ?? address)),
      });
    }
  }
  return found;
}
