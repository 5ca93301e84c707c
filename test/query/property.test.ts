import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import type { Observation } from '#src/forum/observation.js';
import { explainQuery } from '#src/query/ask.js';
import { Random } from '../../captures/generator/random.js';
import { openIndexed, rowsOf, Script, type Said } from '../support/query.js';
import { bind } from '#src/query/language/bind.js';

const SEED = Number(process.env['SEED'] ?? 1);
const HOSTS = ['a.example', 'b.example', 'c.example'];
const WORDS = [
  ...'spare Wheel wheels are x 57 ΟΔΟΣ İstanbul café 备用轮胎 轮 胎压abc 😀'.split(' '),
  'long'.repeat(12),
];
const AUTHORS = ['mira', 'Mira', 'tobias', 'yu ki', '林', '57', '???'];
const HREFS = ['https://example.org/a', 'http://www.example.org/wheel?x=57', '//other.example/备用'];
const TIMES = ['2026-01-05T09:30', '2026-01-05 11:00', '2026-01-05T14:07:00Z', '2026-01-06', '1960', '2200'];

/** Random life on three sites: few ids, so that posts are edited, moved, deleted and restored again and again. */
function history(random: Random, script: Script, steps: number, ids: number): Observation[] {
  const some = <T>(make: () => T, most = 2): T[] => Array.from({ length: Math.max(0, random.int(-most, most)) }, make);
  const maybe = <T>(value: T) => (random.chance(0.7) ? value : null);
  const word = () => random.pick(WORDS) + random.pick([' ', ' ', '', ', ', '\n']);
  const text = () =>
    Array.from({ length: random.int(1, 4) }, word)
      .join('')
      .trim();
  const id = () => String(random.int(1, ids));
  const fields = () =>
    random.pick<Said['fields']>([
      {},
      {},
      { likes: random.pick([-2.5, 0, 3, 57, '3', 'many', null, true]) },
      { tags: some(() => random.pick(WORDS)), href: random.pick(HREFS) },
      {
        poll: { votes: random.int(0, 9), options: some(() => ({ text: text(), likes: random.int(0, 4) })) },
        'odd label': [[1], [2]],
      },
    ]);
  const said = (): Said => ({
    text: text(),
    author: maybe(random.pick(AUTHORS)),
    parent: maybe(id()),
    posted: maybe(new Date(script.time - random.int(0, 9) * 3_600_000).toISOString()),
    quotes: some(() => ({ post: maybe(id()), author: maybe(random.pick(AUTHORS)), text: text() })),
    links: some(() => ({ href: random.pick(HREFS), text: text() })),
    attachments: some(() => ({ name: text(), href: maybe(random.pick(HREFS)) }), 1),
    code: some(() => ({ text: text() }), 1),
    fields: fields(),
  });
  for (let i = 0; i < steps; i++) {
    script.site = random.pick(HOSTS);
    const thread = String(random.int(1, 6));
    const choice = random.next();
    if (choice < 0.55) script.write(random.pick(['PNTB', 'RTB', 'RTB', 'ETB']), thread, maybe(id()), said(), text());
    else if (choice < 0.65) script.remove(thread, maybe(id()), random.pick(['delete', 'restore']));
    else {
      const blocks = some(() => script.block(id(), { ...said(), first: random.chance(0.2) }));
      script.view(thread, blocks, { title: maybe(text()), board: maybe(String(random.int(1, 3))) });
    }
  }
  return script.take();
}

const of = fc.constantFrom;
const quoted = (text: fc.Arbitrary<string>) => text.map((each) => JSON.stringify(each));
const phrase = (fixed: TemplateStringsArray, ...parts: (string | fc.Arbitrary<string>)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? of(part) : part)))
    .map((all) => String.raw(fixed, ...all));
const optional = (text: fc.Arbitrary<string>) => fc.oneof(of(''), text);

