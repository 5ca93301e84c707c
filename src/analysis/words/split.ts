/** Scripts that are written without spaces, whose words take a dictionary to find. */
export const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff`;

const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`);
const BEYOND_ASCII = /[^\t-~]/;
const ADDRESS = /\bhttps?:\/\/\S+/g;
/** The blocks that hold letters, less their punctuation. Unicode's own classes take far longer to compile. */
const LETTERS = String.raw`a-z0-9\u00df-\u00f6\u00f8-\u037d\u0388-\u0588\u05d0-\u05ea\u0620-\u0669\u066e-\u06d3\u06d5-\u0963\u0966-\u1fff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3`;
const WORD = new RegExp(`[${LETTERS}]+(?:['.][a-z0-9]+)*`, 'g');
const LONGEST_WORD = 40;

const COMMON = new Set(
  `above actually already always another anything around away back below between both come done down during each else
  even ever every everyone first go going good i.e inside it'll know last least less let look looks lot made make many may
  maybe might most must need never next nothing often once outside own please quite really right said say says see seems
  since someone something such sure take thank there's thing things think though through under until use used using want
  way well whether without yet you're
  a about after again all also am an and any anyone are as at be because been before being but by can can't could did
  didn't do does doesn't don't for from get got had has have he her here him his how i i'd i'll i'm i've if in into is
  isn't it it's its just like me more much my no not now of off on one only or other our out over re same she should so
  some still than thanks that that's the their them then there these they this those to too up us very was we were what
  when where which while who why will with won't would yes you your
  一个 一下 不是 为什么 也是 什么 他们 但是 你们 可以 可能 因为 大家 如果 就是 已经 怎么 我们 所以 有人 没有 现在 的话
  知道 自己 觉得 请问 谢谢 还是 还有 这个 这样 那个 都是 而且 然后 时候`.split(/\s+/),
);

/** Slow to make, and many forums never need it. */
let segmenter: Intl.Segmenter | undefined;

/** One spelling for upper and lower case, full-width forms and typographic apostrophes. */
export function folded(text: string): string {
  return (BEYOND_ASCII.test(text) ? text.normalize('NFKC').replaceAll('’', "'") : text).toLowerCase();
}

function segmented(run: string): string[] {
  if (!HAS_UNSPACED.test(run)) return [run];
  const words = [];
  // The dictionary leaves a name or a coinage as single characters, so neighbouring ones are paired.
  let single = '';
  for (const { segment } of (segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })).segment(run)) {
    const isSingle =
      segment.length === 1 &&
      /[\u3400-\u9fff]/.test(segment) &&
      !'的了是在我你他她也就都和很不有吗吧呢啊这那'.includes(segment);
    words.push(isSingle ? single + segment : segment);
    single = isSingle ? segment : '';
  }
  return words;
}

/** The distinct words of a text that could tell what it is about, in order. */
export function wordsOf(text: string): Set<string> {
  const plain = folded(text).replace(ADDRESS, ' ');
  const runs = plain.match(WORD) ?? [];
  const words = new Set<string>();
  for (const word of HAS_UNSPACED.test(plain) ? runs.flatMap(segmented) : runs) {
    if (word.length > 1 && word.length <= LONGEST_WORD && !COMMON.has(word) && !(word.length === 2 && word <= '99'))
      words.add(word);
  }
  return words;
}
