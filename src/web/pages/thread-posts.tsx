import { Braces, Code, FileText, type LucideIcon, Mail, MessagesSquare } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { PostSummaryRow, ThreadRow } from '../../archive/read/rows.js';
import { iso, parseTime } from '../../core/time.js';
import { NO_TEXT } from '../../export/captions.js';
import type { ExportFormat } from '../../export/formats.js';
import { headline } from '../../export/wording.js';
import { API, useApi, useTicks } from '../lib/api.js';
import { localTime, number } from '../lib/format.js';
import { address, postPath, useVariant, versionPath } from '../lib/links.js';
import { useScopedLink, useStatus } from '../lib/scope.js';
import { Badge, Card, Empty, Glyph, Segments, Time } from '../parts/basics.js';
import { PostContent } from '../parts/content.js';
import { Loaded, Pager } from '../parts/loaded.js';
import { MissingThread, ThreadFrame } from '../parts/thread-frame.js';
import { TimelineEntry } from '../parts/timeline.js';
import { Submitted } from '../parts/versions.js';

const SHOWN_MOMENTS = 9;
const MOMENTS_SECONDS = 30;
const END_OF_TIME = '9999';

const DOWNLOADS: [ExportFormat, name: string, use: string, LucideIcon][] = [
  ['html', 'Web page', 'One file to read, print or send', FileText],
  ['markup', 'Original markup', 'With authors and dates, to post again', Code],
  ['json', 'JSON', 'For a script or an importer', Braces],
  ['mbox', 'Mailbox', 'mbox, for a mail program or a list archive', Mail],
];

/** The moment that the URL names, or null for the latest. */
function useMoment(): string | null {
  const time = parseTime(useLocation().query.at ?? '');
  return Number.isNaN(time) ? null : iso(time);
}

function Post({ post }: { post: PostSummaryRow }): VNode {
  const { latest, deletion, versionCount } = post;
  const scoped = useScopedLink();
  const asMarkup = useLocation().query.show === 'markup';
  return (
    <li class={post.deleted ? 'row content removed' : 'row content'}>
      <div class="node-head">
        <a class="author" href={scoped(postPath(post))}>
          <bdi>{post.author ?? 'Unknown author'}</bdi>
        </a>
        <Time at={post.posted ?? post.seen} />
        {versionCount > 1 && (
          <a href={scoped(versionPath(post, versionCount - 1))}>
            <Badge tone="hot">
              Version {versionCount}
              {latest?.editor && `, edited by ${latest.editor}`}
            </Badge>
          </a>
        )}
        {post.deleted && !deletion?.wholeThread && (
          <Badge tone="bad">{deletion ? headline(deletion) : 'Deleted'}</Badge>
        )}
      </div>
      {!latest && <p class="faint">{NO_TEXT}</p>}
      {latest &&
        (asMarkup ? <Submitted version={latest} base={post.url} /> : <PostContent version={latest} base={post.url} />)}
    </li>
  );
}

function Posts({ row: { host, thread, number: threadNumber, active } }: { row: ThreadRow }): VNode {
  const { cursor, show } = useLocation().query;
  const [at, variant] = [useMoment(), useVariant()];
  const posts = useApi('/posts', { host, thread, number: threadNumber, at, cursor }, at ?? active);
  const choices = [
    { label: 'Text', href: variant({ show: null }), chosen: show !== 'markup' },
    { label: 'Markup', href: variant({ show: 'markup' }), chosen: show === 'markup' },
  ];
  const nothing = (
    <Empty
      icon={MessagesSquare}
      title={at ? 'No post was known at this moment' : 'No posts seen'}
      advice="Posts are stored when someone writes or reads them while the sensor watches."
    />
  );
  return (
    <Card
      title={at ? 'As it stood' : 'As it stands'}
      note={at ? <Time at={at} style="instant" /> : 'with its deleted posts'}
      action={<Segments small label="Show posts as" choices={choices} />}
    >
      {posts.error?.code === 'NOT_FOUND' ? (
        nothing
      ) : (
        <Loaded from={posts} lines={12}>
          {(rows, { next }) => (
            <>
              {rows.length === 0 && nothing}
              <ol class="rows">
                {rows.map((post) => (
                  <Post key={post.number} post={post} />
                ))}
              </ol>
              <Pager next={next} first="First posts" more="More posts" />
            </>
          )}
        </Loaded>
      )}
    </Card>
  );
}

