import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import stringWidth from 'string-width';
import { explainQuery, runQuery } from '#src/query/ask.js';
import { EXAMPLE_QUERIES } from '#src/query/examples.js';
import { tableLayout } from '#src/query/formats.js';
import { queryLimits } from '#src/query/limits.js';
import { attempt, jsonLines, ROOT, scratch, threadtap } from '../support/cli.js';
import { startDaemon } from '../support/daemon.js';
import { openIndexed, smallForum } from '../support/query.js';

const HOSTILE = '=1+1\u001b[2J, "x"\nnext';
const script = smallForum();
script.write('RTB', '13', '102', { author: '@eve', text: HOSTILE });
const made = await openIndexed();
made.apply(script.take());
await made.archive.close();
const query = (...args: string[]) => threadtap('query', '--data', made.dir, ...args);

test('the examples of the docs and the dashboard give rows, and the output that is shown', async (t) => {
  const forum = await openIndexed();
  t.after(() => forum.archive.close());
  forum.apply(smallForum().take());
  await forum.index.catchUp(Infinity);
  const page = readFileSync(join(ROOT, 'docs/query.md'), 'utf8');
  const examples = [...page.matchAll(/```sql\n([^`]*)```(?:\n\n```text\n([^`]*)```)?/g)];
  assert.ok(examples.length > 10);
  for (const [, text, shown] of examples) {
    const options = { params: { who: 'mira' } };
    const rows = await forum.rows(text!, options);
    assert.ok(rows.length > 0, text);
    const { head, line } = tableLayout((await runQuery(forum.shards, text!, options)).columns, rows, Infinity, String);
    if (shown) assert.equal(head + rows.map(line).join(''), shown);
  }
  const [, explained, plan] = /--explain '(.*)'\n```\n\n```text\n([^`]*)\n```/.exec(page)!;
  assert.equal((await explainQuery(forum.shards, explained!)).join('\n'), plan);
  for (const name of Object.keys(queryLimits)) assert.ok(page.includes(`\`${name}\``), name);

  const cut = smallForum();
  cut.write('ETB', '12', '55', { text: 'Solved' });
  forum.apply(cut.take());
  for (const { text } of EXAMPLE_QUERIES) assert.ok((await forum.rows(text)).length > 0, text);
});

test('a replayed capture is queried as it is exported, also through the daemon', async (t) => {
  const data = join(scratch(), 'data');
  threadtap('replay', 'captures/sample.pcap', '--site', 'forum.example=phpbb', '--data', data);
  const exported = jsonLines(threadtap('export', '--data', data).stdout);
  const expected = exported.map(({ post, deleted, versions }) => ({
    'p.post': post,
    'p.deleted': deleted,
    'p.text': versions.at(-1).text,
  }));
  assert.ok(expected.length > 3);
  await startDaemon(t, ['serve', '--data', data]);
  const { stdout } = threadtap('query', '--data', data, '--json', 'select p.post, p.deleted, p.text from post p');
  assert.deepEqual(new Set(jsonLines(stdout)), new Set(expected));
});

test("a stranger's text stays text in every format", () => {
  const asked = [
    'select p.author, p.text, -1 as n from post p where p.post = $id and p.deleted = $gone',
    '-p',
    'id=102',
    '-p',
    'gone:=false',
  ];
  assert.deepEqual(jsonLines(query('--json', ...asked).stdout), [{ 'p.author': '@eve', 'p.text': HOSTILE, n: -1 }]);
  assert.deepEqual(parse(query('--csv', ...asked).stdout, { bom: true }), [
    ['p.author', 'p.text', 'n'],
    ["'@eve", `'${HOSTILE}`, '-1'],
  ]);
  const table = query(...asked);
  assert.match(table.stdout, /^@eve +=1\+1\ufffd\[2J, "x" next +-1$/m);
  assert.match(table.stderr, /^1 row in/m);
});

test('a table fits the terminal by cutting its widest columns', () => {
  const rows = [['57', '备用轮胎'.repeat(30), 'word '.repeat(30)]];
  const { head, line } = tableLayout(['post', 'title', 'text'], rows, 41, String);
  for (const text of (head + line(rows[0]!)).split('\n')) assert.ok(stringWidth(text) <= 41, text);
  assert.match(line(rows[0]!), /^57 +备用.*… +word.*…$/m);
});

test('a fault is pointed at, and wrong usage is told apart', () => {
  const fault = attempt(['query', '--data', made.dir, '-'], {
    input: '\ufeffselect p.post\r\nfrom post p where p.autor = 1\r\n',
  });
  assert.equal(fault.status, 1);
  const pointer = `  from post p where p.autor = 1\n  ${' '.repeat(20)}^\n`;
  assert.equal(fault.stderr, `threadtap: line 2, column 21: unknown label "autor"; did you mean "author"?\n${pointer}`);
  assert.equal(attempt(['query', '--data', made.dir]).status, 2);
});

test('--rebuild and --schema', () => {
  const fields = jsonLines(query('--rebuild', '--schema', '--json').stdout);
  const { types, storage, records, indexes } = fields.find(({ path }) => path === 'links.href');
  assert.deepEqual([types, storage, records, indexes], [['text'], 'graph', 2, ['words']]);
});
