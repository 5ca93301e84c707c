import { estimateCoverage } from '#src/coverage/coverage.js';
import { isoDay } from '#src/coverage/form.js';
import { groups, seeded, sum } from '#src/coverage/numbers.js';
import type { Drawn, Hit, SearchForm } from '#src/coverage/search.js';
import { engineOver, FIRST_DAY, makePosts, searchOver, type EngineShape, type ForumShape } from './search-forum.js';

/**
 * What a sensor would hold: nearly all since it was set up, but for an outage, and of earlier times the whole threads
 * that people still read, which are the more recent ones and those of some boards.
 */
export function makeArchive(posts: Hit[], seed: number) {
  const random = seeded(`archive ${seed}`);
  const days = posts.at(-1)!.day! - FIRST_DAY;
  const setUp = 0.5 + 0.4 * random();
  const outage = setUp + (1 - setUp) * random();
  const appeal = new Map([...groups(posts, ({ board }) => board).keys()].map((board) => [board, random()]));
  const age = ({ day }: Hit) => (day! - FIRST_DAY) / days;
  const held = [...groups(posts, ({ thread }) => thread).values()].flatMap((thread) => {
    const read = random() < appeal.get(thread[0]!.board)! * (0.2 + 0.6 * age(thread[0]!));
    return thread.filter((post) => read || (age(post) > setUp && Math.abs(age(post) - outage) > 0.02));
  });
  return new Set(held.map(({ id }) => id));
}

interface Interval {
  low: number;
  high: number | null;
}

/** Samples `runs` forums, each with its own archive, and gives the percentage of intervals that hold the truth. */
export async function simulate(
  runs: number,
  budget: number,
  shape: ForumShape & EngineShape,
  method: (search: SearchForm, seed: number) => Promise<Drawn>,
) {
  const hits = { overall: [] as boolean[], boards: [] as boolean[], periods: [] as boolean[], sizes: [] as boolean[] };
  const holds = ({ low, high }: Interval, truth: number) => low <= truth && truth <= (high ?? Infinity);
  let [width, error] = [0, 0];
  for (let seed = 1; seed <= runs; seed++) {
    const posts = makePosts({ ...shape, seed });
    const held = makeArchive(posts, seed);
    const shareIn = (some: Hit[]) => sum(some, ({ id }) => Number(held.has(id))) / some.length;
    const report = estimateCoverage(await method(searchOver(engineOver(posts, shape), budget), seed), held);
    const { share } = report.overall;
    hits.overall.push(holds(share, shareIn(posts)));
    width += (share.high - share.low) / runs;
    error += (share.value - shareIn(posts)) ** 2 / runs;

    const months = new Map([...new Set(posts.map(({ day }) => day!))].map((day) => [day, isoDay(day)]));
    const digits = report.periods[0]!.period.length;
    const byBoard = groups(posts, ({ board }) => board);
    const byPeriod = groups(posts, ({ day }) => months.get(day!)!.slice(0, digits));
    for (const row of [...report.boards, ...report.periods]) {
      const members = 'board' in row ? byBoard.get(row.board)! : byPeriod.get(row.period)!;
      hits['board' in row ? 'boards' : 'periods'].push(holds(row.share, shareIn(members)));
      hits.sizes.push(holds(row.size!, members.length));
    }
  }
  const rate = (list: boolean[]) => (100 * sum(list, Number)) / list.length;
  const { overall, boards, periods, sizes } = hits;
  const rates = { overall: rate(overall), boards: rate(boards), periods: rate(periods), sizes: rate(sizes) };
  return { ...rates, width, error: Math.sqrt(error) };
}
