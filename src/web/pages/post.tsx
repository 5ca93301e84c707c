import { FileQuestion } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { VersionRow } from '../../archive/format/records.js';
import type { HistoryRow } from '../../archive/read/rows.js';
import { useApi } from '../lib/api.js';
import { counted, duration, threadTitle } from '../lib/format.js';
import { postPath, threadPath, useVariant } from '../lib/links.js';
import { useScopedLink, useStatus } from '../lib/scope.js';
import { Badge, Card, Empty, Segments, Time } from '../parts/basics.js';
import { Awaited } from '../parts/loaded.js';
import { Page } from '../parts/page.js';
import { Diff, ForumLink, OutsideLink } from '../parts/text.js';

const VERSIONS_A_PAGE = 10;

function Version({
  version,
  before,
  ordinal,
  latest,
}: {
  version: VersionRow;
  before?: VersionRow;
  ordinal: number;
  latest: boolean;
}): VNode {
  const plain = useLocation().query.show === 'text';
  const note = (
    <>
      <Time at={version.time} />
      {before && `, ${duration(Date.parse(version.time) - Date.parse(before.time))} later`}
    </>
  );
  return (
    <Card
      title={`Version ${ordinal}`}
      note={note}
      action={latest ? <Badge tone="accent">Latest</Badge> : ordinal === 1 && <Badge tone="plain">First seen</Badge>}
    >
      <div class="padded">
        {before && !plain ? (
          <Diff before={before.text} after={version.text} />
        ) : (
          <p class="prose" dir="auto">
            {version.text}
          </p>
        )}
      </div>
    </Card>
  );
}

/** Newest first. The API's page holds one more, which the oldest here is compared with. */
function Versions({ post }: { post: HistoryRow }): VNode {
  const variant = useVariant();
  const newest = post.from + post.versions.length;
  const shown = post.versions.map((version, at) => ({
    version,
    before: post.versions[at - 1],
    ordinal: post.from + at + 1,
  }));
  const oldest = post.from === 0 ? 1 : post.from + 2;
  if (post.versionCount === 0) {
    return (
      <div class="card">
        <Empty
          icon={FileQuestion}
          title="No text is stored"
          advice="The sensor learnt of this post without seeing its text, or the text was dropped when the forum deleted it."
        />
      </div>
    );
  }
  if (post.versions.length === 0) {
    return (
      <a class="button" href={variant({ version: null })}>
        There is no such version. Show the latest
      </a>
    );
  }
  return (
    <div class="stack">
      {' '}
      {newest < post.versionCount && (
        <a class="button" href={variant({ version: Math.min(newest + VERSIONS_A_PAGE, post.versionCount) })}>
          {counted(post.versionCount - newest, 'newer version')}
        </a>
      )}
      {shown
        .filter(({ ordinal }) => ordinal >= oldest)
        .reverse()
        .map((entry) => (
          <Version key={entry.ordinal} {...entry} latest={entry.ordinal === post.versionCount} />
        ))}
      {oldest > 1 && (
        <a class="button" href={variant({ version: oldest - 1 })} onClick={() => scrollTo(0, 0)}>
          {counted(oldest - 1, 'older version')}
        </a>
      )}
    </div>
  );
}

function Details({ post }: { post: HistoryRow }): VNode {
  const { host, latest, url } = post;
  const scoped = useScopedLink();
  const linkTo = (id: string): VNode => (
    <a class="link" href={scoped(postPath({ host, post: id }))}>
      post {id}
    </a>
  );
  const facts: [label: string, values: (VNode | string | null)[]][] = [
    ['Author', [post.author]],
    ['Posted', [post.posted === null ? null : <Time at={post.posted} />]],
    ['First seen', [<Time at={post.seen} />]],
    ['Board', [post.board]],
    ['Answers', [post.parent === null ? null : linkTo(post.parent)]],
    [
      'Quotes',
      (latest?.quotes ?? []).map((quote) => (
        <>
          {quote.author ?? 'Someone'}
          {quote.post !== null && <>, {linkTo(quote.post)}</>}
        </>
      )),
    ],
    // The address is shown, not the link's text, which could name another.
    [
      'Links',
      (latest?.links ?? []).map(({ href }) => (
        <OutsideLink href={href} base={url}>
          {href}
        </OutsideLink>
      )),
    ],
    [
      'Attachments',
      (latest?.attachments ?? []).map(({ name, href }) => (
        <OutsideLink href={href} base={url}>
          {name}
        </OutsideLink>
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

/** `version` in the URL is the newest to show, counted from 1. A post without an id goes by its `number`. */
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

  const choices = [
    { label: 'Changes', href: variant({ show: null }), chosen: query.show !== 'text' },
    { label: 'Plain text', href: variant({ show: 'text' }), chosen: query.show === 'text' },
  ];
  const back =
    post.thread === null
      ? undefined
      : {
          href: scoped(threadPath(host, post.thread)),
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
          <span>{counted(post.versionCount, 'version')}</span>
        </>
      }
      controls={
        <>
          <ForumLink url={post.url} />
          {post.versionCount > 1 && <Segments label="Show versions as" choices={choices} />}
        </>
      }
    >
      <div class="split">
        <Versions post={post} />
        <Details post={post} />
      </div>
    </Page>
  );
}
