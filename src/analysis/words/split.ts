/** Picks the words that could tell what a text is about. */
import { wordsOf } from '../../core/words.js';

const ADDRESS = /\bhttps?:\/\/\S+/g;
const LONGEST_WORD = 40;
const HAN = /^\p{sc=Han}$/u;
/** Characters that stand alone as words, and so are no part of a name. */
const HAN_PARTICLES = '的了是在我你他她也就都和很不有吗吧呢啊这那';

/** The tokenizer splits at an apostrophe, so "don" and "ll" are here for "don't" and "I'll". */
const COMMON = new Set(
  `about above actually after again all already also always am an and another any anyone anything are aren around as at
  away back be because been before being below between both but by can come could couldn did didn do does doesn don done
  down during each else even ever every everyone first for from get go going good got had has hasn have haven he her here
  him his how if in inside into is isn it its just know last least less let like ll look looks lot made make many may
  maybe me might more most much must my need never next no not nothing now of off often on once one only or other our out
  outside over own please quite re really right said same say says see seems she should since so some someone something
  still such sure take than thank thanks that the their them then there these they thing things think this those though
  through to too under until up us use used using ve very want was wasn way we well were what when where whether which
  while who why will with without won would wouldn yes yet you your
  一个 一下 不是 为什么 也是 什么 他们 但是 你们 可以 可能 因为 大家 如果 就是 已经 怎么 我们 所以 有人 没有 现在 的话
  知道 自己 觉得 请问 谢谢 还是 还有 这个 这样 那个 都是 而且 然后 时候`.split(/\s+/),
);

/** Distinct, folded and in order. */
export function telltaleWords(text: string): Set<string> {
  const words = new Set<string>();
  // The dictionary leaves a Chinese name or coinage as single characters, so neighbouring ones are paired.
  let single = '';
  for (const found of wordsOf(text.replace(ADDRESS, ' '))) {
    const isSingle = found.length === 1 && HAN.test(found) && !HAN_PARTICLES.includes(found);
    const word = isSingle ? single + found : found;
    single = isSingle ? found : '';
    if (word.length > 1 && word.length <= LONGEST_WORD && !COMMON.has(word) && !(word.length === 2 && word <= '99'))
      words.add(word);
  }
  return words;
}
