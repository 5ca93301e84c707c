import { Search, SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { threadTitle } from '../../export/wording.js';
import type { SearchHit } from '../../query/results.js';
import { API, useApi } from '../lib/api.js';
import { counted } from '../lib/format.js';
import { address, type Parameters, useVariant, versionPath } from '../lib/links.js';
import { PeriodDefaults, useScope, useScopedLink } from '../lib/scope.js';
import { Badge, Card, Empty, Notice, Place, Segments, Time } from '../parts/basics.js';
import { Loaded, Pager } from '../parts/loaded.js';
import { ScopedPage } from '../parts/page.js';
import { Row } from '../parts/rows.js';
import { Marked } from '../parts/text.js';

const INDEXING_RETRY_MS = 3000;

const FOUND_IN: Record<SearchHit['found'] | NonNullable<SearchHit['within']>, string | null> = {
  text: null,
  earlier: 'in an earlier version',
  title: 'in the title',
  author: "in the author's name",
  quote: 'in words that it quotes',
  link: 'in an address',
  source: 'in its markup',
  rendering: 'in a text that some readers were shown',
};

const STATES = { '': 'Any state', visible: 'Visible', edited: 'Edited', deleted: 'Deleted' };

function Hit({ hit }: { hit: SearchHit }): VNode {
  const places = [hit.within && FOUND_IN[hit.within], FOUND_IN[hit.found]].filter(Boolean);
  const show = hit.within === 'source' ? 'markup' : null;
  return (
    <Row
      look={hit.deleted ? 'delete' : hit.found === 'earlier' ? 'edit' : 'post'}
      title={threadTitle(hit)}
      href={address(versionPath(hit, hit.found === 'earlier' ? hit.version : null), { show })}
      badge={hit.deleted && <Badge tone="bad">Post deleted</Badge>}
      time={<Time at={hit.time} />}
      facts={
        <>
          {hit.author !== null && <bdi>{hit.author}</bdi>}
          {places.length > 0 && <span class="doubt">found {places.join(', ')}</span>}
          <Place {...hit} />
        </>
      }
    >
      <div class="excerpt">
        {hit.within === 'quote' ? (
          <blockquote>
            <Marked {...hit.excerpt} />
          </blockquote>
        ) : (
          <Marked {...hit.excerpt} />
        )}
      </div>
    </Row>
  );
}

/** Advises only what can help: dropping the filters that are set, or words where there are several. */
function NoHits({ words, filters }: { words: string; filters: Parameters }): VNode {
  const variant = useVariant();
  const isFiltered = Object.values(filters).some(Boolean);
  const advice = [
    isFiltered && 'Only the posts that pass the filters were searched.',
    /\s/.test(words) && 'A post must have all the words, so try fewer.',
    words !== '' && !/[*"]/.test(words) && 'Words match whole; end one with * to match its start.',
    'The archive holds only the posts that someone wrote or read while the sensor watched.',
  ];
  const cleared = Object.fromEntries(Object.keys(filters).map((name) => [name, null]));
  return (
    <Empty icon={SearchX} title="No post matches" advice={advice.filter(Boolean).join(' ')}>
      {isFiltered && words !== '' && (
        <a class="button" href={variant({ ...cleared, range: null, cursor: null })}>
          Search everything
        </a>
      )}
    </Empty>
  );
}

function Results({ words, run }: { words: string; run: number }): VNode {
  const { host, board, from, to, range } = useScope();
  const { author, state, sort, cursor } = useLocation().query;
  const variant = useVariant();
  const filters = { host, board, author, state, ...(range !== 'all' && { from, to }) };
  const found = useApi('/search', { q: words, ...filters, sort, cursor }, run);
  const page = found.error ? undefined : found.answer?.data;
  useEffect(() => {
    const timer = page?.unsearched ? setTimeout(found.reload, INDEXING_RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [page]);
  const orders = [
    { label: 'Newest first', href: variant({ sort: null, cursor: null }), chosen: sort !== 'oldest' },
    { label: 'Oldest first', href: variant({ sort: 'oldest', cursor: null }), chosen: sort === 'oldest' },
  ];
  return (
    <>
      {page && page.unsearched > 0 && (
        <Notice tone="info" title={`The archive is being indexed: ${counted(page.unsearched, 'post')} to go`}>
          <p>Until then some hits may be missing. This list fills by itself.</p>
        </Notice>
      )}
      <Card
        title="Results"
        note={page && page.hits.length > 0 && `${page.exact ? '' : 'up to '}${counted(page.total, 'post')}`}
        action={<Segments small label="Order" choices={orders} />}
      >
        <Loaded from={found} lines={10}>
          {({ hits, unsearched }, { next }) => (
            <>
              {hits.length === 0 && unsearched === 0 && !next && <NoHits words={words} filters={filters} />}
              <ol class="rows">
                {hits.map((hit) => (
                  <Hit key={`${hit.host} ${hit.number}`} hit={hit} />
                ))}
              </ol>
              <Pager next={next} first="First hits" more="More hits" />
            </>
          )}
        </Loaded>
        {author && page && page.hits.length > 0 && <AuthorExport host={host} author={author} />}
      </Card>
    </>
  );
}

/** For a member who asks what is held about them. */
function AuthorExport({ host, author }: { host: string | undefined; author: string }): VNode {
  const formats = { CSV: 'csv', 'JSON lines': 'jsonl', mbox: 'mbox' };
  return (
    <div class="card-foot wrapping">
      <span class="faint">
        Export all posts by <bdi>{author}</bdi>
      </span>
      <span class="cluster">
        {Object.entries(formats).map(([label, format]) => (
          <a key={format} class="button" download="posts" href={address(`${API}/export`, { format, host, author })}>
            {label}
          </a>
        ))}
      </span>
    </div>
  );
}

function Finder(): VNode {
  const { query, route, url } = useLocation();
  const variant = useVariant();
  const scoped = useScopedLink();
  const [words, author, state] = [query.q?.trim() ?? '', query.author ?? '', query.state ?? ''];
  const [run, setRun] = useState(0);
  const wordsField = useRef<HTMLInputElement>(null);
  const authorField = useRef<HTMLInputElement>(null);
  useEffect(() => {
    wordsField.current!.value = words;
    authorField.current!.value = author;
    if (words === '' && author === '') wordsField.current!.focus();
  }, [words, author]);

  function search(changes: Parameters = {}): void {
    const typed = { q: wordsField.current!.value.trim(), author: authorField.current!.value.trim() };
    const target = variant({ ...typed, ...changes, cursor: null });
    setRun(run + 1);
    route(target, target === url);
  }
  function submit(event: Event): void {
    event.preventDefault();
    search();
  }

  return (
    <>
      <form class="search-box" role="search" onSubmit={submit}>
        <label class="words">
          <Search />
          <input
            ref={wordsField}
            class="field"
            type="search"
            maxLength={300}
            aria-label="Words to search for"
            placeholder="Words, a title or a link"
          />
        </label>
        <input ref={authorField} class="field" maxLength={300} aria-label="Author" placeholder="Any author" />
        <select
          class="field"
          aria-label="State"
          value={state}
          onChange={(event) => search({ state: event.currentTarget.value })}
        >
          {Object.entries(STATES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <button class="button primary">Search</button>
      </form>
      {words + author + state === '' ? (
        <div class="card">
          <Empty
            icon={Search}
            tone="accent"
            title="Search every version of every post, deleted ones too"
            advice={
              'A post must have all the words. Put a "phrase in quotes", and end a word with * to match its start.'
            }
          >
            <a class="button" href={scoped('/query')}>
              Ask a harder question
            </a>
          </Empty>
        </div>
      ) : (
        <Results words={words} run={run} />
      )}
    </>
  );
}

export const SearchPage = (): VNode => (
  <PeriodDefaults.Provider value={{ range: 'all' }}>
    <ScopedPage title="Search">
      <Finder />
    </ScopedPage>
  </PeriodDefaults.Provider>
);