const word = of(...WORDS);
const piece = fc.tuple(of(...WORDS, ...AUTHORS, ...HREFS), fc.nat(2), fc.nat(2)).map(([whole, from, to]) => {
  const chars = Array.from(whole);
  return chars.slice(from, chars.length - to).join('') || whole;
});
const edge = of('%', '%', '');
const pattern = quoted(phrase`${edge}${piece}${optional(phrase`${of(' ', '%', '_', '')}${piece}`)}${edge}`);
const search = quoted(fc.oneof(word, phrase`${piece}${of('*', '', ' x')}`, phrase`"${word} ${word}"`));
const value = fc.oneof(
  quoted(of(...WORDS, ...AUTHORS, ...HREFS, ...HOSTS, '3')),
  of(...'0 1 2 3 57 -2.5 true false null'.split(' ')),
);
const operator = of('=', '=', '!=', '<', '<=', '>', '>=');

const POST_PATHS =
  `host thread post parent author title board deleted first edits text versions.text versions.number quotes
  quotes.author quotes.post quotes.text links.href links.text attachments.name code.text fields.likes fields.tags fields.poll
  fields.poll.votes #.href #.text #.author #.likes #.post %.text %s.% versions.#.href fields.# #`.split(/\s+/);
const THREAD_PATHS = ['host', 'thread', 'title', 'board', 'deleted', 'views', 'replies', '%'];

function conditionOn(paths: string[], timePaths: string[]) {
  const path = of(...paths);
  const time = quoted(of(...TIMES));
  const atom = fc.oneof(
    phrase`${path} ${operator} ${value}`,
    phrase`${value} ${operator} ${path}`,
    phrase`${path} ${of('like', 'like', 'not like')} ${pattern}`,
    phrase`${path} matches ${search}`,
    phrase`${of('exists', 'not exists', '')} ${path}`,
    phrase`${path} ${of('in', 'not in')} (${value}, ${value})`,
    phrase`${path} between ${value} and ${value}`,
    of(...timePaths).chain(
      (each) => phrase`${each} ${operator} ${time}${optional(phrase` and ${each} ${operator} ${time}`)}`,
    ),
  );
  return fc.oneof(
    atom,
    atom,
    phrase`${atom} ${of('and', 'or', 'and not')} ${atom}`,
    phrase`(${atom} or ${atom}) and ${atom}`,
  );
}

const under = (name: string, paths: string[]) => paths.map((path) => `${name}.${path}`);
// All of a post would include its number, which differs between archives.
const selected = of(...under('p', POST_PATHS.slice(0, -1)));
const onPost = (name: string, paths = POST_PATHS) =>
  conditionOn(under(name, paths), under(name, ['time', 'posted', 'edited', 'versions.time', '#.time']));
const onThread = conditionOn(under('t', THREAD_PATHS), ['t.time']);
const onVersion = conditionOn(under('v', ['text', 'number', '#.href', 'fields.likes']), ['v.time']);
const onPart = conditionOn(['x.#', 'x', 'p.author'], ['p.time']);
const ending = phrase`${of('', 'desc')} ${of('', 'limit 1', 'limit 7', 'limit 5 offset 3')}`;
const sameHost = (name: string) => of('', `and p.host = ${name}.host`);
const aggregates = 'count(*), count(distinct p.#.author), sum(p.#.likes), avg(p.edits), max(p.title)';
const postTie = of(
  'p.parent = q.post',
  'q.post = p.quotes.post',
  'p.#.post = q.parent',
  'p.posted = q.time',
  'p.fields.likes = q.edits',
  'p.title = q.text',
);
const threadTie = of('p.thread = t.thread', 'p.edits > t.views');

const query = fc
  .oneof(
    { weight: 5, arbitrary: phrase`select p.host, p.post, ${selected} as x from post p where ${onPost('p')}` },
    phrase`select ${of('', 'distinct')} ${selected} as x from post p where ${onPost('p')} order by x ${ending}`,
    phrase`select t.host, t.thread from thread t where ${onThread} order by ${of('t.views', 't.title')} ${ending}`,
    phrase`select p.post, v.number from post p, p.versions v where ${onVersion}`,
    phrase`select p.post, x from post p, p.${of('quotes', 'links', '#.options', '%s')} x where ${onPart}`,
    phrase`select ${selected} as k, ${aggregates} from post p where ${onPost('p')} group by k ${of('', 'having count(*) > 1')} order by 2 ${ending}`,
    phrase`select p.host, p.post, q.host, q.author from post p, post q where ${postTie} ${sameHost('q')} and (${fc.oneof(onPost('p'), onPost('q'))})`,
    phrase`select t.title, count(*) from post p, thread t where ${threadTie} ${sameHost('t')} and (${onThread}) group by 1`,
  )
  .filter(hasLikeTypes);

