import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { HistoryRow } from '../../archive/read/rows.js';
import { type Happening, headline, threadTitle } from '../../export/wording.js';
import { useApi } from '../lib/api.js';
import { counted, when } from '../lib/format.js';
import { address, postPath, threadPath, threadPostsPath, useVariant } from '../lib/links.js';
import { useBoardName, useScopedLink, useStatus } from '../lib/scope.js';
import { Badge, Card, Notice, Segments, Time } from '../parts/basics.js';
import { justBefore } from '../parts/changes.js';
import { Awaited } from '../parts/loaded.js';
import { Page } from '../parts/page.js';
import { ForumLink } from '../parts/text.js';
import { TimelineEntry } from '../parts/timeline.js';
import { Renderings, Versions, VERSIONS_A_PAGE } from '../parts/versions.js';

const TIMELINE_ENTRIES = 30;

function Details({ post }: { post: HistoryRow }): VNode {
  const { host, latest, author, board } = post;
  const scoped = useScopedLink();
  const boardName = useBoardName(host);
  const link = (href: string, text: string): VNode => (
    <a class="link" href={scoped(href)}>
      {text}
    </a>
  );
  // Where this post's id was reused, those that it names may have been too.
  const postLink = (id: string): VNode =>
    post.superseded ? <>post {id}</> : link(postPath({ host, post: id }), `post ${id}`);
  const facts: [label: string, values: (VNode | string | null)[]][] = [
    ['Author', [author && link(address('/search', { host, author, range: 'all' }), author)]],
    ['Posted', [post.posted === null ? null : <Time at={post.posted} />]],
    ['First seen', [<Time at={post.seen} />]],
    ['Board', [board && link(address('/', { host, board }), boardName(board))]],
    ['Answers', [post.parent && postLink(post.parent)]],
    [
      'Quotes',
      (latest?.quotes ?? []).map((quote) => (
        <>
          {quote.author ?? 'Someone'}
          {quote.post !== null && <>, {postLink(quote.post)}</>}
        </>
      )),
    ],
    ...Object.entries(latest?.fields ?? {}).map(([label, value]): [string, string[]] => [
      label,
      [typeof value === 'string' ? value : JSON.stringify(value)],
    ]),
    ['MD5', [latest && <code>{latest.md5}</code>]],
  ];
  return (
    <Card title="Details">
      <dl class="facts padded">
        {facts
          .filter(([, values]) => values.some((value) => value !== null))
          .map(([label, values]) => (
            <div key={label}>
              <dt>{label}</dt>
              {values.map((value, at) => (
                <dd key={at} dir="auto">
                  {value}
                </dd>
              ))}
            </div>
          ))}
      </dl>
    </Card>
  );
}

/** Newest first, as the versions beside it are. */
function Timeline({ post }: { post: HistoryRow }): VNode | null {
  const variant = useVariant();
  // The first version is an edit if the post is older than the sensor's sight of it.
  const first = post.from === 0 && post.timeline.every(({ version }) => version !== 0) ? post.versions[0] : undefined;
  const nothingElse = { actor: null, wholeThread: false, reason: null, unproven: false, from: null, to: null };
  const start: Happening[] = first
    ? [{ ...nothingElse, kind: 'post', time: first.time, evidence: first.evidence, version: 0 }]
    : [];
  const all = [...start, ...post.timeline].sort((a, b) => a.time.localeCompare(b.time)).reverse();
  // In an edit war, the edits that are left out can still be reached from the versions.
  const shown = all.filter(({ kind }, at) => at < TIMELINE_ENTRIES || kind !== 'edit');
  return post.timeline.length === 0 ? null : (
    <Card
      title="Timeline"
      note={shown.length < all.length && `without ${counted(all.length - shown.length, 'older edit')}`}
    >
      <ol class="history">
        {shown.map((happening, at) => {
          const version = happening.version === null ? null : happening.version + 1;
          return (
            <TimelineEntry
              key={at}
              host={post.host}
              happening={happening}
              href={version ? variant({ version }) : undefined}
            >
              {version && <span>version {version}</span>}
            </TimelineEntry>
          );
        })}
      </ol>
    </Card>
  );
}

function DeletionNotice({ post: { host, thread, threadNumber, deletion } }: { post: HistoryRow }): VNode | null {
  const scoped = useScopedLink();
  if (!deletion) return null;
  const before = { number: threadNumber, at: justBefore(deletion.time) };
  return (
    <Notice tone="bad" title={`${headline(deletion)}, ${when(deletion.time, 'dated')}`}>
      <p>
        {deletion.unproven &&
          'This is not confirmed: a refused request gets the same answer, and no page has shown the outcome. '}
        {thread !== null && (
          <a class="link" href={scoped(threadPostsPath(host, thread), before)}>
            Show the thread as it was just before
          </a>
        )}
      </p>
    </Notice>
  );
}

/** `version` in the URL is the newest to show, counted from 1. A post with no id goes by its `number`. */
export function PostPage({ host, post: id }: { host: string; post?: string }): VNode {
  const { query } = useLocation();
  const variant = useVariant();
  const scoped = useScopedLink();
  const newest = Number(query.version) >= 1 ? Math.floor(Number(query.version)) : undefined;
  const limit = Math.min(newest ?? Infinity, VERSIONS_A_PAGE + 1);
  const page = { offset: newest === undefined ? null : newest - limit, limit };
  const found = useApi('/post', { host, post: id, number: query.number, ...page }, useStatus().period?.to);
  const post = found.answer?.data;
  if (!post || found.error?.code === 'NOT_FOUND') {
    return (
      <Page title={`Post ${id ?? ''}`} facts={<span>{host}</span>}>
        <div class="card">
          <Awaited from={found} lines={6} />
        </div>
      </Page>
    );
  }

  const views = {
    ...(post.versionCount > 1 ? { Changes: undefined, Text: 'text' } : { Text: undefined }),
    Markup: 'markup',
  };
  const choices = Object.entries(views).map(([label, show]) => ({
    label,
    href: variant({ show }),
    chosen: show === query.show,
  }));
  const back =
    post.thread === null
      ? undefined
      : {
          href: scoped(threadPath(host, post.thread), {
            post: post.number,
            number: post.deleted ? post.threadNumber : null,
          }),
          label: threadTitle({ title: post.threadTitle, thread: post.thread }),
        };
  return (
    <Page
      title={`${post.first ? 'Opening post' : 'Post'}${post.author === null ? '' : ` by ${post.author}`}`}
      badge={post.deleted && <Badge tone="bad">Deleted</Badge>}
      back={back}
      facts={
        <>
          <span>{host}</span>
          <span>{post.post === null ? 'id not seen yet' : `post ${post.post}`}</span>
          {post.superseded && <span>a newer post has this id</span>}
          <span>{counted(post.versionCount, 'version')}</span>
        </>
      }
      controls={
        <>
          {!post.deleted && <ForumLink url={post.url} />}
          {post.versionCount > 0 && <Segments label="Show versions as" choices={choices} />}
        </>
      }
    >
      <DeletionNotice post={post} />
      <div class="split">
        <div class="stack" aria-busy={found.outdated}>
          <Versions post={post} />
          <Renderings post={post} />
        </div>
        <div class="stack">
          <Timeline post={post} />
          <Details post={post} />
        </div>
      </div>
    </Page>
  );
}
