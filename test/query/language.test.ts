import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { runQuery } from '#src/query/ask.js';
import { likePattern } from '#src/query/text/like.js';
import { openIndexed, smallForum } from '../support/query.js';

const forum = await openIndexed();
forum.apply(smallForum().take());
await forum.index.catchUp(Infinity);
after(() => forum.archive.close());

const CONDITIONS: [string, number[]][] = [
  ['p.text like "%spare wheel%" and p.author != "mira"', [58]],
  ['p.text like "%are whe%"', [55, 58]],
  ['p.text like "cheap _pare%"', [58]],
  ['p.text like "spare"', []],
  ['p.text like "%备用轮%"', [100]],
  ['p.text like "%胎%"', [100]],
  ['p.text matches "WHEEL spare"', [55]],
  ['p.text matches "whee*"', [55, 58]],
  [`p.text matches '"floor see"'`, [56]],
  [`p.text matches '"see floor"'`, []],
  ['p.text matches "轮胎"', [100]],
  ['p.text matches "胎轮"', []],
  ['p.#.href like "%example.org%"', [56, 58]],
  ['exists p.%.href', [56, 58, 100]],
  ['p.attach%.name = "boot.jpg"', [100]],
  ['p.# = "tobias"', [56, 57]],
  ['p.versions.text like "%idiot%" and p.text not like "%idiot%"', [57]],
  ['p.deleted', [58]],
  ['p.deleted = true or exists p.code', [58, 101]],
  ['not (p.deleted = false)', [58]],
  ['p.parent = null and p.title is not null', [55, 100]],
  ['p.parent != "1"', [57]],
  ['p.parent not in ("1")', [57]],
  ['p.post = 57', [57]],
  ['p.post = "057"', []],
  ['p.post > "58"', [100, 101]],
  ['p.author > 5', []],
  ['p.author in ("lin", "yuki", null)', [57, 100]],
  ['p.fields.likes >= 0', [56, 57]],
  ['p.fields.likes * 2 - 1 = 7', [56]],
  ['size(p.versions) = 2 and p.edits = 1', [57]],
  ['p.time >= "2026-01-06"', [100, 101]],
  ['p.time between "2026-01-05 10:02+01:00" and "2026-01-05T09:03:00Z"', [56, 57]],
  ['day(p.edited) = "2026-01-05" and seconds(p.time, p.edited) = 60', [57]],
  ['week(p.time) = "2026-01-05" and p.time < ago("1 minute") and p.first', [55, 100]],
  ['domain(p.links.href) = "shop.example.org"', [58]],
];

for (const [condition, posts] of CONDITIONS)
  test(`where ${condition}`, async () => {
    for (const scan of [false, true])
      assert.deepEqual(
        await forum.values(`select p.post from post p where ${condition} order by 1`, { scan }),
        posts.map(String),
      );
  });

const ANSWERS: [string, unknown[][]][] = [
  [
    'select t.thread, t.views, t.replies from thread t where t.views >= 3 order by t.views desc limit 10',
    [['12', 3, 3]],
  ],
  ['select p.post, q.author from post p, post q where p.parent = q.post and p.host = q.host', [['57', 'tobias']]],
  ['select count(*) from post p, post q where p.title = q.title', [[2]]],
  [
    'select p.post, t.title from post p join thread t on p.thread = t.thread where exists p.code',
    [['101', '备用轮胎']],
  ],
  [
    'select p.#.href, p.quotes.author, p.fields.likes from post p where p.post = 56',
    [[['https://www.example.org/manual'], [], 4]],
  ],
  [
    'select v.number, v.quotes.post from post p, p.versions v where p.edits > 0',
    [
      [1, ['56']],
      [2, ['56']],
    ],
  ],
  ['select author, count(*) as n from post group by author having n > 1', [['mira', 2]]],
  [
    'select p.#.author, count(*) from post p group by 1 order by 2 desc, 1 limit 2',
    [
      ['mira', 2],
      ['tobias', 2],
    ],
  ],
  [
    'select count(*), count(p.parent), count(distinct p.author), min(p.post), max(p.post) from post p',
    [[6, 1, 5, '55', '101']],
  ],
  ['select sum(p.fields.likes), avg(p.fields.likes), round(avg(p.edits), 2) from post p', [[4, 2, 0.17]]],
  ['select count(*), sum(p.edits), max(p.time) from post p where false', [[0, null, null]]],
  ['SELECT DISTINCT p.thread FROM post p ORDER BY p.thread DESC; -- both', [['13'], ['12']]],
  ['select post from post order by parent desc, post desc limit 2 offset 1', [['101'], ['100']]],
  ['select p.post from post p limit 0', []],
  [`select 'it''s', "a\\"b", 1 / 0, -2 from thread t limit 1`, [["it's", 'a"b', null, -2]]],
];

