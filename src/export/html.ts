import { html, raw } from 'hono/html';
import type { VersionRow } from '../archive/format/records.js';
import { deletionCaption, editCaption, NO_TEXT, threadCaption } from './captions.js';
import { type Reference, REFERENCE_LABELS, referencesOf, referenceText } from './comparison.js';
import { attribution, type Paragraph, paragraphsOf, type PostPassage, passagesOf } from './passages.js';
import { dateOf, type StoodPost, type StoodThread } from './thread.js';
import { webAddress } from './web-address.js';
import { threadTitle, utcMinute } from './wording.js';

/** The `html` template escapes every value that is not itself such a fragment. */
type Fragment = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --faint: color-mix(in srgb, CanvasText 66%, Canvas) }
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; line-height: 1.25 }
article { margin: 1rem 0; padding: .75rem 1.25rem; border: 1px solid var(--line); border-radius: 10px; overflow: hidden }
article.deleted { border-left: 4px solid #d4374a }
article:target { outline: 2px solid #12998f }
header, footer, small, cite, li { color: var(--faint); font-size: .875rem }
header strong { color: CanvasText; font-size: 1rem }
small, cite { display: block; font-style: normal }
.removal { color: color-mix(in srgb, #d4374a 80%, CanvasText) }
p { margin: .5rem 0; white-space: pre-wrap }
blockquote { margin: .5rem 0; padding: .25rem .9rem; border-left: 3px solid var(--line); background: #8881 }
ul { margin: .5rem 0 0; padding: .5rem 0 0; border-top: 1px solid var(--line); list-style: none }
`;

function paragraphsHtml(paragraphs: readonly Paragraph<PostPassage>[]): Fragment[] {
  return paragraphs.map((paragraph) =>
    'runs' in paragraph
      ? html`<p dir="auto">${paragraph.runs.map(({ text }) => text)}</p>`
      : html`<blockquote><cite>${attribution(paragraph.quote)}</cite>${paragraphsHtml(paragraph.inside)}</blockquote>`,
  );
}

/** A picture is given by its address: loading it would tell its host who opened the file. */
function referenceHtml(reference: Reference, base: string | null): Fragment {
  const [href, text] = [reference.href === null ? null : webAddress(reference.href, base), referenceText(reference)];
  const shown = href === null ? text : html`<a href="${href}" rel="noreferrer nofollow">${text}</a>`;
  return html`<li>${REFERENCE_LABELS[reference.kind]}: ${shown}</li>`;
}

function versionHtml(version: VersionRow, base: string | null): Fragment {
  const references = referencesOf(version).map((reference) => referenceHtml(reference, base));
  // prettier-ignore
  return html`${paragraphsHtml(paragraphsOf(passagesOf(version)))}${references.length > 0 && html`<ul>${references}</ul>`}`;
}

function postHtml(post: StoodPost): Fragment {
  const [date, edit, deletion] = [dateOf(post), editCaption(post), deletionCaption(post)];
  // prettier-ignore
  return html`<article ${post.post !== null && html`id="post-${post.post}"`} class="${post.deleted ? 'deleted' : ''}">
<header><strong><bdi>${post.author ?? 'Unknown author'}</bdi></strong> · <time datetime="${date}">${utcMinute(date)} UTC</time>
${post.post !== null && html`· <a href="#post-${post.post}">#${post.post}</a>`}
${post.parent !== null && html`· answers <a href="#post-${post.parent}">#${post.parent}</a>`}
${edit && html`<small>${edit}</small>`}${deletion && html`<small class="removal">${deletion}</small>`}</header>
${post.latest ? versionHtml(post.latest, post.url) : html`<small>${NO_TEXT}</small>`}
</article>
`;
}

/** One page that needs no other file, runs no script and loads nothing. */
export async function* threadHtml(stood: StoodThread): AsyncGenerator<string, void> {
  const title = threadTitle(stood.head);
  // prettier-ignore
  yield String(await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>${title}</title>
<style>${raw(STYLE)}</style>
<h1 dir="auto">${title}</h1>
<header>${threadCaption(stood).join(' · ')}
${stood.head.deleted && html`<small class="removal">This thread is deleted on the forum.</small>`}</header>
`);
  for await (const post of stood.posts) yield String(await postHtml(post));
  yield '<footer>Exported by threadtap. Posts that nobody wrote or read while it watched are missing.</footer>\n</html>\n';
}
