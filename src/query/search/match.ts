// Whether one post is a hit, and where its words stand.
import { ownText } from '../../analysis/words/text.js';
import { isoTime, type Post, type Version } from '../../archive/format/records.js';
import { type Reads, versionRow } from '../../archive/read/reads.js';
import { inPeriod } from '../../core/time.js';
import { fold } from '../../core/words.js';
import type { Excerpt, SearchHit } from '../results.js';
import { type Phrase, placesOf, SearchedText } from '../text/phrases.js';
import type { SearchRequest } from './request.js';

const LEAD_UNITS = 60;
const EXCERPT_UNITS = 240;

function excerptOf(whole: string, phrases: readonly Phrase[]): Excerpt {
  const flat = whole.replace(/\s+/g, ' ');
  const places = placesOf(phrases, flat);
  const first = places[0]?.[0] ?? 0;
  const onCharacter = (at: number): number => (/[\udc00-\udfff]/.test(flat.charAt(at)) ? at - 1 : at);
  let start = onCharacter(Math.max(0, first - LEAD_UNITS));
  const space = flat.indexOf(' ', start);
  if (start > 0 && space >= 0 && space < first) start = space + 1;
  const end = onCharacter(start + EXCERPT_UNITS);
  const shift = (start > 0 ? 1 : 0) - start;
  return {
    text: `${start > 0 ? '…' : ''}${flat.slice(start, end)}${end < flat.length ? '…' : ''}`,
    marks: places.filter(([from]) => from < end).map(([from, to]) => [from + shift, Math.min(to, end) + shift]),
  };
}

interface Passage {
  readonly within: SearchHit['within'];
  readonly text: SearchedText;
}

/** All that is searched in a version, the author's own words first. */
function passagesOf(version: Version): Passage[] {
  const { content } = version;
  const { media, source } = versionRow(version);
  const texts: (readonly [Passage['within'], string | null])[] = [
    [null, ownText(content)],
    ...content.quotes.map(({ text }) => ['quote', text] as const),
    ...[...content.links, ...media, ...content.attachments].map(({ href }) => ['link', href] as const),
    ...content.attachments.map(({ name }) => ['link', name] as const),
    ['source', source],
  ];
  return texts.flatMap(([within, text]) => (text ? { within, text: new SearchedText(text) } : []));
}

/** The first passage that has one of the phrases, if each phrase is in some passage. */
function leadingPassage(phrases: readonly Phrase[], passages: readonly Passage[]): Passage | undefined {
  let first = Infinity;
  for (const phrase of phrases) {
    const at = passages.findIndex(({ text }) => phrase.isIn(text));
    if (at < 0) return undefined;
    first = Math.min(first, at);
  }
  return passages[first];
}

type Finding = Pick<SearchHit, 'found' | 'within' | 'version'> & { readonly text: string };

/**
 * Each phrase must be in the author's name, in the thread's title or in one and the same version. The title alone finds
 * only the opening post, or every reply would be a hit.
 */
function findPhrases(
  reads: Reads,
  post: Post,
  versions: readonly Version[],
  phrases: readonly Phrase[],
): Finding | null {
  const thread = reads.threadOf(post);
  const { first, title } = reads.headRow(post, thread);
  const titles = [title ?? thread?.title ?? '', ...(first ? reads.pastRow(post).titles.map((row) => row.title) : [])];
  const [author, ...names] = [post.author ?? '', ...titles].map((text) => new SearchedText(text));
  const left = phrases.filter((phrase) => ![author!, ...names].some((name) => phrase.isIn(name)));
  const latest = versions.length - 1;

  for (let version = latest; version >= 0 && phrases.length > 0; version--) {
    const passages = passagesOf(versions[version]!);
    // Where the names have it all, the author's own text is still the better place to show.
    const passage = leadingPassage(
      left.length > 0 ? left : phrases,
      left.length > 0 ? passages : passages.filter(({ within }) => within === null),
    );
    if (passage)
      return {
        found: version === latest ? 'text' : 'earlier',
        within: passage.within,
        version,
        text: passage.text.text,
      };
  }
  const content = versions[latest]?.content;
  const shown = { version: content ? latest : null, text: content ? ownText(content) : '' };
  if (left.length > 0) {
    const renderings = reads.pastRow(post).renderings.map(({ text }) => new SearchedText(text));
    const rendering = renderings.find((text) => left.every((phrase) => phrase.isIn(text)));
    return rendering ? { ...shown, found: 'text', within: 'rendering', text: rendering.text } : null;
  }
  const own = new SearchedText(shown.text);
  if (phrases.length === 0 || phrases.some((phrase) => phrase.isIn(own)))
    return { ...shown, found: 'text', within: null };
  if (title !== null && phrases.some((phrase) => names.some((name) => phrase.isIn(name))))
    return { ...shown, found: 'title', within: null };
  return phrases.some((phrase) => phrase.isIn(author!)) ? { ...shown, found: 'author', within: null } : null;
}

function passesFilters(reads: Reads, post: Post, { host, author, board, state }: SearchRequest): boolean {
  if (host !== null && post.site !== host) return false;
  if (author !== null && fold(post.author ?? '') !== fold(author)) return false;
  if (board === null && state === null) return true;
  const head = reads.headRow(post);
  if (board !== null && !reads.isOnBoard(reads.threadOf(post), board)) return false;
  return state === null || { visible: !head.deleted, edited: post.versions > 1, deleted: head.deleted }[state];
}

/** A hit's time and number, and a way to make the rest, which is wasted on most. */
export interface SearchMatch {
  readonly time: string;
  readonly number: number;
  hit(): SearchHit;
}

export function matchPost(
  reads: Reads,
  number: number,
  request: SearchRequest,
  phrases: readonly Phrase[],
): SearchMatch | null {
  const post = reads.post(number);
  if (!post || !passesFilters(reads, post, request)) return null;
  const versions = reads.versions(post);
  const seen = versions[0]?.time ?? post.seen;
  if (request.period !== null && !inPeriod(request.period, seen)) return null;
  const finding = findPhrases(reads, post, versions, phrases);
  if (!finding) return null;
  const time = isoTime(seen);
  const hit = (): SearchHit => {
    const { host, thread, author, deleted, board } = reads.headRow(post);
    const { text, ...place } = finding;
    const title = reads.threadOf(post)?.title ?? null;
    return {
      host,
      thread,
      post: post.post,
      number,
      title,
      author,
      board,
      time,
      deleted,
      ...place,
      excerpt: excerptOf(text, phrases),
    };
  };
  return { time, number, hit };
}
