import { HOUR, MINUTE } from '#src/core/time.js';
import { chrome, script, WINDOWS } from '../generator/agents.js';
import { MODERATOR } from '../generator/forum.js';
import type { Random } from '../generator/random.js';
import type { Crowd } from './crowd.js';

export const fading = (from: number, hours: number) => (time: number) => Math.exp((from - time) / (hours * HOUR));

/** A member and the moderator change one post back and forth. */
export function editWar(crowd: Crowd, from: number): void {
  const { forum } = crowd;
  const review = (verdict: string): string =>
    `I left my wheel at Cog & Kettle for truing and waited three weeks. ${verdict} The bill was €85.`;
  const verdicts = [
    'They are crooks who swapped my hub for a cheaper one.',
    '[accusation removed by a moderator]',
    'They are crooks who swapped my hub for a cheaper one, and I have photos.',
    '[accusation removed by a moderator, again]',
    'They swapped my hub for a cheaper one, and I have photos.',
    'I believe that the hub that came back is not mine.',
    'The hub was mixed up with another order, and they have now returned mine and apologised.',
  ];
  crowd.at(from, () => {
    const thread = forum.start('rusty_heron', 'My experience with Cog & Kettle', review(verdicts[0]!), {
      board: 'Workshop',
    });
    const post = thread.posts[0]!;
    for (const [round, verdict] of [...verdicts.entries()].slice(1)) {
      const by = round % 2 ? MODERATOR : post.author.name;
      crowd.at(from + round * 37 * MINUTE, () => forum.edit(post, review(verdict), { by }));
    }
    const remarks = [
      'They have always been fair to me.',
      'Why does the first post keep changing?',
      'Ask them for the job sheet.',
    ];
    for (const [i, remark] of remarks.entries())
      crowd.at(from + (i + 1) * 50 * MINUTE, () => forum.reply(crowd.member(), thread, remark));
    crowd.repeat(from, from + 30 * HOUR, 16, fading(from, 9), () => crowd.read(thread));
  });
}

/** An aside draws more answers than the question did. */
export function aside(crowd: Crowd, from: number, random: Random): void {
  const { forum } = crowd;
  const answers = [
    'The council voted on it on Tuesday. The towpath closes to bikes in March.',
    'That is my whole way to work. Is there a petition?',
    'There is, and it has 2,300 names already.',
    'The detour runs along the ring road, with no bike lane at all.',
    'I walk there with a pram, and some riders do pass far too fast.',
    'Then put up a speed limit. A ban punishes everyone.',
    'The consultation is open until the 30th. Write to them, it counts for more than a signature.',
    'Done. It took five minutes.',
    'Our club is planning a slow ride along the towpath on Saturday.',
    'Count me in, with two children and a trailer.',
    'The local paper has picked it up.',
    'A councillor answered me: they may try a shared path for six months first.',
  ];
  crowd.at(from, () => {
    const thread = forum.start(
      'fen_wren',
      'Which bell do walkers actually hear?',
      'Mine is too polite for the towpath. Brass or steel?',
      { board: 'Commuting' },
    );
    crowd.at(from + 9 * MINUTE, () =>
      forum.reply('steel_otter', thread, 'Brass. It rings longer and sounds friendlier.'),
    );
    crowd.at(from + 25 * MINUTE, () => {
      const branch = [
        forum.reply(
          'night_moth',
          thread,
          'No bell will help soon: I hear that bikes are to be banned from the towpath.',
        ),
      ];
      for (const [i, text] of answers.entries()) {
        const answer = (): void =>
          void branch.push(forum.quote(crowd.member(), i % 3 ? random.pick(branch) : branch[0]!, text));
        crowd.at(from + (40 + i * 28) * MINUTE, answer);
      }
    });
    crowd.repeat(from, from + 30 * HOUR, 22, fading(from, 10), () => crowd.read(thread));
  });
}

/** A thread that a moderator removes whole. */
export function scam(crowd: Crowd, from: number): void {
  const { forum } = crowd;
  crowd.at(from, () => {
    const text = 'Brand new, no receipt, payment by gift card only.';
    const thread = forum.start('deals77', 'Titanium touring bike, €200, must go today', text, {
      board: 'Loaded bikes',
    });
    crowd.at(from + 12 * MINUTE, () =>
      forum.reply(crowd.member(), thread, 'Those photos are from a shop listing. Reported.'),
    );
    crowd.at(from + 41 * MINUTE, () => forum.delete(thread));
  });
}

/** A helpful answer earns thanks and readers. Days later its link leads somewhere else. */
export function linkSwap(crowd: Crowd, from: number, swapped: number): void {
  const { forum } = crowd;
  const advice = (address: string): string =>
    `Measure the rim first, since makers round their figures. Then put the numbers into [url=${address}]this spoke calculator[/url] and round down.`;
  crowd.at(from, () => {
    const question = 'I am lacing my first wheel, three-cross on 32 holes. How do I work out the spoke length?';
    const thread = forum.start('fen_wren', 'Spoke length for a first wheel build', question, { board: 'Workshop' });
    crowd.at(from + 35 * MINUTE, () => {
      const post = forum.reply('wheelwright88', thread, advice('https://spokes.example/calculator'));
      crowd.at(from + 2 * HOUR, () => forum.reply('fen_wren', thread, 'That worked, thank you. 290 and 292 mm.'));
      crowd.at(swapped, () => forum.edit(post, advice('https://pills.example/offer')));
    });
    crowd.repeat(
      from,
      swapped + 2 * HOUR,
      1.2,
      () => 1,
      () => crowd.read(thread),
    );
  });
}

/** A scraper in a browser's name fetches threads for a quarter of an hour, from a new address each time. */
export function scraperWave(crowd: Crowd, from: number, random: Random): void {
  const { forum } = crowd;
  crowd.repeat(
    from,
    from + 15 * MINUTE,
    1600,
    () => 1,
    () => {
      const threads = forum.threads.filter(({ deleted }) => !deleted).slice(0, 60);
      const userAgent = script(chrome(WINDOWS, random.int(120, 131))['User-Agent']!);
      forum.view(random.pick(threads), { client: `198.18.${random.int(0, 255)}.${random.int(1, 254)}`, userAgent });
    },
  );
}
