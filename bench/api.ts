/**
 * How long each page of the dashboard waits for the API. A browser opens every page once, to learn which calls it
 * makes; those calls are then timed against a freshly started `threadtap serve`.
 */
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import type { ApiResponse, RouteAnswers } from '#src/server/answers.js';
import { launch, openPage, skip } from '../test/support/browser.js';
import { PROGRAM } from '../test/support/cli.js';
import { syntheticArchive } from './synthetic-archive.js';
import { NEEDLES } from './synthetic-forum.js';

const ROUNDS = 9;
const token = randomUUID();
const headers = { Authorization: `Bearer ${token}` };

interface Call {
  path: string;
  body: string | null;
}

async function serving<T>(dir: string, work: (url: string) => Promise<T>): Promise<T> {
  const args = [PROGRAM, 'serve', '--data', dir, '--listen', '127.0.0.1:0'];
  const env = { ...process.env, THREADTAP_TOKEN: token };
  const server = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(server, 'exit');
  try {
    for await (const line of createInterface(server.stderr)) {
      const url = /http:\/\/127[^" ]*/.exec(line)?.[0];
      if (url) return await work(url);
      console.error(line);
    }
    throw new Error('the server did not start');
  } finally {
    server.kill();
    await ended;
  }
}

/** The largest and busiest things in the archive, as they are the slowest. */
async function pagesOf(url: string): Promise<Record<string, string>> {
  async function ask<Path extends keyof RouteAnswers>(path: Path, parameters = ''): Promise<RouteAnswers[Path]> {
    return (
      (await (await fetch(`${url}api/v1${path}?${parameters}`, { headers })).json()) as ApiResponse<RouteAnswers[Path]>
    ).data;
  }
  const largestQuery = 'select t.host, t.thread, t.title, t.replies from thread t order by t.replies desc limit 10';
  const answer = await fetch(`${url}api/v1/query`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ query: largestQuery }),
  });
  const [host, thread, , replies] = ((await answer.json()) as ApiResponse<{ rows: string[][] }>).data.rows[0]!;
  const [hot] = await ask('/hot');
  const [edit] = await ask('/changes', 'kind=edit');
  const [topic] = await ask('/topics', `from=${new Date(Date.parse(edit!.time) - 7 * 86_400_000).toISOString()}`);
  return {
    Overview: '/',
    'Overview, 24 hours': '/?range=24h',
    'Overview, 30 days of one site': `/?range=30d&host=${host}`,
    'Hottest thread': `/threads/${hot!.host}/${hot!.thread}`,
    [`Largest thread (${Number(replies).toLocaleString('en')} replies)`]: `/threads/${host}/${thread}`,
    'Its posts at a moment': `/threads/${host}/${thread}/posts?at=${edit!.time}`,
    Post: `/posts/${edit!.host}/${edit!.post}`,
    Changes: '/changes',
    'Changes, of a kind that never occurs': '/changes?kind=move&range=all',
    Topics: '/topics',
    ...(topic && { 'One topic': `/topics/${topic.id}` }),
    Alerts: '/alerts',
    Report: '/report',
    Crawling: '/crawling',
    'Search, rare phrase': `/search?q="${NEEDLES.phrase}"`,
    'Search, commonest word': '/search?q=the',
    'Search, Chinese': `/search?q=${NEEDLES.chinese}`,
    Query: `/query?q=select p.post, p.text from post p where p.author = "${NEEDLES.author}"`,
    Coverage: '/coverage',
    Sensor: '/sensor',
  };
}

async function recordCalls(url: string): Promise<Map<string, Call[]>> {
  const pages = await pagesOf(url);
  const browser = await launch();
  const recorded = new Map<string, Call[]>();
  try {
    for (const [name, address] of Object.entries(pages)) {
      const { page, visit } = await openPage(browser, url, { token });
      const calls = new Map<string, Call>();
      page.on('request', (request) => {
        const path = request.url().slice(url.length);
        if (path.startsWith('api/') && !path.includes('/stream')) calls.set(path, { path, body: request.postData() });
      });
      await visit(address);
      await page.context().close();
      recorded.set(name, [...calls.values()]);
    }
  } finally {
    await browser.close();
  }
  return recorded;
}

async function timed(url: string, calls: Call[]): Promise<number> {
  const started = performance.now();
  await Promise.all(
    calls.map(async ({ path, body }) => {
      const answer = await fetch(url + path, { method: body === null ? 'GET' : 'POST', headers, body });
      const text = await answer.text();
      if (!answer.ok) throw new Error(`${path} answered ${text}`);
    }),
  );
  return performance.now() - started;
}

async function median(url: string, calls: Call[]): Promise<number> {
  const times: number[] = [];
  while (times.length < ROUNDS) times.push(await timed(url, calls));
  return times.sort((a, b) => a - b)[ROUNDS >> 1]!;
}

async function serverCpuMs(url: string): Promise<number> {
  const metrics = await (await fetch(`${url}metrics`)).text();
  return Number(/^process_cpu_seconds_total (.*)$/m.exec(metrics)![1]) * 1000;
}

async function report(url: string, recorded: Map<string, Call[]>): Promise<void> {
  console.log(
    '| page | calls | all, first time | all, median | server CPU | slowest call, median |\n| --- | --: | --: | --: | --: | --- |',
  );
  await timed(url, [{ path: 'healthz', body: null }]);
  for (const [name, calls] of recorded) {
    const first = await timed(url, calls);
    const cpuBefore = await serverCpuMs(url);
    const usual = await median(url, calls);
    const cpu = ((await serverCpuMs(url)) - cpuBefore) / ROUNDS;
    const single: [number, string][] = [];
    for (const call of calls) single.push([await median(url, [call]), /\/\w+(?=\?|$)/.exec(call.path)![0]]);
    const [slowest, route] = single.sort((a, b) => b[0] - a[0])[0]!;
    const cells = [first, usual, cpu, slowest].map((time) => `${Math.round(time)} ms`);
    console.log(`| ${name} | ${calls.length} | ${cells.join(' | ')}, \`${route}\` |`);
  }
}

const { values } = parseArgs({ options: { posts: { type: 'string', default: '1000000' }, data: { type: 'string' } } });
if (skip) throw new Error(skip);
const dir = values.data ?? (await syntheticArchive(Number(values.posts)));
const recorded = await serving(dir, recordCalls);
await serving(dir, (url) => report(url, recorded));
