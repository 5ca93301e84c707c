import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import fc from 'fast-check';
import type { Observation } from '#src/forum/observation.js';
import { block, faultsOf, newArchive, Script, SOURCE } from '../support/observations.js';

const archive = await newArchive();
after(async () => {
  assert.deepEqual(await faultsOf(archive), []);
  await archive.close();
});

const [OPENING, FIRST, BETTER, SPAM] = [
  'When does the ferry go?',
  'It leaves at nine from the pier',
  'It leaves at ten from the pier',
  'Cheap watches',
];

/** Each write has a page 200 ms before it and one 200 ms after, which all carry the same server date. */
function scene(namesPosts: boolean): Observation[] {
  const s = new Script();
  const id = (post: string) => (namesPosts ? post : null);
  let shown = [];
  const around = (write: Observation, blocks) => {
    const page = (offset: number) =>
      s.view('1', shown, { time: write.time + offset, requested: write.requested + offset, rendered: write.rendered });
    const before = shown.length > 0 ? [page(-200)] : [];
    shown = blocks;
    return [...before, write, page(200)];
  };
  const opener = block('10', `${OPENING} 🙂`, { first: true });
  const better = block('11', `${BETTER} 🙂`);
  return [
    ...around(s.start('1', id('10'), `${OPENING} :)`), [opener]),
    ...around(s.reply('1', id('11'), `${FIRST} :)`), [opener, block('11', `${FIRST} 🙂`)]),
    ...around(s.edit('1', '11', `${BETTER} :)`), [opener, better]),
    ...around(s.reply('1', id('12'), SPAM), [opener, better, block('12', SPAM)]),
    ...around(s.delete('1', '12'), [opener, better]),
  ];
}

test('two sensors whose clocks differ by 1.8 s, one of them maybe late, give the archive of one', () => {
  let runs = 0;
  const sides = fc.array(fc.boolean(), { minLength: 14, maxLength: 14 });
  fc.assert(
    fc.property(fc.boolean(), sides, fc.constantFrom(0, 1e6, -1e6), (namesPosts, ahead, lateness) => {
      const site = `site${++runs}.example`;
      const due = scene(namesPosts).map((seen, at) => {
        const shift = ahead[at] ? 900 : -900;
        const shifted = { ...seen, site, time: seen.time + shift, requested: seen.requested + shift };
        return { shifted, at: shifted.time + (ahead[at] ? lateness : 0) };
      });
      const events = archive.apply(
        due.sort((a, b) => a.at - b.at).map(({ shifted }) => shifted),
        SOURCE,
      );
      const rows = ['10', '11', '12'].map((id) => archive.reads.row(archive.reads.postById(site, id)!));
      assert.deepEqual([events.length, archive.reads.site(site)?.posts], [14, 3]);
      assert.deepEqual(
        rows.map(({ deleted, versions }) => [deleted, ...versions.map(({ text }) => text)]),
        [
          [false, `${OPENING} 🙂`],
          [false, `${FIRST} 🙂`, `${BETTER} 🙂`],
          [true, SPAM],
        ],
      );
    }),
    { seed: 5, numRuns: Number(process.env.RUNS ?? 80) },
  );
});
