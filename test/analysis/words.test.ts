import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askTopicPage, askWords } from '#src/analysis/ask.js';
import { DAY, HOUR, iso, MINUTE } from '#src/core/time.js';
import { telltaleWords } from '#src/analysis/words/split.js';
import { analysed, HOST, MONDAY, removal, view, write } from '../support/analysis.js';
import { scratch } from '../support/cli.js';

const DAYS = { from: iso(MONDAY), to: iso(MONDAY + 3 * DAY) };

test('words are found in spaced and unspaced scripts', () => {
  assert.deepEqual(
    [...telltaleWords('The Ｆork’s CRACK, see https://a.example/x?y and v2.1 größer')],
    ['fork', 'crack', 'v2', 'grosser'],
  );
  const chinese = telltaleWords('我们的自行车质量有问题，GPS也坏了');
  for (const word of ['质量', '问题', 'gps']) assert.ok(chinese.has(word), word);
  assert.ok(!chinese.has('我们'));
});

test("rising words are those of several people that the week's posts lack", async () => {
  const forum = await analysed(scratch());
  const now = MONDAY + 2 * DAY + 30 * MINUTE;
  let post = 0;
  const say = (count: number, from: number, gap: number, text: string, author?: string) =>
    Array.from({ length: count }, (_, at) => write('RTB', from + at * gap, '1', String(++post), text, { author }));
  await forum.apply([
    write('PNTB', MONDAY, '1', '0', 'Start', { title: 'Bikes' }),
    ...say(280, MONDAY + 1, 10 * MINUTE, 'My chain is noisy 链条'),
    ...say(8, now - 10 * MINUTE, 1000, 'My chain, and the recall'),
    ...say(6, now - 9 * MINUTE, 1000, '链条的质量'),
    ...say(9, now - 8 * MINUTE, 1000, 'casino', 'spammer'),
  ]);
  const rising = async (at?: number) =>
    (await askWords(forum.shards, { at: at ? iso(at) : undefined })).map(({ word, posts }) => [word, posts]);
  assert.deepEqual(await rising(), [
    ['recall', 8],
    ['质量', 6],
  ]);
  assert.equal((await askWords(forum.shards, { host: HOST }))[0].threads[0].title, 'Bikes');
  assert.deepEqual(await rising(now - 11 * MINUTE), []);
  await forum.apply([281, 282, 283, 284, 285, 286].map((id) => removal(now, '1', String(id))));
  assert.deepEqual(await rising(), [['质量', 6]]);
  await forum.close();
});

test('threads on one matter are grouped across hosts and parts, with a timeline', async () => {
  const [one, two] = [await analysed(scratch()), await analysed(scratch())];
  const start = (hour: number, id: string, title: string, text: string, site = HOST) => [
    write('PNTB', MONDAY + hour * HOUR, id, id, text, { title, site }),
    view(MONDAY + hour * HOUR + 1, id, 1, { site }),
  ];
  await one.apply([
    ...start(0, '1', 'Halcyon fork recall', 'The steerer may crack, says the maker.'),
    ...start(1, '2', 'Which saddle for long rides?', 'Mine hurts after an hour.'),
    ...start(1, '3', 'Painting a fork', 'What primer holds on steel?'),
    ...start(2, '4', '电池起火事故', '昨天充电的时候电池起火了'),
  ]);
  await two.apply([
    ...start(2, '1', 'Is my Halcyon in the recall?', 'I cannot find the serial on the fork.', 'other.example'),
    ...start(3, '2', '关于电池起火的说明', '厂家回应了事故', 'other.example'),
    ...[2, 3, 4].map((who) => view(MONDAY + 3 * HOUR, '1', who, { site: 'other.example' })),
  ]);
  const shards = { members: [...one.shards.members, ...two.shards.members], missing: [] };
  const topics = (await askTopicPage(shards, DAYS)).topics;
  assert.deepEqual(
    topics.map(({ threads }) => threads.map(({ host, thread }) => `${host}/${thread}`)),
    [
      [`${HOST}/1`, 'other.example/1'],
      [`${HOST}/4`, 'other.example/2'],
    ],
  );
  assert.deepEqual([topics[0].id, topics[0].words.slice(0, 2).sort()], [`${HOST}/1`, ['halcyon', 'recall']]);
  assert.deepEqual(topics[0].timeline.series.views.slice(0, 4), [1, 0, 1, 3]);
  assert.deepEqual(await askTopicPage(shards, { ...DAYS, host: HOST }), { total: 0, topics: [] });
  assert.deepEqual(await askTopicPage(shards, { ...DAYS, offset: 1 }), { total: 2, topics: [topics[1]] });
  assert.deepEqual((await askTopicPage(shards, { ...DAYS, host: HOST, thread: '4' })).topics, [topics[1]]);
  await Promise.all([one.close(), two.close()]);
});
