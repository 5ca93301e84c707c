import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { forumLimits } from '#src/forum/limits.js';
import { exchangeOf } from '#src/ruletools/examples.js';
import { parseRules } from '#src/rules/resolve.js';
import { Trial } from '#src/ruletools/trial.js';
import { article, blocksOf, page, PLAIN_RULES, plainRules, reply } from '../support/pages.js';

const texts = (trial: Trial, html: string) => blocksOf(trial.observe(page(html))).map((block) => block.content?.text);

test('from its second sight a post is the same object, and is read again only if its markup changes', () => {
  const trial = new Trial(plainRules);
  const see = (html: string) => blocksOf(trial.observe(page(html)));
  see(article(1, 'a') + article(2, 'b'));
  assert.equal(trial.counts.get('block_cache_bytes'), 0);
  const [first, second] = see(article(1, 'a') + article(2, 'b'));
  for (const html of [
    `<i>token</i>${article(1, 'a')}${article(2, 'b')}`,
    article(1, 'a') + article(2, 'b', '<a>Edit</a>'),
    article(1, 'a') + article(2, 'b') + article(3, 'c'),
  ]) {
    const again = see(html);
    assert.equal(again[0], first);
    assert.equal(again[1], second);
  }
  assert.equal(trial.counts.get('blocks_parsed'), 6);
  assert.equal(trial.counts.get('blocks_seen'), 11);
});

test('the cache never changes what a page gives, at any size', () => {
  const post = fc.record({
    id: fc.integer({ min: 1, max: 4 }),
    text: fc.constantFrom('a', 'b', 'ab', '<div>a</div>', '<div>a', '<b>'.repeat(300)),
    beside: fc.constantFrom('', '<b class="by">ada</b>', '<b class="by">bo</b>'),
    state: fc.constantFrom('', '', ' class="gone"', ' class="held"'),
    closed: fc.constantFrom(true, true, true, false),
  });
  const html = fc
    .array(post, { maxLength: 3 })
    .map((posts) =>
      posts
        .map(
          ({ id, text, beside, state, closed }) =>
            `<article${state} data-id="${id}">${beside}<div class="text">${text}</div>${closed ? '</article>' : ''}`,
        )
        .join(''),
    );
  // Pages are joined from few pieces, so that one often repeats or extends another.
  const order = fc.array(fc.array(fc.nat(3), { minLength: 1, maxLength: 2 }), { minLength: 10, maxLength: 10 });
  fc.assert(
    fc.property(
      fc.array(html, { minLength: 4, maxLength: 4 }),
      order,
      fc.constantFrom(0, 4000, 1e6),
      (pieces, pages, size) => {
        const trial = new Trial(plainRules, { limits: { ...forumLimits, blockCacheBytes: size } });
        for (const numbers of pages) {
          const exchange = page(numbers.map((number) => pieces[number]).join(''));
          assert.deepEqual(blocksOf(trial.observe(exchange)), blocksOf(new Trial(plainRules).observe(exchange)));
          assert.ok(trial.counts.get('block_cache_bytes')! <= size);
        }
      },
    ),
    { seed: 11, numRuns: 80 },
  );
});

test('nothing kept refers to the bytes of a page, which are reused', () => {
  const trial = new Trial(plainRules);
  const bytes = Buffer.from(article(1, 'aaaa'));
  const exchange = { ...page(''), responseBody: { length: bytes.length, decode: () => bytes } };
  const [before] = blocksOf(trial.observe(exchange));
  bytes.write(article(1, 'bbbb'));
  assert.deepEqual([before!.content!.text, blocksOf(trial.observe(exchange))[0]!.content!.text], ['aaaa', 'bbbb']);
});

test('the top post opens the thread only on the first page, in the usual order', () => {
  const firsts = (ids: number[], request: string) =>
    blocksOf(new Trial(plainRules).observe(page(ids.map((id) => article(id, 'x')).join(''), request))).map(
      (one) => one.first,
    );
  assert.deepEqual(firsts([1, 2], '/t/1'), [true, false]);
  assert.deepEqual(firsts([3, 4], '/t/1?page=2'), [false, false]);
  assert.deepEqual(firsts([4, 3], '/t/1'), [null, null]);
});

test('posts with no wrapper run from one mark to the next', () => {
  const rules = PLAIN_RULES.replace('each: article', 'each: a[name]\n      open: true').replace('data-id', 'name');
  const html =
    '<a name="1"></a><div class="text">a</div><hr><a name="2"></a><p class="by">bo</p><div class="text">b</div>';
  const blocks = blocksOf(new Trial(parseRules(rules, 'open.yaml')).observe(page(html)));
  assert.deepEqual(
    blocks.map(({ post, author, content }) => [post, author, content?.text]),
    [
      ['1', null, 'a'],
      ['2', 'bo', 'b'],
    ],
  );
});

test('a post past a limit is dropped and counted, and its neighbours are kept', () => {
  for (const [reason, html] of [
    ['dom_depth', `${'<b>'.repeat(40_000)}x${'</b>'.repeat(40_000)}`],
    ['dom_elements', `${'<div>'.repeat(100_000)}x${'</div>'.repeat(100_000)}`],
    ['dom_elements', '<br>'.repeat(forumLimits.maxDomElements + 1)],
    ['post_size', 'x'.repeat(forumLimits.maxPostBytes)],
    ['post_unclosed', '<div>'.repeat(100_000)],
  ]) {
    const trial = new Trial(plainRules);
    assert.deepEqual(texts(trial, article(1, 'a') + article(2, html!) + article(3, 'c')), ['a', 'c']);
    assert.equal(trial.counts.get(reason!), 1, reason);
  }
});

test('a page that is cut off in a post gives no part of that post', () => {
  assert.deepEqual(texts(new Trial(plainRules), article(1, 'a') + article(2, 'long text').slice(0, -20)), ['a']);
});

test('an exchange past a limit is dropped and counted', () => {
  const many = Array.from({ length: 2001 }, (_, at) => at + 1);
  for (const [reason, exchange] of [
    ['page_blocks', page(many.map((id) => article(id, 'x')).join(''))],
    ['form_parts', exchangeOf({ request: 'POST /purge', status: 204, form: { 'ids[]': many } })],
    ['dom_depth', reply(`${'[quote]'.repeat(5000)}${'[/quote]'.repeat(5000)}`)],
    [
      'unknown_charset',
      exchangeOf({ request: '/t/1', response: 'x', headers: { 'content-type': 'text/html; charset=x-none' } }),
    ],
  ] as const) {
    const trial = new Trial(plainRules);
    assert.deepEqual(trial.observe(exchange), []);
    assert.equal(trial.counts.get(reason), 1, reason);
  }
});

test('broken markup never throws', () => {
  const pieces = [
    '<article data-id="1">',
    '</article>',
    '<div class="text">',
    '</div>',
    '<',
    '>',
    '"',
    '=',
    '<!--',
    '<script>',
    '<blockquote>',
    '<cite><a href=',
    '&#',
    '\0',
    'é',
  ];
  const trial = new Trial(plainRules);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }), (parts) => {
      for (const block of blocksOf(trial.observe(page(parts.join(''))))) assert.equal(block.post, '1');
    }),
    { seed: 3, numRuns: 1500 },
  );
});
