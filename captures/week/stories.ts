import { HOUR, MINUTE } from '#src/core/time.js';
import { chrome, script, WINDOWS } from '../generator/agents.js';
import { MODERATOR } from '../generator/forum.js';
import type { Random } from '../generator/random.js';
import type { Crowd } from './crowd.js';

const fading = (from: number, hours: number) => (time: number) => Math.exp((from - time) / (hours * HOUR));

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

const RECALL_REPLIES = [
  'My Halcyon fork is in the recall range. No crack that I can see, but I am not riding it.',
  'Where is the serial number? Inside the left leg of the fork, I found it.',
  'Just pulled the fork: a hairline crack on the steerer, right above the crown.',
  'My dealer had not heard of the recall yet.',
  'Halcyon support says that a replacement fork takes six weeks.',
  'Does the recall cover a second-hand Halcyon?',
  'It does. The serial is all that they ask for.',
  'I did 4,000 km loaded on that steerer. Feeling lucky.',
  'Do not trust a look from outside. The crack starts inside the steerer.',
  'Refund or replacement? The recall notice offers both.',
  'The Halcyon recall page is down again.',
];
const RECALL_REPLIES_CHINESE = [
  '我的前叉也在召回范围内。',
  '舵管上真的有裂纹，大家快检查。',
  '经销商说召回的前叉免费更换。',
  '国内买的也能参加召回吗？',
  '已经登记召回，等新前叉。',
];

/** News breaks on one host and spreads to the other. Readers come first, and replies after. */
export function recall(cycling: Crowd, touring: Crowd, from: number, to: number, random: Random): void {
  const notice = 'Halcyon has issued a recall of its carbon fork: the steerer can crack. Check your serial number';
  const threads = [
    [
      cycling,
      0,
      900,
      'Workshop',
      'Halcyon fork recall: stop riding and check your serial',
      `${notice} against [url=https://halcyon.example/recall]the list[/url]. Batches 24A to 25C are affected.`,
    ],
    [
      touring,
      22,
      330,
      'Loaded bikes',
      'Halcyon fork recall, and I am in the middle of a tour',
      `${notice}. Mine is listed, and the next dealer is 300 km away. What would you do?`,
    ],
    [
      cycling,
      41,
      130,
      'Commuting',
      'Replacement fork after the Halcyon recall?',
      'The recall leaves me with no bike for six weeks. Which fork fits a Halcyon, with a steel steerer that will not crack?',
    ],
    [
      cycling,
      50,
      110,
      '骑友茶馆',
      'Halcyon 前叉召回，大家查一下序列号',
      'Halcyon 宣布召回碳纤维前叉（fork recall），舵管可能出现裂纹。',
    ],
  ] as const;
  for (const [crowd, minutes, viewsPerHour, board, title, text] of threads) {
    const start = from + minutes * MINUTE;
    const chinese = board === '骑友茶馆';
    const swell = (time: number): number => 1 - fading(start, 0.4)(time);
    crowd.at(start, () => {
      const thread = crowd.forum.start(crowd.member(chinese), title, text, { board });
      const sources = ['social.example', 'social.example', 'news.example', 'chat.example', cycling.forum.host];
      crowd.repeat(start, to, viewsPerHour, swell, () => crowd.read(thread, random.pick(sources)));
      crowd.repeat(start + 8 * MINUTE, to, 6 + viewsPerHour / 50, swell, () => {
        const [author, words] = [crowd.member(chinese), random.pick(chinese ? RECALL_REPLIES_CHINESE : RECALL_REPLIES)];
        if (random.chance(0.4)) crowd.forum.quote(author, random.pick(thread.posts), words);
        else crowd.forum.reply(author, thread, words, { quick: true });
      });
    });
  }
}
