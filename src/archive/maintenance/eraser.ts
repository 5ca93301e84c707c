import type { Content } from '../../forum/observation.js';
import { hasErasedQuote } from '../evidence/history.js';
import { normalised } from '../evidence/similarity.js';
import type { Post, Stored, Thread } from '../format/records.js';
import type { Parts } from '../ingest/parts.js';
import { AuthorSet } from '../read/authors.js';
import type { EraseRow } from '../read/rows.js';
import { allQuotes, PassageSet } from './quotes.js';

/** What to erase from one site. */
export interface EraseTargets {
  readonly host: string;
  readonly posts?: readonly string[] | undefined;
  /** The archive's own numbers, which posts without an id have too. */
  readonly numbers?: readonly number[] | undefined;
  readonly threads?: readonly string[] | undefined;
  readonly authors?: readonly string[] | undefined;
}

/**
 * Removes the records, with any that an interrupted erasure left, and leaves tombstones. With `dryRun` it only counts.
 * The files are not rewritten here. Capture goes on at each `pause`, so every record is read afresh
 * before it is changed.
 */
export async function eraseRecords(
  parts: Parts,
  pause: () => Promise<void>,
  targets: EraseTargets,
  dryRun: boolean,
): Promise<EraseRow> {
  const { reads, writer, tombstones, removals } = parts;
  const { host } = targets;
  const result = { host, posts: 0, versions: 0, threads: 0, quoting: 0 };
  if (!reads.site(host)) return result;
  const [ids, numbers, threads] = [new Set(targets.posts), new Set(targets.numbers), new Set(targets.threads)];
  const authors = await AuthorSet.find(reads, host, targets.authors ?? [], pause);
  const unfinished = !dryRun && writer.meta.rewriteDue;
  const isMarked = (post: Post): boolean =>
    tombstones.isErasedAuthor(host, post) ||
    (!post.superseded && tombstones.has(host, 'post', post.post)) ||
    tombstones.has(host, 'thread', post.thread);
  const isTarget = (post: Post): boolean =>
    numbers.has(post.number) ||
    (post.post !== null && !post.superseded && ids.has(post.post)) ||
    (post.thread !== null && threads.has(post.thread)) ||
    authors.wrote(post) ||
    (unfinished && isMarked(post));

  if (!dryRun) {
    // Tombstones come first, so that nothing is stored again behind the scan.
    writer.setMeta({ rewriteDue: true });
    for (const id of ids) tombstones.add(host, 'post', id);
    for (const post of [...numbers].flatMap((number) => reads.post(number) ?? []))
      if (post.site === host) tombstones.addPost(post, reads.isDeleted(post));
    for (const id of threads) {
      const thread = reads.thread(host, id);
      tombstones.add(host, 'thread', id, thread?.deleted ? thread.seen : 0);
    }
    for (const name of authors.names) tombstones.add(host, 'author', name);
    for (const id of authors.ids) tombstones.add(host, 'authorId', id);
  }
  const passages = new PassageSet();
  const suspects: number[] = [];
  for await (const found of reads.posts()) {
    await pause();
    const post = found.site === host && isTarget(found) ? reads.post(found.number) : undefined;
    if (post) {
      result.posts += 1;
      result.versions += post.versions;
      if (dryRun) continue;
      for (const { content } of textsOf(parts, post)) passages.add(content);
      removals.erasedPost(post);
    } else if (found.site === host && mayNameOthers(found)) suspects.push(found.number);
  }
  for await (const found of reads.threads(host)) {
    await pause();
    const thread = writer.current(found);
    const isErased = threads.has(found.thread) || (unfinished && tombstones.has(host, 'thread', found.thread));
    if (isErased) result.threads += 1;
    if (!thread || dryRun) continue;
    if (isErased) removals.thread(thread, 'erased');
    else cleanThread(parts, thread);
  }
  if (dryRun) return result;
  // Every quote is marked before any is struck, so that two quotes of one passage fare alike.
  for (const number of suspects) {
    const post = reads.post(number);
    for (const { content } of post ? textsOf(parts, post) : [])
      for (const { text } of allQuotes(withUnlistedQuotes(content, passages).quotes))
        if (passages.has(text)) tombstones.add(host, 'words', normalised(text));
    await pause();
  }
  for (const number of suspects) {
    const post = reads.post(number);
    if (post && cleanPost(parts, post, passages)) result.quoting += 1;
    await pause();
  }
  return result;
}

