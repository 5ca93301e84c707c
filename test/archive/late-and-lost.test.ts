import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import fc from 'fast-check';
import type { Observation } from '#src/forum/observation.js';
import { block, faultsOf, md5, newArchive, Script, SOURCE } from '../support/observations.js';

const step = fc.record({
  act: fc.constantFrom('start', 'reply', 'reply', 'edit', 'edit', 'delete', 'view', 'view', 'view', 'cached'),
  pick: fc.nat(50),
  namesPost: fc.boolean(),
  lost: fc.nat(9),
  delay: fc.nat(9),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;
type TruePost = { id: string; thread: string; texts: string[]; deleted: boolean };

/** Plays the steps on a plain model of a forum, whose pages draw a form's ":)" as an emoji. It ends with a view of each thread. */
function play(steps: Step[]) {
  const s = new Script();
  const posts: TruePost[] = [];
  const seen: { observation: Observation; step?: Step }[] = [];
  const newText = () => `${md5(String(seen.length))} :)`;
  const page = (thread: string) => {
    const members = posts.filter((post) => post.thread === thread);
    return s.view(
      thread,
      members.map(({ id, texts, deleted }, at) =>
        block(id, texts.at(-1)!.replace(':)', '🙂'), { first: at === 0, deleted }),
      ),
    );
  };
  for (const step of steps) {
    const target = posts[step.pick % posts.length];
    const pages = seen.map(({ observation }) => observation).filter((observation) => observation.kind === 'view');
    let observation: Observation;
    if (!target || step.act === 'start' || step.act === 'reply') {
      const opens = !target || step.act === 'start';
      const post = {
        id: String(100 + posts.length),
        thread: opens ? `t${posts.length}` : target.thread,
        texts: [newText()],
        deleted: false,
      };
      posts.push(post);
      // A post without an id is shown to its author at once, so that nothing else can name it first.
      observation = s[opens ? 'start' : 'reply'](post.thread, step.namesPost ? post.id : null, post.texts[0]);
      if (!step.namesPost) {
        seen.push({ observation, step });
        seen.push({ observation: page(post.thread) });
        continue;
      }
    } else if (step.act === 'edit') {
      target.texts.push(newText());
      observation = s.edit(step.namesPost ? null : target.thread, target.id, target.texts.at(-1)!);
    } else if (step.act === 'delete') {
      target.deleted = true;
      observation = s.delete(target.thread, target.id);
    } else if (step.act === 'cached' && pages.length > 0) observation = s.cached(pages[step.pick % pages.length]);
    else observation = page(target.thread);
    seen.push({ observation, step });
  }
  for (const thread of new Set(posts.map((post) => post.thread))) seen.push({ observation: page(thread) });
  return { posts, seen, [fc.toStringMethod]: () => JSON.stringify(steps) };
}

const mark = (text: string) => text.slice(0, 32);
const scenes = fc.array(step, { minLength: 1, maxLength: 25, size: 'max' }).map(play);
const options = { seed: 7, numRuns: Number(process.env.RUNS ?? 40) };

// One archive serves all runs, each as a site of its own.
const archive = await newArchive();
let runs = 0;
after(async () => {
  assert.deepEqual(await faultsOf(archive), []);
  await archive.close();
});

/** The observations in the order given, for a failure's message. */
const story = (observations: Observation[]) =>
  observations
    .map((seen) => {
      const says = seen.kind === 'view' ? seen.blocks : seen.kind === 'write' ? [seen] : [{ ...seen, content: null }];
      const what = says.map(({ post, content }) => `${post}:${content?.text.slice(0, 3)}`);
      return `${seen.id}, made at ${(seen.rendered! / 1000) % 100}: ${'behavior' in seen ? seen.behavior : seen.kind} ${what.join(' ')}`;
    })
    .join('\n');

async function check(posts: TruePost[], observations: Observation[], complete: boolean) {
  const site = `site${++runs}.example`;
  const own = observations.map((observation) => ({ ...observation, site }));
  const first = archive.reads.lastPostNumber() + 1;
  const rows = () =>
    Array.from({ length: archive.reads.lastPostNumber() + 1 - first }, (_, at) => archive.reads.post(first + at) ?? [])
      .flat()
      .map((post) => archive.reads.row(post));
  const got = { events: archive.apply(own, SOURCE), posts: rows() };
  if (runs % 10 === 0) await archive.commit();
  assert.deepEqual([archive.apply(structuredClone(own), SOURCE), rows()], [[], got.posts]);
  assert.deepEqual(
    got.posts.map(({ post }) => post).sort(),
    posts.map(({ id }) => id),
  );
  assert.equal(got.events.length, observations.length);
  for (const { id, thread, texts, deleted } of posts) {
    const stored = got.posts.find(({ post }) => post === id)!;
    const marks = stored.versions.map(({ text }) => mark(text));
    assert.deepEqual(
      marks,
      texts.map(mark).filter((text) => complete || marks.includes(text)),
      `post ${id} has ${marks.join()} after\n${story(observations)}`,
    );
    assert.deepEqual(
      [stored.thread, stored.deleted, stored.versions.at(-1)!.text],
      [thread, deleted, texts.at(-1)!.replace(':)', '🙂')],
    );
  }
}

test('in order, the archive is the forum', () =>
  fc.assert(
    fc.asyncProperty(scenes, ({ posts, seen }) =>
      check(
        posts,
        seen.map(({ observation }) => observation),
        true,
      ),
    ),
    options,
  ));

test('with exchanges lost, versions may be missing, but none is false or doubled', () =>
  fc.assert(
    fc.asyncProperty(scenes, ({ posts, seen }) =>
      check(
        posts,
        seen.filter(({ step }) => !step || step.lost < 7).map(({ observation }) => observation),
        false,
      ),
    ),
    options,
  ));

test('with exchanges late, versions may be missing, but none is false or doubled', () =>
  fc.assert(
    fc.asyncProperty(scenes, ({ posts, seen }) => {
      const due = ({ observation, step }: (typeof seen)[number]) =>
        observation.time + (step && step.delay > 6 ? step.pick * 170 : 0);
      return check(
        posts,
        seen.toSorted((a, b) => due(a) - due(b)).map(({ observation }) => observation),
        false,
      );
    }),
    options,
  ));
