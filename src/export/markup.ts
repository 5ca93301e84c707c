import { deletionCaption, editCaption, plainText, threadCaption } from './captions.js';
import { dateOf, type StoodPost, type StoodThread } from './thread.js';
import { oneLine, threadTitle, utcMinute } from './wording.js';

const RULE = '=====';
const LOOKS_LIKE_HEADING = new RegExp(`^(?=${RULE} )`, 'gm');

const heading = (lines: readonly (string | null | false)[]): string =>
  lines.map((line) => (line ? `${RULE} ${oneLine(line)}\n` : '')).join('');

function entry(post: StoodPost): string {
  const { latest } = post;
  const files = latest?.source === null ? [] : (latest?.attachments ?? []).map(({ name }) => name);
  const lines = [
    `Post ${post.post ?? '(no id)'} by ${post.author ?? '(author unknown)'}, ${utcMinute(dateOf(post))} UTC`,
    editCaption(post),
    deletionCaption(post),
    files.length > 0 && `Attached: ${files.join(', ')}`,
    latest?.source === null && 'Its markup was not seen. This is the text that the page showed.',
  ];
  // Without the space, a post could pass off a part of itself as someone else's.
  const body = (latest?.source ?? plainText(latest)).replace(LOOKS_LIKE_HEADING, ' ');
  return `\n${heading(lines)}\n${body}\n`;
}

/** Each post as it was submitted, under its author and date, to be posted again. */
export async function* threadMarkup(stood: StoodThread): AsyncGenerator<string, void> {
  yield heading([threadTitle(stood.head), threadCaption(stood).join(' · ')]);
  for await (const post of stood.posts) yield entry(post);
}
