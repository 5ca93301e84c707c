import { CircleAlert, Compass } from 'lucide-preact';
import type { AnyComponent, VNode } from 'preact';
import { useEffect, useErrorBoundary, useRef, useState } from 'preact/hooks';
import { Route, Router, useLocation } from 'preact-iso/router';
import { type ApiError, asApiError, request, useApi, useTicks } from './lib/api.js';
import { sentence } from './lib/format.js';
import { BoardsContext, StatusContext, useScopedLink, useStatus } from './lib/scope.js';
import { useScrollRestoration } from './lib/scroll.js';
import { AlertPage } from './pages/alert.js';
import { AlertsPage } from './pages/alerts.js';
import { ChangesPage } from './pages/changes.js';
import { CoveragePage } from './pages/coverage.js';
import { CrawlingPage } from './pages/crawling.js';
import { OverviewPage } from './pages/overview.js';
import { PostPage } from './pages/post.js';
import { QueryPage } from './pages/query.js';
import { ReportPage } from './pages/report.js';
import { SearchPage } from './pages/search.js';
import { SensorPage } from './pages/sensor.js';
import { SignIn, useSignInLink } from './pages/sign-in.js';
import { ThreadPage } from './pages/thread.js';
import { ThreadPostsPage } from './pages/thread-posts.js';
import { TopicPage, TopicsPage } from './pages/topics.js';
import { Empty, Notice } from './parts/basics.js';
import { EmptyArchive } from './parts/empty-archive.js';
import { HealthNotices } from './parts/health-verdict.js';
import { Awaited } from './parts/loaded.js';
import { Page } from './parts/page.js';
import { Sidebar } from './parts/sidebar.js';

/** A page loads again when the status shows newer data. */
const STATUS_SECONDS = 5;
const BOARDS_SECONDS = 60;

function DeadEnd({ broken = false }: { broken?: boolean }): VNode {
  return (
    <Page title={broken ? 'This page failed' : 'No such page'}>
      <div class="card">
        <Empty
          icon={broken ? CircleAlert : Compass}
          title={broken ? 'This address could not be shown' : 'Nothing is at this address'}
          advice="Check the link for a missing or mistyped part."
        >
          <a class="button" href={useScopedLink()('/')}>
            Go to the overview
          </a>
        </Empty>
      </div>
    </Page>
  );
}

/** The pages about the archive's contents, each with the heading that it has while the archive is empty. */
const ARCHIVE_PAGES = [
  ['/', 'Overview', OverviewPage],
  ['/topics', 'Topics', TopicsPage],
  ['/topics/:host/:thread', 'Topic', TopicPage],
  ['/alerts', 'Alerts', AlertsPage],
  ['/alerts/:id', 'Alert', AlertPage],
  ['/crawling', 'Crawling', CrawlingPage],
  ['/report', 'Report', ReportPage],
  ['/changes', 'Changes', ChangesPage],
  ['/threads/:host/:thread', 'Thread', ThreadPage],
  ['/threads/:host/:thread/posts', 'Thread', ThreadPostsPage],
  ['/posts/:host/:post?', 'Post', PostPage],
  ['/search', 'Search', SearchPage],
  ['/query', 'Query', QueryPage],
  ['/coverage', 'Coverage', CoveragePage],
] as const;

function Pages({ complete }: { complete: boolean }): VNode {
  // Its typings give `any`.
  const [error] = useErrorBoundary() as [unknown, unknown];
  const { period, sites } = useStatus();
  const empty = period === null;
  const boards = useApi('/boards', {}, `${sites.length} ${useTicks(BOARDS_SECONDS)}`);
  if (error) return <DeadEnd broken />;
  // With a part of a cluster missing, the archive may only seem empty.
  const standIn = complete ? EmptyArchive : Page;
  return (
    <BoardsContext.Provider value={boards.answer?.data ?? []}>
      <Router key={empty}>
        {[
          ...ARCHIVE_PAGES.map(([path, title, page]) => (
            <Route key={path} path={path} component={(empty ? standIn : page) as AnyComponent<object>} {...{ title }} />
          )),
          <Route key="sensor" path="/sensor" component={SensorPage} />,
          <Route key="default" default component={DeadEnd} />,
        ]}
      </Router>
    </BoardsContext.Provider>
  );
}

function useSearchKey(): void {
  const { route } = useLocation();
  const search = useScopedLink()('/search');
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const typing = event.target instanceof Element && event.target.matches('input, textarea, select');
      if (event.key !== '/' || typing || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const field = document.querySelector<HTMLInputElement>('input[type=search]');
      if (field) field.focus();
      else route(search);
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [search]);
}

export function App(): VNode {
  const { path } = useLocation();
  const link = useSignInLink(() => status.reload());
  const status = useApi('/status', link.pending ? null : {}, useTicks(STATUS_SECONDS));
  const main = useRef<HTMLElement>(null);
  const [signOutFailure, setSignOutFailure] = useState<ApiError | null>(null);
  useSearchKey();
  useScrollRestoration();

  // After a link, the keyboard and a screen reader start at the new page, unless that took the focus itself.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

  if (status.error?.code === 'UNAUTHORIZED') return <SignIn done={status.reload} linkComplaint={link.complaint} />;
  if (!status.answer) return <Awaited from={status} lines={0} />;

  const { data, missing } = status.answer;
  function signOut(): void {
    setSignOutFailure(null);
    request('/session', { method: 'DELETE' }).then(status.reload, (failure) => {
      setSignOutFailure(asApiError(failure));
      scrollTo(0, 0);
    });
  }
  return (
    <StatusContext.Provider value={data}>
      <div class="shell">
        <a class="button skip" href="#main">
          Skip to the content
        </a>
        <Sidebar offline={status.error !== undefined} signOut={signOut} />
        <main id="main" class="stack" ref={main} tabIndex={-1}>
          {signOutFailure && (
            <Notice tone="bad" title="Signing out failed, so you are still signed in">
              <p>{sentence(signOutFailure.message)} Then sign out again.</p>
            </Notice>
          )}
          {status.error && (
            <Notice tone="bad" title="This page may be out of date">
              <p>{sentence(status.error.message)} It tries again every few seconds.</p>
            </Notice>
          )}
          <HealthNotices verdict={data.verdict} offline={status.error !== undefined} all={path === '/sensor'} />
          {missing.length > 0 && (
            <Notice tone="hot" title="Part of the cluster is missing, so what you see is incomplete">
              <ul>
                {missing.map((part) => (
                  <li key={part}>{part}</li>
                ))}
              </ul>
            </Notice>
          )}
          {data.period === null && missing.length === 0 && path === '/sensor' && (
            <Notice tone="info" title="This archive is empty" />
          )}
          <Pages key={path} complete={missing.length === 0} />
        </main>
      </div>
    </StatusContext.Provider>
  );
}
