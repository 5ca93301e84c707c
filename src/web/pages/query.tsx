import { Play, SquareTerminal } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { EXAMPLE_QUERIES } from '../../query/examples.js';
import { useApi } from '../lib/api.js';
import { useVariant } from '../lib/links.js';
import { Plan, Rows } from '../parts/answer.js';
import { Card, Empty } from '../parts/basics.js';
import { Loaded } from '../parts/loaded.js';
import { Page } from '../parts/page.js';

function Examples({ current }: { current: string }): VNode {
  const variant = useVariant();
  return (
    <Card title="Examples">
      <ul class="examples">
        {EXAMPLE_QUERIES.map(({ question, text }) => (
          <li key={question}>
            <a
              href={variant({ q: text, plan: null })}
              aria-current={text === current || undefined}
              onClick={() => scrollTo(0, 0)}
            >
              {question}
            </a>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Labels(): VNode {
  return (
    <Card title="Labels" note="in this archive">
      <Loaded from={useApi('/labels')}>
        {(labels) => (
          <div class="stack padded flush">
            {Object.entries(labels).map(([collection, paths]) => (
              <div key={collection} class="labels">
                <h3>{collection}</h3>
                {paths.map((path) => (
                  <code key={path}>{path}</code>
                ))}
              </div>
            ))}
            <p class="faint caption">
              In a path, <code>#</code> is any run of labels, and <code>%</code> any part of one.
            </p>
          </div>
        )}
      </Loaded>
    </Card>
  );
}

export function QueryPage(): VNode {
  const { query, route } = useLocation();
  const variant = useVariant();
  const asked = query.q ?? '';
  const [draft, setDraft] = useState(asked);
  const [runs, setRuns] = useState(0);
  useEffect(() => setDraft(asked), [asked]);

  function run(event: Event, plan = false): void {
    event.preventDefault();
    setRuns(runs + 1);
    route(variant({ q: draft.trim(), plan: plan ? 1 : null }), draft.trim() === asked);
  }

  const Outcome = query.plan ? Plan : Rows;
  return (
    <Page title="Query" facts={<span>Ask the archive anything, with select, from and where</span>}>
      <div class="split workbench">
        <div class="stack">
          <form class="card editor" onSubmit={run}>
            <textarea
              aria-label="Query"
              placeholder={'select p.post, p.author\nfrom post p\nwhere p.text like "%spare wheel%"'}
              rows={Math.min(Math.max(draft.split('\n').length, 5), 16)}
              spellcheck={false}
              autocapitalize="off"
              value={draft}
              onInput={(event) => setDraft(event.currentTarget.value)}
              onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && run(event)}
            />
            <div class="card-foot">
              <div class="cluster">
                <button class="button primary" disabled={draft.trim() === ''}>
                  <Play /> Run
                </button>
                <button
                  class="button"
                  type="button"
                  disabled={draft.trim() === ''}
                  onClick={(event) => run(event, true)}
                >
                  Explain
                </button>
              </div>
              <span class="faint wide-only">Ctrl + Enter runs it</span>
            </div>
          </form>
          {asked === '' ? (
            <div class="card">
              <Empty
                icon={SquareTerminal}
                tone="accent"
                title="Write a query, or start from an example"
                advice="Queries only read. Every version, quote, link, attachment and code block can be reached."
              />
            </div>
          ) : (
            <Outcome key={asked} query={asked} run={runs} />
          )}
        </div>
        <div class="stack">
          <Examples current={asked} />
          <Labels />
        </div>
      </div>
    </Page>
  );
}
