import assert from 'node:assert/strict';
import { execFile, type ChildProcess } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { collect, localShard } from '#src/core/operation.js';
import { readCoverage } from '#src/coverage/operations.js';
import { Archive } from '#src/archive/archive.js';
import { jsonLines, PROGRAM, ROOT, scratch, threadtap } from '../support/cli.js';
import { engineOver, makePosts } from '../support/search-forum.js';
import { examplePage, exampleQuery, serve } from '../support/search-site.js';

const env = { ...process.env, XDG_STATE_HOME: scratch() };

/** Not `attempt`, which would block the mock forum in this process. */
function sample(url: URL, ...flags: string[]) {
  let child!: ChildProcess;
  const args = [PROGRAM, 'sample', '--form', 'example', '--url', url.href, '--rate', '5000', ...flags];
  const done = new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    child = execFile(process.execPath, args, { env }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
  return { child, done };
}

test('an interrupted run resumes, asks nothing twice, and gives the same sample', async (t) => {
  const engine = engineOver(makePosts({ posts: 5000 }));
  const site = await serve(t, ({ url }, _, number) =>
    number === 20 ? first.child.kill('SIGINT') : examplePage(engine.answer(exampleQuery(url))),
  );
  const journal = join(scratch(), 'journal');
  const flags = ['--budget', '50', '--json', '--journal', journal];
  const first = sample(site.url, ...flags);
  assert.match((await first.done).stderr, /interrupted; 19 answers are kept/);
  appendFileSync(journal, '{"query":{"ran');
  const resumed = await sample(site.url, ...flags).done;
  assert.equal(resumed.status, 0, resumed.stderr);
  assert.equal(site.requests.length, 51);
  assert.equal(existsSync(journal), false);
  assert.ok(jsonLines(resumed.stdout).length > 100);
  assert.equal(resumed.stdout, (await sample(site.url, ...flags).done).stdout);
  assert.match(site.requests[0]!.headers['user-agent']!, /^threadtap\/\d/);
});

test('with --data it reports what the archive holds, and keeps the report', async (t) => {
  const data = join(scratch(), 'data');
  threadtap('replay', 'captures/sample.pcap', '--site', 'forum.example=phpbb', '--data', data);
  const stored = jsonLines(threadtap('export', '--data', data).stdout).filter((row) => row.post && row.versions.length);
  const posts = makePosts({ posts: 40 }).map((hit, at) => ({ ...hit, id: at < 4 ? stored[at].post : `9999${at}` }));
  const site = await serve(t, ({ url }) => examplePage(engineOver(posts).answer(exampleQuery(url))));
  const { stdout, stderr } = await sample(site.url, '--data', data).done;
  assert.ok(stdout.startsWith('The archive holds 10.0% of forum.example'), stdout + stderr);

  const archive = await Archive.open(data);
  const reports = await collect(localShard('test', { archive }).ask(readCoverage, {}));
  await archive.close();
  assert.deepEqual(
    reports.map(({ host, overall }) => [host, overall.held, overall.sampled]),
    [['forum.example', 4, 40]],
  );
  const asked = site.requests.length;
  assert.match((await sample(site.url, '--data', data, '--host', 'other').done).stderr, /has no site other/);
  assert.equal(site.requests.length, asked);
});

test('a fault in a form file is told with its line, and a wrong method as wrong usage', async (t) => {
  const { url, requests } = await serve(t, () => '');
  const path = join(scratch(), 'form.yaml');
  const lines = readFileSync(join(ROOT, 'rules/forms/example.yaml'), 'utf8').split('\n');
  const at = lines.indexOf('  path: search');
  writeFileSync(path, `\ufeff${lines.toSpliced(at, 0, '  verb: GET').join('\r\n')}`);
  assert.match(
    (await sample(url, '--form', path).done).stderr,
    new RegExp(`form.yaml:${at + 1}: request.verb: no such`),
  );
  assert.equal((await sample(url, '--form', 'phpbb', '--method', 'strata').done).status, 2);
  assert.equal(requests.length, 0);
});
