import { ExternalLink } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Excerpt as SearchExcerpt } from '../../query/results.js';
import type { DiffPart } from '../../archive/read/rows.js';
import { wordDiff } from '../../archive/read/word-diff.js';
import { webAddress } from '../lib/links.js';

/** Characters kept on each side of a change, and of one change. */
const CONTEXT = 70;
const LONGEST_CHANGE = 300;
const MOST_PARTS = 25;

/** These cut between words where a space is near, and never within a surrogate pair. */
const head = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length).replace(/\s+\S{0,15}$|[\ud800-\udbff]$/, '')} …`;
const tail = (text: string, length: number): string =>
  text.length <= length ? text : `… ${text.slice(-length).replace(/^\S{0,15}\s+|^[\udc00-\udfff]/, '')}`;

function shortened(parts: DiffPart[]): DiffPart[] {
  const kept = parts.slice(0, MOST_PARTS);
  return kept.map(({ kind, text }, at) => {
    if (kind !== 'same' || parts.length === 1) return { kind, text: head(text, LONGEST_CHANGE) };
    if (at === 0) return { kind, text: tail(text, CONTEXT) };
    if (at === kept.length - 1) return { kind, text: head(text, CONTEXT) };
    return { kind, text: text.length > 2 * CONTEXT ? head(text, CONTEXT) + tail(text, CONTEXT).slice(1) : text };
  });
}

/** What an edit changed, word by word. A brief one leaves out the text far from any change. */
export function Diff({ before, after, brief = false }: { before: string; after: string; brief?: boolean }): VNode {
  const parts = useMemo(() => wordDiff(before, after), [before, after]);
  return (
    <p class={brief ? 'excerpt' : 'prose'} dir="auto">
      {(brief ? shortened(parts) : parts).map(({ kind, text }, at) =>
        kind === 'same' ? text : kind === 'added' ? <ins key={at}>{text}</ins> : <del key={at}>{text}</del>,
      )}
    </p>
  );
}

export function Excerpt({ text }: { text: string }): VNode {
  return (
    <p class="excerpt" dir="auto">
      {head(text, 3 * CONTEXT)}
    </p>
  );
}

/** A search's excerpt, with the words that it found. */
export function Marked({ text, marks }: SearchExcerpt): VNode {
  const pieces: ComponentChildren[] = [];
  let reached = 0;
  for (const [start, end] of marks) {
    if (end <= reached) continue;
    pieces.push(text.slice(reached, start), <mark>{text.slice(Math.max(start, reached), end)}</mark>);
    reached = end;
  }
  return (
    <p class="excerpt" dir="auto">
      {pieces}
      {text.slice(reached)}
    </p>
  );
}

interface OutsideProps {
  href: string | null;
  /** The page on which the link stood, for a relative one. */
  base?: string | null;
  class?: string;
  children: ComponentChildren;
}

/** The only way in which an address from the wire becomes a link: http(s) alone, and with no referrer. */
export function OutsideLink({ href, base, class: look = 'link', children }: OutsideProps): VNode {
  const target = href === null ? null : webAddress(href, base);
  if (target === null) return <span>{children}</span>;
  return (
    <a class={look} href={target} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

export function ForumLink({ url }: { url: string | null }): VNode | null {
  return url === null ? null : (
    <OutsideLink class="button" href={url}>
      <ExternalLink /> Open on the forum
    </OutsideLink>
  );
}
