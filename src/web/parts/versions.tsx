import { FileQuestion } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { VersionRow } from '../../archive/format/records.js';
import type { HistoryRow } from '../../archive/read/rows.js';
import { AUDIENCES } from '../../export/wording.js';
import { counted, duration } from '../lib/format.js';
import { useVariant } from '../lib/links.js';
import { Badge, Card, Empty, Time } from './basics.js';
import { Grounds } from './changes.js';
import { PostContent } from './content.js';
import { Snippet } from './text.js';

export const VERSIONS_A_PAGE = 10;

/** The markup as submitted or, where the write was not seen, the text with a word on why. */
export function Submitted({ version, base }: { version: VersionRow; base: string | null }): VNode {
  if (version.source !== null) return <Snippet text={version.source} />;
  return (
    <div class="content">
      <p class="faint caption">The archive has no markup for this version. This is its text as a page showed it.</p>
      <PostContent version={version} base={base} />
    </div>
  );
}

/** `at` is the place in the page of versions that the API gave. */
function Version({ post, at }: { post: HistoryRow; at: number }): VNode {
  const { show, version: wanted } = useLocation().query;
  const [version, before, ordinal] = [post.versions[at]!, post.versions[at - 1], post.from + at + 1];
  const isLatest = ordinal === post.versionCount;
  const facts = (
    <span class="meta">
      <span>
        <Time at={version.time} />
        {before && `, ${duration(Date.parse(version.time) - Date.parse(before.time))} later`}
      </span>
      <Grounds of={{ kind: ordinal === 1 ? 'post' : 'edit', evidence: version.evidence, unproven: false }} />
      {version.editor !== null && (
        <strong>
          edited by <bdi>{version.editor}</bdi>
        </strong>
      )}
    </span>
  );
  return (
    <Card
      title={`Version ${ordinal}`}
      note={facts}
      action={isLatest && post.versionCount > 1 && <Badge tone="accent">Latest</Badge>}
      target={wanted === String(ordinal)}
    >
      <div class="content padded">
        {show === 'markup' ? (
          <Submitted version={version} base={post.url} />
        ) : (
          <PostContent before={show === 'text' ? null : before} version={version} base={post.url} />
        )}
        {!version.confirmed && show !== 'markup' && (
          <p class="faint caption">No page has shown this version, so this is the submitted text.</p>
        )}
        {version.partial && (
          <p class="faint caption">The forum hid a part of this post from the readers seen so far.</p>
        )}
      </div>
    </Card>
  );
}

/** Newest first. The API's page holds one more, which the oldest here is compared with. */
export function Versions({ post }: { post: HistoryRow }): VNode {
  const variant = useVariant();
  const newest = post.from + post.versions.length;
  const places = post.versions.map((_, at) => at).slice(post.from === 0 ? 0 : 1);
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
  if (places.length === 0) {
    return (
      <a class="button" href={variant({ version: null })}>
        There is no such version. Show the latest
      </a>
    );
  }
  return (
    <>
      {newest < post.versionCount && (
        <a class="button" href={variant({ version: Math.min(newest + VERSIONS_A_PAGE, post.versionCount) })}>
          {counted(post.versionCount - newest, 'newer version')}
        </a>
      )}
      {places.reverse().map((at) => (
        <Version key={post.from + at} post={post} at={at} />
      ))}
      {post.from > 0 && (
        <a class="button" href={variant({ version: post.from + 1 })}>
          {counted(post.from + 1, 'older version')}
        </a>
      )}
    </>
  );
}

/** Each is compared with the version of its time, or the nearest on this page. */
export function Renderings({ post: { renderings, versions, url } }: { post: HistoryRow }): VNode | null {
  return renderings.length === 0 ? null : (
    <Card title="Also shown as" note="by word filters, caches and the like, with no edit">
      <ol class="rows">
        {renderings.map((rendering, at) => (
          <li key={at} class="row content">
            <p class="meta">
              <span class="lead">
                To {rendering.audience === null ? 'some readers' : AUDIENCES[rendering.audience]}
              </span>
              <span>
                first seen <Time at={rendering.time} />
              </span>
            </p>
            <PostContent
              before={versions.findLast(({ time }) => time <= rendering.time) ?? versions[0]}
              version={rendering}
              base={url}
            />
          </li>
        ))}
      </ol>
    </Card>
  );
}
