/** Finds edits that change what others have quoted or answered. It reads the whole thread, so it runs in the background. */
import { diffArrays } from 'diff';
import { distance } from 'fastest-levenshtein';
import { pacer } from '../../core/pacer.js';
import { lettersOf, tokensOf } from '../../core/words.js';
import type { Post } from '../../archive/format/records.js';
import type { Reads } from '../../archive/read/reads.js';
import type { Content } from '../../forum/observation.js';
import { ownText } from '../words/text.js';

/** A post that was only answered has been rewritten once it loses this share of its words, and this many. */
const [LOST_SHARE, LOST_WORDS] = [0.25, 3];
/** A misspelling differs by this many letters at most. */
const TYPO_LETTERS = 2;
/** These bound the diff's cost. Texts that differ by more words count as wholly rewritten. */
const [MAX_CHARS, MAX_CHANGED_WORDS] = [20_000, 300];

const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** Spelling alone. Another number, and a short word for another, say something else. */
function isTypo(lost: string, gained: string): boolean {
  const allowed = Math.min(TYPO_LETTERS, Math.floor(Math.min(lost.length, gained.length) / 3));
  const isSwap = lost.length === gained.length && lost.split('').sort().join() === gained.split('').sort().join();
  return digitsOf(lost) === digitsOf(gained) && distance(lost, gained) <= (isSwap ? TYPO_LETTERS : allowed);
}

interface WordChanges {
  readonly words: number;
  readonly lost: number;
  /** Each passage of the old text that changed, as letters, with a word of either side for an insertion. */
  readonly passages: string[];
}

/** Leaves out corrected spelling, and what was added at the start or the end. */
function wordChanges(before: Content, after: Content): WordChanges {
  const wordsIn = (content: Content): string[] =>
    tokensOf(ownText(content).slice(0, MAX_CHARS)).map(({ text }) => text);
  const old = wordsIn(before);
  const parts = diffArrays(old, wordsIn(after), { maxEditLength: MAX_CHANGED_WORDS });
  if (!parts) {
    const isKept = lettersOf(after.text).includes(old.join(''));
    return { words: old.length, lost: isKept ? 0 : old.length, passages: isKept ? [] : old };
  }
  const passages = [];
  let lost = 0;
  for (const [at, { added, removed, value }] of parts.entries()) {
    const [previous, next] = [parts[at - 1], parts[at + 1]];
    if (removed) {
      const gained = next?.added ? next.value : [];
      if (isTypo(value.join(''), gained.join('')) || isTypo(value.join(''), gained.slice(0, value.length).join('')))
        continue;
      lost += value.length;
      passages.push(...value);
    } else if (added && previous && next && !previous.removed) passages.push(previous.value.at(-1)! + next.value[0]!);
  }
  return { words: old.length, lost, passages };
}

/** How many posts by others had answered the post when this version changed what they answered. 0 if it did not. */
export async function answersUndercut(reads: Reads, post: Post, version: number, maxPosts: number): Promise<number> {
  const thread = reads.threadOf(post);
  const [before, after] = reads.versions(post, version - 1, version + 1);
  if (!thread || !before || !after || before.content.partial || after.content.partial) return 0;
  const { words, lost, passages } = wordChanges(before.content, after.content);
  if (passages.length === 0) return 0;

  const [old, now] = [lettersOf(before.content.text), lettersOf(after.content.text)];
  const isChanged = (quoted: string): boolean =>
    old.includes(quoted) && !now.includes(quoted) && passages.some((passage) => quoted.includes(passage));
  const pace = pacer();
  let [answers, read, isQuoteChanged] = [0, 0, false];
  for await (const other of reads.postsOf(thread)) {
    if ((read += 1) > maxPosts) break;
    await pace();
    const isByOther = other.number !== post.number && (other.author === null || other.author !== post.author);
    if (!isByOther || other.deleted || other.seen >= after.time) continue;
    const quotes = (other.latest?.content.quotes ?? []).filter((quote) =>
      quote.post === null ? quote.author !== null && quote.author === post.author : quote.post === post.post,
    );
    const quotesChange = quotes.some(({ text }) => isChanged(lettersOf(text)));
    const isAnswer = other.parent === null ? thread.opener === post.number : other.parent === post.post;
    isQuoteChanged ||= quotesChange;
    if (isAnswer || quotesChange || quotes.some((quote) => quote.post !== null)) answers += 1;
  }
  return isQuoteChanged || lost >= Math.max(LOST_WORDS, LOST_SHARE * words) ? answers : 0;
}
