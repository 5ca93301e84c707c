/** Posts as mail messages (RFC 5322) in an mbox file (RFC 4155), threaded by their `References`. */
import { hash } from 'node:crypto';
import type { ThreadRow } from '../archive/read/rows.js';
import { deletionCaption, editCaption, plainText } from './captions.js';
import { dateOf, type StoodPost } from './thread.js';
import { webAddress } from './web-address.js';
import { oneLine, threadTitle } from './wording.js';

/** An encoded word of this many bytes fits a line of 76 characters after any field name used here (RFC 2047). */
const WORD_BYTES = 30;
const PLAIN_HEADER_CHARS = 900;
const BODY_LINE_CHARS = 75;

function encodedWords(text: string): string {
  const words = [''];
  for (const char of text) {
    if (Buffer.byteLength(words.at(-1) + char) > WORD_BYTES) words.push('');
    words[words.length - 1] += char;
  }
  return words.map((word) => `=?UTF-8?B?${Buffer.from(word).toString('base64')}?=`).join('\n ');
}

const isPlain = (text: string): boolean =>
  text.length <= PLAIN_HEADER_CHARS && /^[ -~]*$/.test(text) && !text.includes('=?');

const headerText = (text: string): string => (isPlain(text) ? text : encodedWords(text));
const displayName = (name: string): string =>
  isPlain(name) ? `"${name.replace(/["\\]/g, '\\$&')}"` : encodedWords(name);

/** Any id or name as a part of an address. One that does not fit as it is goes by its hash. */
const atom = (text: string): string => (/^[\w-]{1,48}$/.test(text) ? text : hash('sha256', text).slice(0, 16));

/** Quoted-printable (RFC 2045). Encoding the F of "From " spares it the `>` on which mbox dialects disagree. */
function quotedPrintable(line: string): string {
  const encode = (char: string): string => Buffer.from(char).toString('hex').toUpperCase().replace(/../g, '=$&');
  const encoded = line.replace(/[^\t -<>-~]|[\t ]$|F(?=rom )/gu, encode);
  const lines = [''];
  for (const [token] of encoded.matchAll(/=..|./g)) {
    if (lines.at(-1)!.length + token.length > BODY_LINE_CHARS) lines.push('');
    lines[lines.length - 1] += token;
  }
  return lines.join('=\n');
}

/** As C's asctime gives it, which the line that separates messages needs. */
function separatorDate(date: Date): string {
  const [weekday, day, month, year, clock] = date.toUTCString().replace(',', '').split(' ');
  return `${weekday} ${month} ${day!.replace(/^0/, ' ')} ${clock} ${year}`;
}

/** Addresses end in `.invalid`, so that no answer can reach anyone. */
export function mboxMessage(post: StoodPost, head: ThreadRow | undefined): string {
  const domain = `${post.host.split('.').map(atom).join('.')}.invalid`;
  // Forums reuse ids, so a message's id also holds the second in which its thread was first seen.
  const since = Math.floor(Date.parse(head?.seen ?? post.seen) / 1000);
  const idOf = (kind: string, id: string): string => `<${kind}.${atom(id)}.${since}@${domain}>`;
  const thread = post.thread === null ? [] : [idOf('thread', post.thread)];
  const lostItsId = post.superseded && post.deletion?.wholeThread === false;
  const ownId = post.post === null || lostItsId ? idOf('number', String(post.number)) : idOf('post', post.post);
  const title = head?.title ?? post.title;
  const references = post.first ? [] : [...thread, ...(post.parent === null ? [] : [idOf('post', post.parent)])];
  const sender = `${atom(post.author ?? 'unknown')}@${domain}`;
  const date = new Date(dateOf(post));
  const [url, edit, deletion] = [post.url && webAddress(post.url), editCaption(post), deletionCaption(post)];
  const headers = {
    From: `${displayName(oneLine(post.author ?? 'Unknown author'))} <${sender}>`,
    Date: date.toUTCString().replace('GMT', '+0000'),
    Subject: headerText(oneLine(`${post.first ? '' : 'Re: '}${threadTitle({ title, thread: post.thread })}`)),
    'Message-ID': (post.first && thread[0]) || ownId,
    'In-Reply-To': references.at(-1),
    References: references.join('\n '),
    'Archived-At': url && isPlain(url) && `<${url}>`,
    'X-Threadtap-Edited': edit && headerText(oneLine(edit)),
    'X-Threadtap-Deleted': deletion && headerText(oneLine(deletion)),
    'MIME-Version': '1.0',
    'Content-Type': 'text/plain; charset=utf-8',
    'Content-Transfer-Encoding': 'quoted-printable',
  };
  // Mail programs hide headers that they do not know.
  const body = (deletion ? `[${oneLine(deletion)}]\n\n` : '') + plainText(post.latest);
  return [
    `From ${sender} ${separatorDate(date)}`,
    ...Object.entries(headers).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : [])),
    '',
    ...body.split('\n').map(quotedPrintable),
    '\n',
  ].join('\n');
}