for (const [query, rows] of ANSWERS) test(query, async () => assert.deepEqual(await forum.rows(query), rows));

test('columns are named as they were selected', async () => {
  const { columns } = await runQuery(forum.shards, 'select p.post, p.#.href, length(p.text) as size from post p');
  assert.deepEqual(columns, ['p.post', 'p.#.href', 'size']);
});

test('a parameter is a value, never a part of the query', async () => {
  const query = 'select p.post from post p where p.author = $who limit :most';
  assert.deepEqual(await forum.values(query, { params: { who: 'mira', most: '1' } }), ['55']);
  assert.deepEqual(await forum.values(query, { params: { who: '" or true or "', most: 9 } }), []);
});

const FAULTS: [string, RegExp][] = [
  ['select p.post form post p', /^column 15: expected "," or "from", but found form$/],
  ['select p.post\nfrom post p\nwhere', /^line 3, column 6: expected a path or a value, but the query ends$/],
  ['select "😀", p.autor from post p', /^column 15: unknown label "autor"; did you mean "author"\?$/],
  ['select l.hrf from post p, p.links l', /column 10: unknown label "hrf"; did you mean "href"/],
  ['select p.#.hrfe from post p', /column 12: unknown label "hrfe"; did you mean "href"/],
  ['select p.fields.like from post p', /column 17: unknown label "like"; did you mean "likes"/],
  ['select p.constructor from post p', /unknown label "constructor"; there are host, thread/],
  ['select q.post from post p', /column 8: unknown name "q"/],
  ['select p.post from posts p', /column 20: unknown source "posts"; did you mean "post"/],
  ['select lenght(p.text) from post p', /did you mean "length"/],
  ['select p.post from post p where p.text = "open', /column 42: this " is never closed/],
  ['select p.post from post p where p.time > "2026-02-30"', /column 42: expected a time/],
  ['select p.post from post p where p.time > ago("soon")', /a length of time/],
  ['select p.post from post p where p.post = $id', /the parameter "id" was given no value/],
  ['select p.post, count(*) from post p', /p.post must stand in "group by"/],
  ['select p.post from post p where count(p.links) > 1', /size\(PATH\)/],
  ['select p.post from post p left join thread t on true', /column 27: .* found left/],
  ['select p.post from post p limit -1', /a whole number/],
  [
    'select p.post from post p where p.deleted != "true"',
    /column 46: .*p.deleted is true or false.*leave out the quotes/,
  ],
  ['select p.post from post p where p.first in (true, 1)', /cannot be compared/],
  ['select p.post from post p where p.edits != "many"', /p.edits is a number, and "many" is text/],
  ['select p.post from post p where p.links != "x"', /name one of its fields/],
  ['select p.post from post p where p.time != p.edits', /cannot be compared with a time/],
  ['select p.post from post p where p.deleted not like "t%"', /takes text/],
  ['delete from post', /^column 1: expected "select"/],
  [`select ${'('.repeat(5000)}1 from post p`, /nested more than 64 deep/],
  [`select 1${'+1'.repeat(5000)} from post p`, /nested more than 64 deep/],
  [`select p${'.#'.repeat(99)} from post p`, /24 labels at most/],
  [`select "${'x'.repeat(70_000)}" from post p`, /65536 characters at most/],
];

for (const [query, message] of FAULTS)
  test(`refuses ${query.slice(0, 60)}`, () =>
    assert.rejects(runQuery(forum.shards, query), { code: 'BAD_QUERY', message }));

test('like takes all but % and _ literally, and does not backtrack', () => {
  assert.equal(likePattern('100\\% (a.b)%').test('100% (A.B) more'), true);
  assert.equal(likePattern('100\\%').test('1000'), false);
  assert.equal(likePattern('a_b').test('a😀b'), true);
  assert.equal(likePattern('%ΟΔΟΣ%').test('ΟΔΟΣΤΡΩΜΑ'), true);
  assert.equal(likePattern(`${'%a'.repeat(40)}%b`).test('a'.repeat(5000)), false);
});
