import { Search, SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { SearchHit } from '../../query/results.js';
import { useApi } from '../lib/api.js';
import { threadTitle } from '../../export/wording.js';
import { counted } from '../lib/format.js';
import { postPath, useVariant } from '../lib/links.js';
import { useScope } from '../lib/scope.js';
import { Card, Empty, SiteName, Time } from '../parts/basics.js';
import { Loaded, Pager } from '../parts/loaded.js';
import { Page } from '../parts/page.js';
import { SitePicker } from '../parts/pickers.js';
import { Row } from '../parts/rows.js';
import { Marked } from '../parts/text.js';

const FOUND_IN: Record<SearchHit['found'], string | null> = {
  text: null,
  earlier: 'in an earlier version',
  title: 'in the title',
  author: "in the author's name",
};

function Hit({ hit }: { hit: SearchHit }): VNode {
  const place = FOUND_IN[hit.found];
  return (
    <Row
      look={hit.deleted ? 'delete' : hit.found === 'earlier' ? 'edit' : 'post'}
      title={threadTitle(hit)}
      href={postPath(hit)}
      time={<Time at={hit.time} />}
      facts={
        <>
          {hit.author !== null && <bdi>{hit.author}</bdi>}
          {hit.deleted && <span>deleted</span>}
          {place !== null && <span>found {place}</span>}
          <SiteName host={hit.host} />
        </>
      }
    >
      <Marked {...hit.excerpt} />
    </Row>
  );
}

function Results({ words }: { words: string }): VNode {
  const { host } = useScope();
  const found = useApi('/search', { q: words, host, cursor: useLocation().query.cursor });
  const page = found.error ? undefined : found.answer?.data;
  const total = page?.hits.length ? `${page.exact ? '' : 'up to '}${counted(page.total, 'post')}, latest first` : null;
  return (
    <Card title="Results" note={total}>
      <Loaded from={found} lines={10}>
        {({ hits }, { next }) => (
          <>
            {hits.length === 0 && (
              <Empty
                icon={SearchX}
                title="No post has all these words"
                advice="Try fewer words, or end one with * to match its start."
              />
            )}
            <ol class="rows">
              {hits.map((hit) => (
                <Hit key={`${hit.host} ${hit.number}`} hit={hit} />
              ))}
            </ol>
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function SearchPage(): VNode {
  const { query, route } = useLocation();
  const variant = useVariant();
  const words = query.q?.trim() ?? '';
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    field.current!.value = words;
    if (words === '') field.current!.focus();
  }, [words]);

  function submit(event: Event): void {
    event.preventDefault();
    route(variant({ q: field.current!.value.trim(), cursor: null }));
  }

  return (
    <Page title="Search" facts={<span>Every version of every post, deleted ones too</span>} controls={<SitePicker />}>
      <form class="search-box" role="search" onSubmit={submit}>
        <Search />
        <input
          ref={field}
          class="field"
          type="search"
          maxLength={300}
          aria-label="Words to search for"
          placeholder="Words, a title or an author"
        />
        <button class="button primary">Search</button>
      </form>
      {words === '' ? (
        <div class="card">
          <Empty
            icon={Search}
            tone="accent"
            title="Find posts by their words"
            advice={
              'A post must have all the words. Put a "phrase in quotes", and end a word with * to match its start.'
            }
          >
            <a class="button" href="/query">
              Ask a harder question
            </a>
          </Empty>
        </div>
      ) : (
        <Results words={words} />
      )}
    </Page>
  );
}