function* textsOf({ reads }: Parts, post: Post): Generator<{ content: Content }> {
  yield* reads.eachVersion(post);
  yield* post.renderings;
}

function mayNameOthers({ versions, latest, renderings, timeline, notice, silentEdit }: Post): boolean {
  const isPlain = versions <= 1 && renderings.length + timeline.length === 0 && notice === null && silentEdit === null;
  return !isPlain || (latest !== null && (latest.content.quotes.length > 0 || latest.editor !== null));
}

function timelineWithoutErased({ tombstones }: Parts, { site, timeline }: Stored): Stored['timeline'] {
  return timeline.map((change) => ({ ...change, actor: tombstones.unlessErased(site, change.actor) }));
}

/** Takes out the titles that an erased author gave the thread, and their name from what they did to it. */
function cleanThread(parts: Parts, thread: Thread): void {
  const isErased = ({ actor }: { actor: string | null }): boolean => parts.tombstones.has(thread.site, 'author', actor);
  if (!thread.titles.some(isErased) && !thread.timeline.some(isErased)) return;
  // Pages would bring the present title back.
  if (isErased(thread.titles.at(-1) ?? { actor: null })) parts.tombstones.addTitle(thread);
  const titles = thread.titles.filter((title) => !isErased(title));
  parts.writer.changeThread(thread, {
    titles,
    title: titles.at(-1)?.title ?? null,
    timeline: timelineWithoutErased(parts, thread),
  });
}

/** Takes erased words and names out of someone else's post. True if it quoted them. */
function cleanPost(parts: Parts, post: Post, passages: PassageSet): boolean {
  const { reads, writer, tombstones, history } = parts;
  const { site } = post;
  const redact = (content: Content): Content => tombstones.redact(site, withUnlistedQuotes(content, passages));
  const isErased = (name: string | null): boolean => tombstones.has(site, 'author', name);
  let quotes = post.renderings.some(({ content }) => redact(content) !== content);
  let names = [post.notice, post.silentEdit?.editor ?? null, ...post.timeline.map(({ actor }) => actor)].some(isErased);
  for (const { content, editor } of reads.eachVersion(post)) {
    quotes ||= redact(content) !== content;
    names ||= isErased(editor);
  }
  if (!quotes && !names) return false;
  const versions = reads.versions(post).map((version) => ({
    ...version,
    content: redact(version.content),
    editor: tombstones.unlessErased(site, version.editor),
  }));
  const renderings = post.renderings.map((rendering) => ({ ...rendering, content: redact(rendering.content) }));
  // A rendering may show a quote that its version's own text does not attribute.
  const struck = new Set(renderings.filter(({ content }) => hasErasedQuote(content)).map(({ version }) => version));
  const cleaned = history.splice(
    { ...post, renderings },
    0,
    versions.map((version, at) => (struck.has(at) ? { ...version, source: null } : version)),
  );
  const notice = tombstones.unlessErased(site, post.notice);
  writer.savePost({ ...cleaned, sent: null, silentEdit: null, notice, timeline: timelineWithoutErased(parts, post) });
  return quotes;
}

/** Format 1 listed only the outermost quotes. Lines of one that are erased words are a quote within it. */
function withUnlistedQuotes(content: Content, passages: PassageSet): Content {
  const listed = content.quotes.map((quote) => {
    const lines =
      quote.quotes || !quote.text.includes('\n') ? [] : quote.text.split('\n').filter((line) => passages.has(line));
    return lines.length === 0 ? quote : { ...quote, quotes: lines.map((text) => ({ post: null, author: null, text })) };
  });
  return listed.every((quote, at) => quote === content.quotes[at]) ? content : { ...content, quotes: listed };
}
