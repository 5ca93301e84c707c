import { MINUTE } from '#src/core/time.js';
import type { Random } from '../generator/random.js';
import type { Crowd } from './crowd.js';
import { fading } from './stories.js';

const RECALL_REPLIES = [
  'My Halcyon fork is in the recall range. No crack that I can see, but I am not riding it.',
  'Where is the serial number? Inside the left leg of the fork, I found it.',
  'My dealer had not heard of the recall yet.',
  'Just pulled the fork: a hairline crack on the steerer, right above the crown.',
  'Halcyon support says that a replacement fork takes six weeks.',
  'Does the recall cover a second-hand Halcyon?',
  'Second-hand is covered. The serial is all that they ask for.',
  'I did 4,000 km loaded on that steerer. Feeling lucky.',
  'Do not trust a look from outside. The crack starts inside the steerer.',
  'Refund or replacement? The recall notice offers both.',
  'The Halcyon recall page is down again.',
  'Batch 25D here, one past the list. Is that really a different fork?',
  'I wrote in October about a creak from the headset, and was told to grease it.',
  'Two of the three bikes in our house are affected. The bus it is.',
  'Our shop has stripped nine today and found one steerer that we would not ride.',
  'Take a photo of the serial before you hand the fork in.',
  'Will they pay for the labour as well? Mine has internal routing.',
  'Labour is paid up to €60, the dealer says, against a receipt.',
  'Credit to Halcyon for calling it early. Others have sat on worse.',
  'Has anyone been hurt? The notice speaks of four reports.',
  'The form took my serial on the third try. Leave out the dash.',
  'A torch and a cotton bud will find it: the fibres snag on a hairline split.',
  'I sold mine last spring, and have just written to the buyer.',
  'Is the aluminium version in the recall too?',
  'Carbon steerers only. The cheap model is fine, for once.',
  'My insurer wants it in writing that I have stopped riding it.',
  'Could an overtightened stem have caused this?',
  'They blame the curing, not the stem. A mould ran too cold.',
  'The club has two loan bikes for anyone who needs to get to work.',
  'Replacement confirmed by mail, with no date.',
  'Mine was resprayed and the serial is gone. The frame number works too, it turns out.',
  'Will the new fork match the paint, or do we all get black?',
  'Black, with a voucher for the trouble.',
  'I have a 300 km ride booked for the 24th. So much for that.',
  'Put a note on the handlebar, so that nobody borrows the bike.',
  'The recall hotline kept me for forty minutes, but they were kind.',
  'A steel fork with the same rake costs €120, and I have ordered one.',
  'Does another make of fork void the frame warranty?',
  'Checked, clean, and sending it back all the same.',
  'Thanks for posting this. I would have ridden it tomorrow.',
];
const RECALL_REPLIES_CHINESE = [
  '我的前叉也在召回范围内。',
  '舵管上真的有裂纹，大家快检查。',
  '经销商说召回的前叉免费更换。',
  '国内买的也能参加召回吗？',
  '已经登记召回，等新前叉。',
  '序列号在左边叉腿的内侧。',
  '客服说要等六个星期。',
  '周末的骑行只好取消了。',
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
      const replies = chinese ? RECALL_REPLIES_CHINESE : RECALL_REPLIES;
      // Each thread starts at another reply, so that none is soon repeated.
      let said = chinese ? 0 : minutes;
      crowd.repeat(start, to, viewsPerHour, swell, () => crowd.read(thread, random.pick(sources)));
      crowd.repeat(start + 8 * MINUTE, to, 6 + viewsPerHour / 50, swell, () => {
        const [author, words] = [crowd.member(chinese), replies[said++ % replies.length]!];
        if (random.chance(0.4)) crowd.forum.quote(author, random.pick(thread.posts), words);
        else crowd.forum.reply(author, thread, words, { quick: true });
      });
    });
  }
}