function Downloads({ row: { host, thread, number: threadNumber, seen } }: { row: ThreadRow }): VNode | null {
  const at = useMoment();
  if (at !== null && at < seen) return null;
  return (
    <Card title="Export" note={at ? 'as it stood at that moment' : 'as it stands'}>
      <ul class="rows">
        {DOWNLOADS.map(([format, name, use, icon]) => (
          <li key={format} class="row">
            <Glyph tone="accent" icon={icon} />
            <div class="row-body">
              {/* The server names the file. Without a value here the router would take the click. */}
              <a
                class="row-link"
                download="thread"
                href={address(`${API}/export`, { format, host, thread, number: threadNumber, at })}
              >
                {name}
              </a>
              <p class="meta">
                <span>{use}</span>
              </p>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function MomentPicker({ row }: { row: ThreadRow }): VNode {
  const { host, thread } = row;
  const { route } = useLocation();
  const [at, variant] = [useMoment(), useVariant()];
  // The list costs a read of every post, so it does not follow each view of a busy thread.
  const revision = `${row.posts} ${row.timeline.length} ${useTicks(MOMENTS_SECONDS)}`;
  const which = { host, thread, number: row.number, around: at ?? END_OF_TIME };
  const page = useApi('/moments', { ...which, limit: SHOWN_MOMENTS }, revision);
  const goTo = (moment: string | null): string => variant({ at: moment, cursor: null });
  function submit(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const time = Date.parse(event.currentTarget.querySelector('input')!.value);
    // The field stops at seconds, so the whole of its last one is meant.
    if (!Number.isNaN(time)) route(goTo(iso(time + 999)));
  }
  return (
    <Card
      title="Go back in time"
      action={
        at && (
          <a class="link" href={goTo(null)}>
            Latest
          </a>
        )
      }
    >
      <form class="inline-form padded flush" onSubmit={submit}>
        <input
          key={at}
          class="field"
          type="datetime-local"
          step={1}
          required
          aria-label="Moment"
          defaultValue={localTime(Date.parse(at ?? row.active))}
        />
        <button class="button">Show</button>
      </form>
      <Loaded from={page}>
        {({ moments, offset, total }) => {
          const current = moments.findLastIndex(({ time }) => at === null || time <= at);
          return (
            <>
              <ol class="history">
                {moments.map((moment, place) => (
                  <TimelineEntry
                    key={offset + place}
                    host={host}
                    happening={moment}
                    author={moment.author}
                    href={goTo(moment.time)}
                    current={place === current}
                  />
                ))}
              </ol>
              {total > moments.length && (
                <p class="card-foot faint">
                  Changes {number(offset + 1)} to {number(offset + moments.length)} of {number(total)}
                  <a class="link" href={goTo(row.seen)}>
                    First
                  </a>
                </p>
              )}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

/** A thread to read, as it stood at the moment `at` of the URL, and its exports. */
export function ThreadPostsPage({ host, thread }: { host: string; thread: string }): VNode {
  const which = { host, thread, number: useLocation().query.number };
  const at = useMoment();
  const latest = useApi('/thread', which, useStatus().period?.to);
  const earlier = useApi('/thread', at === null ? null : { ...which, at });
  const then = at === null || earlier.error ? undefined : earlier.answer?.data;
  // The forum may have given the id to another thread since.
  const isAnother = then !== undefined && then.number !== latest.answer?.data.number;
  const row = isAnother ? { ...then, deleted: true } : latest.answer?.data;
  if (!row || latest.error?.code === 'NOT_FOUND') return <MissingThread host={host} thread={thread} from={latest} />;
  return (
    <ThreadFrame row={row} title={then?.title}>
      <div class="split reader">
        <Posts row={row} />
        <div class="stack">
          <Downloads row={row} />
          <MomentPicker row={row} />
        </div>
      </div>
    </ThreadFrame>
  );
}
