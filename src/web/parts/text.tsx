import { Check, Copy, ExternalLink } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { webAddress } from '../../export/web-address.js';
import type { Excerpt as SearchExcerpt } from '../../query/results.js';

/** Text to take along. Browsers give the clipboard only to secure pages; elsewhere the button selects it. */
export function Snippet({ text }: { text: string }): VNode {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);
  function copy(): void {
    getSelection()?.selectAllChildren(block.current!);
    if (isSecureContext)
      navigator.clipboard.writeText(text).then(
        () => setCopied(true),
        () => setCopied(false),
      );
  }
  return (
    <div class="copyable">
      <pre ref={block} class="snippet" dir="auto">
        {text}
      </pre>
      <button class="button quiet" onClick={copy} onBlur={() => setCopied(false)}>
        {copied ? <Check /> : <Copy />} {copied ? 'Copied' : isSecureContext ? 'Copy' : 'Select'}
      </button>
    </div>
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
    <p dir="auto">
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
