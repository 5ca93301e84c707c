// npm run bench -- sampler [--posts N] [--budget N]: each method's bias, and how often its intervals hold the truth.
import { parseArgs } from 'node:util';
import { percent } from '#src/core/numbers.js';
import { seeded } from '#src/coverage/numbers.js';
import type { SearchForm } from '#src/coverage/search.js';
import { sampleStrata } from '#src/coverage/strata.js';
import { sampleWalk } from '#src/coverage/walk.js';
import { biasOf, BOARD, engineOver, makePosts, searchOver, WORDS } from '../test/support/search-forum.js';
import { simulate } from '../test/support/search-simulation.js';

const { values } = parseArgs({
  options: { posts: { type: 'string', default: '100000' }, budget: { type: 'string', default: '1000' } },
});
const METHODS = {
  strata: (search: SearchForm, seed: number) => sampleStrata(search, seeded(seed)),
  walk: (search: SearchForm) => sampleWalk(search),
};
const row = (...cells: (string | number)[]): void =>
  console.log(`| ${cells.map((cell) => cell.toLocaleString('en', { maximumFractionDigits: 0 })).join(' | ')} |`);

function head(...names: string[]): void {
  console.log();
  row(...names);
  row(...names.map(() => '---'));
}

const posts = makePosts({ posts: Number(values.posts), days: 3650, boards: 30 });
head('method', 'order', 'queries', 'fetched', 'sample', 'bias', 'posts estimated');
for (const [name, method, form] of [
  ['strata', METHODS.strata, {}],
  ['walk', METHODS.walk, {}],
  ['walk, keyword required', METHODS.walk, { attributes: [{ ...WORDS, required: true }, BOARD] }],
] as const) {
  for (const order of ['newest', 'unrelated'] as const) {
    const search = searchOver(engineOver(posts, { order }), Number(values.budget), form);
    const { fetched, sample, size } = await method(search, 1);
    const bias = percent(biasOf(sample, posts, 0.01));
    row(name, order, search.sent.length, fetched, sample.length, bias, size?.value ?? 'unknown');
  }
}

head('method', 'forum', 'overall', 'by board', 'by period', 'sizes', 'mean width', 'error');
for (const [name, forum, shape] of [
  ['strata', 'newest first', {}],
  ['strata', 'unrelated order', { order: 'unrelated' }],
] as const) {
  const { overall, boards, periods, sizes, width, error } = await simulate(100, 300, shape, METHODS[name]);
  row(name, forum, overall, boards, periods, sizes, percent(width), percent(error));
}