function hasLikeTypes(text: string) {
  try {
    return Boolean(bind({ text, params: {}, now: 0 }));
  } catch (error) {
    if (/cannot be compared|takes text/.test((error as Error).message)) return false;
    throw error;
  }
}

const sorted = (rows: unknown[], text: string) =>
  text.includes('order by') ? rows : rows.map((row) => JSON.stringify(row)).sort();

test('random queries give the same rows through the indexes, over a cluster and by a plain scan', async (t) => {
  const random = new Random(SEED);
  const script = new Script();
  const limits = { frequentPathUses: 2, maxEarnedIndexes: 12 };
  const whole = await openIndexed({ limits });
  const shards = [await openIndexed({ limits }), await openIndexed({ limits })];
  const cluster = { members: shards.map(({ part }) => part), missing: [] };
  t.after(() => Promise.all([whole, ...shards].map(({ archive }) => archive.close())));
  const live = (steps: number) => {
    const observations = history(random, script, steps, 30);
    whole.apply(observations);
    for (const [i, shard] of shards.entries())
      shard.apply(observations.filter(({ site }) => (site === HOSTS[0]) === (i === 0)));
  };
  const seen = { answered: 0, narrowed: 0 };
  const check = (seed: number) =>
    fc.assert(
      fc.asyncProperty(query, async (text) => {
        // With a part missing, no label is checked, and so no query brings the indexes up to date for that.
        const ask = async (parts: typeof cluster.members, scan = false) =>
          sorted(await rowsOf({ members: parts, missing: ['another'] }, text, { scan }), text);
        const expected = await ask([whole.part], true);
        assert.deepEqual(await ask([whole.part]), expected);
        if (!/\b[pq]\.# /.test(text)) assert.deepEqual(await ask(cluster.members), expected);
        if (expected.length === 0) return;
        const [plan] = await explainQuery({ ...whole.shards, missing: ['another'] }, text);
        const [, candidates, all] = /(\d+) of (\d+)/.exec(plan!)!;
        seen.answered++;
        if (Number(candidates) < Number(all)) seen.narrowed++;
      }),
      { seed, numRuns: 80, endOnFailure: true },
    );

  live(250);
  for (let round = 0; round < 2; round++) {
    await Promise.all([whole, ...shards].map(({ index }) => index.catchUp(Infinity)));
    await check(SEED + 2 * round);
    // The indexes are left behind, and part of the way through a batch.
    live(30);
    for (let step = 0; step < 20; step++) await whole.index.catchUp(0);
    live(10);
    await check(SEED + 2 * round + 1);
    for (const { archive } of [whole, shards[0]!])
      await archive.erase([{ host: HOSTS[0]!, authors: [AUTHORS[round * 2]!] }]);
  }
  // Empty answers and scans would agree without proving anything.
  assert.ok(seen.answered > 80 && seen.narrowed > 60, JSON.stringify(seen));
});

test('an ordered walk of an index gives the first rows of a plain sort', async (t) => {
  const random = new Random(SEED);
  const script = new Script();
  const forum = await openIndexed();
  t.after(() => forum.archive.close());
  forum.apply(history(random, script, 1200, 600));
  await forum.index.catchUp(Infinity);
  forum.apply(history(random, script, 20, 600));
  const condition = of('true', 'not p.deleted', 'p.author != "mira"', 'length(p.text) = 5');
  const keys = phrase`p.${of('time', 'edited', 'posted', 'edits')} ${of('', 'desc')}${of('', ', p.text desc')}`;
  const ordered = phrase`select p.host, p.post from post p where ${condition} order by ${keys} limit ${of('1', '20 offset 5', '300')}`;
  assert.match(
    (await explainQuery(forum.shards, 'select p.post from post p order by p.time limit 1')).join(),
    /in the order of/,
  );
  await fc.assert(
    fc.asyncProperty(ordered, async (text) =>
      assert.deepEqual(await forum.rows(text), await forum.rows(text, { scan: true })),
    ),
    { seed: SEED, numRuns: 30, endOnFailure: true },
  );
});
