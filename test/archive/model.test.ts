import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import fc from 'fast-check';
import type { Audience, Observation, View } from '#src/forum/observation.js';
import { block, content, faultsOf, md5, newArchive, Script } from '../support/observations.js';

const step = fc.record({
  act: fc.constantFrom(
    ...(['start', 'reply', 'reply', 'edit', 'edit', 'swapLink', 'rename', 'delete', 'restore'] as const),
    ...(['member', 'member', 'guest', 'guest', 'cached', 'cached', 'cached'] as const),
    ...(['forgeEdit', 'forgeReply', 'forgeDeletion', 'heldEdit', 'stepBack', 'stepAhead', 'wildStamp'] as const),
  ),
  pick: fc.nat(50),
  flag: fc.boolean(),
  kind: fc.constantFrom('plain', 'plain', 'hidden', 'timed'),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;
type TrueVersion = { words: string; link: string };
type TruePost = { id: string; thread: string; kind: Step['kind']; versions: TrueVersion[]; deleted: boolean };

const ZONES = ['10:00', '11:00', '04:30'];
const withLink = (text: string, href: string) => content(text, { links: [{ href, text: 'map' }] });
const formOf = ({ kind }: TruePost, { words, link }: TrueVersion) =>
  withLink(`${words} map ${{ plain: ':)', hidden: 'the code is tulip', timed: 'at 10:00' }[kind]}`, link);

/** What one reader is shown of a version. The forum draws smileys, hides a passage from guests, and shifts times. */
function pageOf({ kind }: TruePost, { words, link }: TrueVersion, audience: Audience, zone: number) {
  const passage = audience === 'guest' ? 'Sign in to read this' : 'the code is tulip';
  return withLink(`${words} map ${{ plain: '🙂', hidden: passage, timed: `at ${ZONES[zone % 3]}` }[kind]}`, link);
}

/** Plays the steps on a plain model of a forum. It ends with a member's view of each thread. */
function play(steps: Step[]) {
  const s = new Script();
  const posts: TruePost[] = [];
  const titles = new Map<string, string[]>();
  const seen: Observation[] = [];
  /** The cache has every state that a thread was ever in, whether or not the sensor saw it served. */
  const cache: Pick<View, 'thread' | 'blocks' | 'title'>[] = [];
  let count = 0;
  const fresh = () => md5(String(count++)).replace(/\d/g, (digit) => 'ghijklmnop'[Number(digit)]);
  const render = (thread: string, audience: Audience, zone = 0) => ({
    thread,
    title: titles.get(thread)!.at(-1)!,
    blocks: posts
      .filter((post) => post.thread === thread && !post.deleted)
      .map((post) =>
        block(post.id, pageOf(post, post.versions.at(-1)!, audience, zone), { first: `t${post.id}` === thread }),
      ),
  });
  const show = (page: (typeof cache)[number], audience: Audience) => s.view(page.thread, [], { ...page, audience });
  const view = (thread: string, audience: Audience, zone = 0) =>
    seen.push(show(render(thread, audience, zone), audience));

  for (const { act, pick, flag, kind } of steps) {
    const live = posts.filter(({ deleted }) => !deleted);
    const target = live[pick % live.length];
    const forged = withLink(`FORGED ${fresh()}`, 'https://forged.example/');
    if (!target || act === 'start' || act === 'reply') {
      const id = String(100 + posts.length);
      const opens = !target || act === 'start';
      const post = {
        id,
        thread: opens ? `t${id}` : target.thread,
        kind,
        deleted: false,
        versions: [{ words: fresh(), link: `/${id}` }],
      };
      posts.push(post);
      if (opens) titles.set(post.thread, [fresh()]);
      const more = opens ? { title: titles.get(post.thread)![0] } : {};
      seen.push(s[opens ? 'start' : 'reply'](post.thread, flag ? id : null, formOf(post, post.versions[0]), more));
      // The author is led to the new post, if the answer does not name it.
      if (!flag || pick % 2) view(post.thread, 'member');
    } else if (act === 'edit' || act === 'swapLink') {
      const last = target.versions.at(-1)!;
      target.versions.push(act === 'edit' ? { ...last, words: fresh() } : { ...last, link: `/${fresh()}` });
      seen.push(s.edit(null, target.id, formOf(target, target.versions.at(-1)!)));
      if (flag) view(target.thread, 'member');
    } else if (act === 'rename') {
      titles.get(target.thread)!.push(fresh());
      seen.push(s.rename(target.thread, titles.get(target.thread)!.at(-1)!));
    } else if (act === 'delete' || act === 'restore') {
      const replies = posts.filter(({ id, thread, deleted }) => `t${id}` !== thread && deleted === (act === 'restore'));
      const post = replies[pick % replies.length];
      if (post) seen.push(s.delete(post.thread, post.id, { kind: act }));
      if (post) post.deleted = act === 'delete';
    } else if (act === 'member' || act === 'guest') view(target.thread, act, pick);
    else if (act === 'cached') seen.push(show(cache[pick % cache.length], 'guest'));
    else if (act === 'forgeEdit')
      seen.push(s.edit(target.thread, target.id, forged, { unproven: true, title: 'FORGED' }));
    else if (act === 'forgeReply')
      seen.push(s.reply(target.thread, flag ? target.id : null, forged, { unproven: true }));
    else if (act === 'forgeDeletion') seen.push(s.delete(target.thread, flag ? target.id : null, { unproven: true }));
    else if (act === 'heldEdit') {
      view(target.thread, 'member');
      seen.push(s.edit(target.thread, target.id, forged));
      view(target.thread, 'member');
    } else if (act === 'wildStamp') {
      const page = show(render(target.thread, 'member'), 'member');
      const shift = 70 * 365 * 86_400_000;
      seen.push(
        flag
          ? { ...page, rendered: page.rendered! + shift }
          : { ...page, time: page.time + shift, requested: page.requested + shift },
      );
    } else s.wait(act === 'stepBack' ? -540_000 : 3_600_000);
    for (const thread of titles.keys()) cache.push(render(thread, 'guest'));
  }
  for (const thread of titles.keys()) view(thread, 'member');
  return { posts, titles, seen, [fc.toStringMethod]: () => JSON.stringify(steps) };
}

// One archive serves all runs, each as a site of its own.
const archive = await newArchive();
after(async () => {
  assert.deepEqual(await faultsOf(archive), []);
  await archive.close();
});

test('with a guest cache, texts that differ by reader, forged requests and clock steps, the archive is the forum', () => {
  let runs = 0;
  const scenes = fc.array(step, { minLength: 1, maxLength: 30, size: 'max' }).map(play);
  const property = fc.property(scenes, ({ posts, titles, seen }) => {
    const site = `site${++runs}.example`;
    const own = seen.map((observation) => ({ ...observation, site }));
    const first = archive.reads.lastPostNumber() + 1;
    const rows = () =>
      Array.from(
        { length: archive.reads.lastPostNumber() + 1 - first },
        (_, at) => archive.reads.post(first + at) ?? [],
      )
        .flat()
        .map((post) => archive.reads.row(post));
    archive.apply(own, { id: site, inOrder: true });
    const stored = rows();
    assert.doesNotMatch(JSON.stringify(stored), /FORGED|forged/);
    assert.deepEqual(
      stored.map(({ post, thread, deleted, versions, titles }) => ({
        post,
        thread,
        deleted,
        versions: versions.map(({ text, links }) => ({ words: text.split(' ')[0], link: links[0].href })),
        titles: titles.map(({ title }) => title),
      })),
      posts.map(({ id, thread, deleted, versions }) => ({
        post: id,
        thread,
        deleted,
        versions,
        titles: `t${id}` === thread ? titles.get(thread) : [],
      })),
    );
    assert.deepEqual([archive.apply(structuredClone(own), { id: site, inOrder: true }), rows()], [[], stored]);
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 13), numRuns: Number(process.env.RUNS ?? 120) });
});
