import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Observation } from '#src/forum/observation.js';
import { parseRules } from '#src/rules/resolve.js';
import { suggestRules } from '#src/ruletools/learn/suggest.js';
import { parseTraffic, TrafficRecorder } from '#src/ruletools/learn/traffic.js';
import { Trial } from '#src/ruletools/trial.js';
import { PrivateThreadFilter } from '#src/sensor/private-threads.js';
import { JoinedVisit, ThreadedVisit } from './learn-forums.js';
import { sentence, Traffic, unknownThread } from './traffic.js';

function learn({ exchanges }: Traffic) {
  const recorder = new TrafficRecorder('forum.example');
  for (const exchange of exchanges) recorder.read(true, exchange);
  return suggestRules(parseTraffic(recorder.exchanges), 'forum.example');
}

/** What a sensor would pass on to the archive. */
function observe(text: string, { exchanges }: Traffic) {
  const trial = new Trial(parseRules(text, 'learnt.yaml'));
  const filter = new PrivateThreadFilter({ isStored: () => false, gaveUp() {} });
  const kept: Observation[] = [];
  for (const exchange of exchanges) for (const seen of trial.observe(exchange)) filter.pass(seen, kept);
  const actions = kept.filter((seen) => seen.kind === 'write' || seen.kind === 'delete' || seen.kind === 'restore');
  const views = kept.filter((seen) => seen.kind === 'view');
  const done = actions.map((seen) => `${seen.kind === 'write' ? seen.behavior : seen.kind} ${seen.post}`);
  return {
    kept,
    actions,
    views,
    done,
    blocks: new Map(views.flatMap(({ blocks }) => blocks).map((block) => [block.post, block])),
  };
}

test('a threaded forum with one form: every action, page and parent of another visit is found', () => {
  const { text, gaps, warnings } = learn(new ThreadedVisit(140).tour());
  const exam = new ThreadedVisit(4800).tour();
  const { done, actions, views, blocks } = observe(text, exam);
  assert.deepEqual(done, exam.done);
  assert.equal(views.length, exam.exchanges.filter(({ request }) => request.method === 'GET').length);
  for (const { id, thread, parent, author, text: words } of exam.posts) {
    const block = blocks.get(String(id));
    assert.deepEqual(
      [block?.author, block?.content?.text, block?.parent],
      [author, words, parent ? String(parent) : null],
    );
    for (const action of actions)
      if (action.post === String(id)) assert.equal(action.thread ?? String(thread), String(thread));
  }
  assert.doesNotMatch(text, /9e9e9e|: back|mira|form: parent/);
  assert.doesNotMatch(gaps.join('\n'), /^a (new thread|reply|deleted post)|^an edit/m);
  assert.doesNotMatch(warnings.join(), /disagree/);
});

test('an answer that a failure gets too is unproven, and a login wall is no acceptance', () => {
  const lesson = new ThreadedVisit(140).tour();
  const [, , reply] = lesson.posts;
  const edit = (text: string, location: string) => ({
    request: 'POST /',
    member: 'yuki',
    form: { page: 'post', back: 'tree', id: reply!.id, change: 1, text },
    headers: { location },
  });
  const proven = observe(learn(lesson).text, lesson).actions.find(
    (seen) => seen.kind === 'write' && seen.behavior === 'ETB',
  );
  assert.ok(proven && !proven.unproven);
  lesson.add(edit(sentence(77), `/?page=note&id=${reply!.id}`));
  lesson.view(reply!, 'yuki');
  const { text } = learn(lesson);
  const exam = new Traffic();
  exam.add(edit(sentence(78), `/?page=note&id=${reply!.id}`));
  exam.add(edit(sentence(79), `/login?page=note&id=${reply!.id}`));
  assert.deepEqual(
    observe(text, exam).actions.map(({ unproven }) => unproven),
    [true],
  );
});

test('records are joined by id, hiding is deletion, and a thread marked private is not kept', () => {
  const { text, warnings } = learn(new JoinedVisit(140, true).tour());
  const exam = new JoinedVisit(4800, true).tour();
  const { done, blocks, kept } = observe(text, exam);
  assert.deepEqual(done, exam.done.slice(0, -2));
  assert.deepEqual(
    [...blocks.values()].map(({ post, author }) => `${post} ${author}`),
    exam.posts.slice(0, -2).map(({ id, author }) => `${id} ${author}`),
  );
  for (const secret of exam.posts.slice(-2)) assert.ok(!JSON.stringify(kept).includes(secret.text));
  assert.deepEqual(warnings, []);
});

test('where nothing marks a private thread, only threads that a guest was shown are kept', () => {
  const { text, warnings } = learn(new JoinedVisit(140, false).tour());
  assert.match(warnings.join(), /only once a guest has been shown it/);
  const exam = new JoinedVisit(4800, false).tour();
  const threads = new Set(observe(text, exam).kept.map((seen) => ('thread' in seen ? seen.thread : null)));
  assert.deepEqual([...threads], [String(exam.posts[0]!.thread)]);
});

test('rules that miss what their own capture holds say so, and do not ask for it again', () => {
  const lesson = new ThreadedVisit(140).tour();
  const post = lesson.posts[2]!;
  post.text = sentence(88);
  lesson.add({ request: 'POST /amend', member: 'mira', form: { text: post.text }, headers: { location: '/' } });
  lesson.view(post, 'mira');
  const { text, warnings, gaps } = learn(lesson);
  assert.match(warnings.join(), /disagree with their own capture: edit not recognised 1 time: POST amend/);
  assert.match(text, /THESE RULES NEED MENDING/);
  assert.doesNotMatch(gaps.join(), /an edit/);
});

test("a capture with no writes gives rules for guests' pages", () => {
  const pages = (...threads: number[]) => {
    const traffic = new Traffic();
    for (const thread of threads)
      traffic.add({ request: `/topic/${thread}`, response: unknownThread([thread * 100 + 7, thread * 100 + 19]) });
    traffic.add({ request: '/topic/99', member: 'mira', response: unknownThread([9907, 9919]) });
    return traffic;
  };
  const { text, summary } = learn(pages(12, 13));
  assert.match(summary, /4 posts on 2 pages/);
  assert.deepEqual([...observe(text, pages(40)).blocks.keys()], ['4007', '4019']);
});
