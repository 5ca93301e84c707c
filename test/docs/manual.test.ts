import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { marked } from 'marked';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

const read = (path) => readFileSync(path, 'utf8');

function tokensOf(path) {
  const tokens = [];
  void marked.walkTokens(marked.lexer(read(path)), (token) => void tokens.push(token));
  return tokens;
}

const anchorsOf = (path) =>
  tokensOf(path)
    .filter(({ type }) => type === 'heading')
    .map(({ text }) =>
      text
        .toLowerCase()
        .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );

function linksOf(page) {
  return tokensOf(page)
    .filter(({ type, href }) => (type === 'link' || type === 'image') && !/^\w+:/.test(href))
    .map(({ href }) => {
      const [file, anchor] = href.split('#');
      return { href, path: file === '' ? page : join(dirname(page), file), anchor };
    });
}

test('every link in the manual leads to a file and a heading that exist', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(({ path, anchor }) => !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor)))
      .map(({ href }) => [page, href]),
  );
  assert.deepEqual(broken, []);
});

test('the README lists every page of the manual, and the list of engines every bundled one', () => {
  const listed = new Set(['README.md', 'docs/engines.md'].flatMap(linksOf).map(({ path }) => path));
  const engines = readdirSync('rules')
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => `docs/engines/${name.replace('.yaml', '.md')}`);
  assert.deepEqual(
    [...PAGES.slice(1), ...engines].filter((page) => !listed.has(page)),
    [],
  );
});

test('each name in the life of a post is defined in the file that is given for it', () => {
  const places = [...read('docs/development.md').matchAll(/`([\w.]+)`(?: and `(\w+)`)? in `([\w/-]+\.tsx?)`/g)];
  assert.ok(places.length > 30);
  for (const [, first, second, file] of places) {
    const source = read(join('src', file));
    for (const name of [first, second].filter(Boolean)) {
      const [owner, method] = name.split('.');
      assert.match(source, new RegExp(`(class|function\\*?|const) ${owner}\\b`), `${name} in ${file}`);
      if (method) assert.match(source, new RegExp(`^  (private |async )*${method}\\(`, 'm'), `${name} in ${file}`);
    }
  }
});
