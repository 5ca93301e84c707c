import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askAlerts, askWatches, askWatchPreview } from '#src/analysis/ask.js';
import { analysisSchema } from '#src/analysis/settings-schema.js';
import { unknownWatchSites } from '#src/analysis/settings.js';
import { Keywords, passagesOf } from '#src/analysis/words/watch.js';
import { DAY, HOUR, iso } from '#src/core/time.js';
import { analysed, block, contentOf, HOST, MONDAY, view, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const DAYS = { from: iso(MONDAY), to: iso(MONDAY + 3 * DAY) };
const watching = (keywords: string[], sites: string[] = []) =>
  analysisSchema.parse({ watches: [{ name: 'w', keywords, sites }] });

test('a keyword matches whole words, a prefix, a phrase or Chinese, whatever the accents', async () => {
  const forum = await analysed(scratch());
  const wanted = new Keywords(['Cat', 'refund*', 'class action', '召回', 'c++', '(.', 'cafe']);
  for (const [text, keyword] of [
    ['a CAT!', 'Cat'],
    ['我的cat很好', 'Cat'],
    ['concatenate cats, écat', undefined],
    ['c\u200bat', 'Cat'],
    ['Refunded', 'refund*'],
    ['nonrefundable', undefined],
    ['class\n  action', 'class action'],
    ['厂家召回了', '召回'],
    ['in C++20', 'c++'],
    ['im Ｃａｆé', 'cafe'],
  ])
    assert.equal(wanted.find(passagesOf(forum.archive.reads, HOST, contentOf(text!), null))?.keyword, keyword, text);
  await forum.close();
});

test('a watch matches links, domains, media, attachments and titles, and nothing that is only quoted', async () => {
  const forum = await analysed(scratch(), { settings: watching(['pills.example', 'lawsuit', 'bücher.example']) });
  const link = (href: string) => [{ href, text: 'this' }];
  const quoting = (post: string, text: string, more = {}) => ({
    content: { quotes: [{ post, author: null, text }], ...more },
  });
  const long = `${'Some words before. '.repeat(30)}Then the Lawsuit came. ${'And more after. '.repeat(30)}`;
  const replies = [
    ['See this', { content: { links: link('https://shop.pills.example/a') } }],
    ['See this', { content: { links: link('https://go.example/?to=https%3A%2F%2Fpills%2Eexample') } }],
    ['See this', { content: { links: link('https://xn--bcher-kva.example/') } }],
    ['Look', { content: { media: [{ href: 'https://pills.example/a.png' }] } }],
    ['Read', { content: { attachments: [{ name: 'lawsuit.pdf', href: null }] } }],
    ['See this\nIs it spam?', quoting('2', 'See this', { links: link('https://shop.pills.example/a') })],
    ['See this\nAgreed', quoting('5', 'See this', { links: link('https://pills.example/slipped-in') })],
    ['A lawsuit\nWhich one?', quoting('99', 'A lawsuit')],
    ['See this', { content: { links: link('https://nopills.example/') } }],
    [long, {}],
  ] as const;
  await forum.apply([
    write('PNTB', MONDAY, '1', '1', 'Look', { title: 'A lawsuit' }),
    ...replies.map(([text, more], at) =>
      write('RTB', MONDAY + at + 1, '1', String(at + 2), text, { title: 'Re: A lawsuit', ...more }),
    ),
  ]);
  const alerts = (await askAlerts(forum.shards, { kind: 'watch' })).reverse();
  assert.deepEqual(
    alerts.map(({ post, field }) => `${post} ${field}`),
    ['1 title', '2 link', '3 link', '4 link', '5 media', '6 attachment', '8 link', '11 text'],
  );
  assert.deepEqual([alerts[0].excerpt, alerts[1].excerpt], ['A lawsuit', 'https://shop.pills.example/a']);
  assert.match(alerts[7].excerpt!, /^….{40,70}Lawsuit came.*…$/);

  const preview = await askWatchPreview(forum.shards, { keywords: ['pills.example', 'lawsuit', 'bücher.example'] });
  const matches = alerts.map(({ id: _id, kind: _kind, watch: _watch, summary: _summary, ...match }) => match);
  assert.deepEqual(preview, { matches: 8, searched: 11, complete: true, latest: matches.reverse() });
  await forum.analysis.configure({ limits: { maxPreviewPosts: 3 } });
  const partial = await askWatchPreview(forum.shards, { keywords: ['lawsuit'] });
  assert.deepEqual([partial.matches, partial.searched, partial.complete], [1, 3, false]);
  await forum.close();
});

test('a watch alerts once for each post, on its own sites, and its count follows erasure', async () => {
  const watches = [
    { name: 'legal', keywords: ['lawsuit'], sites: ['FORUM.example', 'bikes'] },
    { name: 'quiet', keywords: ['never'], sites: [] },
  ];
  const forum = await analysed(scratch(), { settings: analysisSchema.parse({ watches }) });
  await forum.apply([
    write('PNTB', MONDAY, '1', '1', 'Look', { title: 'A lawsuit' }),
    write('RTB', MONDAY + 1000, '1', '2', 'Fine'),
    write('RTB', MONDAY + 2000, '1', '3', 'Fine too'),
    write('ETB', MONDAY + HOUR, '1', '2', 'Which lawsuit?'),
    write('ETB', MONDAY + 2 * HOUR, '1', '2', 'Which lawsuit, then?'),
    view(MONDAY + 2.5 * HOUR, '1', 1, { audience: 'member', blocks: [block('3', 'Fine too')] }),
    view(MONDAY + 3 * HOUR, '1', 1, {
      audience: 'member',
      blocks: [block('3', 'Join the lawsuit'), block('4', 'An old lawsuit')],
    }),
    write('PNTB', MONDAY, '1', '1', 'lawsuit', { site: 'other.example' }),
    write('PNTB', MONDAY + 4 * HOUR, '1', '1', 'lawsuit', { site: 'Bikes' }),
  ]);
  const [legal, quiet] = await askWatches(forum.shards, DAYS);
  assert.deepEqual([legal.matches, legal.series.slice(0, 5), quiet.matches], [4, [1, 1, 0, 1, 1], 0]);
  assert.deepEqual(
    legal.latest.map(({ host, post, state }) => `${host} ${post} ${state}`),
    ['Bikes 1 visible', `${HOST} 3 visible`, `${HOST} 2 edited`, `${HOST} 1 visible`],
  );
  assert.deepEqual(
    await askAlerts(forum.shards, { watch: 'legal', before: legal.latest[0].id }),
    legal.latest.slice(1),
  );
  assert.equal(
    (await askWatchPreview(forum.shards, { host: HOST, keywords: ['lawsuit'], from: iso(MONDAY + HOUR) })).latest.some(
      ({ post }) => post === '3',
    ),
    true,
  );
  assert.doesNotMatch(JSON.stringify(forum.logged), /A lawsuit|Which/);
  await forum.archive.erase([{ host: HOST, authors: ['author2'] }]);
  const [left] = await askWatches(forum.shards, DAYS);
  assert.deepEqual([left.matches, left.series.slice(0, 5), left.latest.length], [3, [1, 0, 0, 1, 1], 3]);
  await forum.close();
});

test("an entry of a watch's sites that names no site is refused by name", () => {
  const sites = [
    { name: 'Bikes', hosts: ['velo.example'], pathPrefix: '/' },
    { name: null, hosts: ['*.forums.example'], pathPrefix: '/' },
  ];
  assert.deepEqual(unknownWatchSites(watching(['a'], ['bikes', 'VIP.forums.example', '*.example']), sites), []);
  assert.deepEqual(unknownWatchSites(watching(['a'], ['velo.example']), sites), [
    'watch "w": "velo.example" names no site; the sites are Bikes, *.forums.example',
  ]);
});
