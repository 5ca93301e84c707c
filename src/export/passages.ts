/** Tells a post's own words from those that it quotes. Browsers import this. */
import type { Content, Quote } from '../forum/block.js';

export type Quoted = Pick<Content, 'text' | 'quotes'>;

export interface PostPassage {
  readonly text: string;
  /** The quotes that it stands in, outermost first. Empty for the author's own words. */
  readonly within: readonly Quote[];
}

/** A quote stands on lines of its own, which tells it from the same words inside a sentence. */
function placeOf(quote: string, text: string, from: number): number {
  const onOwnLines = `\n${text}\n`.indexOf(`\n${quote}\n`, from);
  return onOwnLines >= 0 ? onOwnLines : text.indexOf(quote, from);
}

/** The text cut at the edges of its quotes. Joined, the passages are the text. */
export function passagesOf(
  { text, quotes = [] }: Pick<Quote, 'text' | 'quotes'>,
  within: readonly Quote[] = [],
): PostPassage[] {
  const passages: PostPassage[] = [];
  let reached = 0;
  for (const quote of quotes) {
    const start = quote.text === '' ? -1 : placeOf(quote.text, text, reached);
    if (start < 0) continue;
    passages.push({ text: text.slice(reached, start), within }, ...passagesOf(quote, [...within, quote]));
    reached = start + quote.text.length;
  }
  return [...passages, { text: text.slice(reached), within }].filter((passage) => passage.text !== '');
}

/** A run of passages at one depth, or a quote with all that is inside it. */
export type Paragraph<Run> = { readonly runs: Run[] } | { readonly quote: Quote; readonly inside: Paragraph<Run>[] };

/** Groups passages into nested quotes, without the line breaks at the edges of each. */
export function paragraphsOf<Run extends PostPassage>(runs: readonly Run[], depth = 0): Paragraph<Run>[] {
  const groups: Run[][] = [];
  // The runs of a comparison come from two versions, whose quotes are different objects.
  const speaker = ({ within }: Run): string | null | undefined => within[depth]?.author;
  for (const run of runs) {
    const group = groups.at(-1);
    if (group && speaker(group[0]!) === speaker(run)) group.push(run);
    else groups.push([run]);
  }
  return groups.flatMap((group): Paragraph<Run>[] => {
    const quote = group[0]!.within[depth];
    if (quote) return [{ quote, inside: paragraphsOf(group, depth + 1) }];
    const kept = withoutEdgeBreaks(group);
    return kept.length > 0 ? [{ runs: kept }] : [];
  });
}

function withoutEdgeBreaks<Run extends PostPassage>(runs: Run[]): Run[] {
  const hasWords = ({ text }: Run): boolean => text.trim() !== '';
  const kept = runs.slice(Math.max(runs.findIndex(hasWords), 0), runs.findLastIndex(hasWords) + 1);
  return kept.map((run, at) => {
    const text = at === 0 ? run.text.replace(/^\n+/, '') : run.text;
    return { ...run, text: at === kept.length - 1 ? text.trimEnd() : text };
  });
}

export const attribution = ({ author }: Quote): string => (author === null ? 'Quote' : `${author} wrote`);

/** Plain text with quotes marked as in mail. `render` may colour a run, but must keep its line breaks. */
export function quotedLines<Run extends PostPassage>(
  paragraphs: readonly Paragraph<Run>[],
  render: (run: Run) => string = ({ text }) => text,
): string[] {
  return paragraphs.flatMap((paragraph) => {
    if ('runs' in paragraph) return paragraph.runs.map(render).join('').split('\n');
    const head = paragraph.quote.author === null ? [] : [`${attribution(paragraph.quote).replace(/\s+/g, ' ')}:`];
    return [...head, ...quotedLines(paragraph.inside, render)].map((line) => `> ${line}`);
  });
}
