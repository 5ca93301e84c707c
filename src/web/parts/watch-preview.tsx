import { SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { WatchMatch } from '../../analysis/results.js';
import { threadTitle } from '../../export/wording.js';
import { useApi } from '../lib/api.js';
import { counted, number } from '../lib/format.js';
import { useVariant, versionPath } from '../lib/links.js';
import { useScope } from '../lib/scope.js';
import { FIELDS, StateBadge } from './alerts.js';
import { Card, Empty, Place, Time } from './basics.js';
import { Loaded } from './loaded.js';
import { Row } from './rows.js';
import { Snippet } from './text.js';

/** JSON strings are valid YAML, whatever they hold. */
function configFor(keywords: string, host: string | undefined): string {
  const list = (words: string[]): string => words.map((word) => `\n        - ${JSON.stringify(word)}`).join('');
  const words = keywords.split(',').flatMap((word) => word.trim() || []);
  const sites = host === undefined ? '' : `\n      sites:${list([host])}`;
  return `analysis:\n  watches:\n    - name: ${JSON.stringify(words[0] ?? '')}\n      keywords:${list(words)}${sites}`;
}

export function WatchForm(): VNode {
  const { query, route } = useLocation();
  const { host } = useScope();
  const variant = useVariant();
  function submit(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    route(variant({ keywords: event.currentTarget.querySelector('input')!.value.trim(), cursor: null }));
  }
  return (
    <Card title="Try a new watch">
      <div class="content padded">
        <form class="inline-form" onSubmit={submit}>
          <input
            key={query.keywords}
            class="field"
            aria-label="Keywords"
            placeholder="pills.example, refund*"
            defaultValue={query.keywords ?? ''}
            required
          />
          <button class="button">Preview</button>
        </form>
        <p class="faint caption">
          {query.keywords
            ? 'To keep it, add this to the config file and reload the daemon:'
            : 'Words, phrases or domains, with commas between. See what they would have matched in this period.'}
        </p>
        {query.keywords && <Snippet text={configFor(query.keywords, host)} />}
      </div>
    </Card>
  );
}

function Match({ match }: { match: WatchMatch }): VNode {
  return (
    <Row
      look="watch"
      title={threadTitle(match)}
      href={versionPath(match, match.version)}
      badge={<StateBadge state={match.state} />}
      time={<Time at={match.time} />}
      facts={
        <>
          <span>
            “{match.keyword}” in {FIELDS[match.field]}
          </span>
          {match.author !== null && (
            <span>
              post by <bdi>{match.author}</bdi>
            </span>
          )}
          <Place {...match} />
        </>
      }
    >
      <p class="excerpt" dir="auto">
        {match.excerpt}
      </p>
    </Row>
  );
}

export function WatchPreview({ keywords }: { keywords: string }): VNode {
  const { host, board, from, to } = useScope();
  const preview = useApi('/preview', { host, board, from, to, keywords, limit: 25 });
  const data = preview.error ? undefined : preview.answer?.data;
  const searched = data && `${data.complete ? '' : 'the newest '}${counted(data.searched, 'post')}`;
  const shown = data && data.matches > data.latest.length ? `, the latest ${data.latest.length} here` : '';
  return (
    <Card
      title="This watch would have matched"
      note={data && `${number(data.matches)} of ${searched}${shown}`}
      action={
        <a class="link" href={useVariant()({ keywords: null })}>
          Close
        </a>
      }
    >
      <Loaded from={preview} lines={8}>
        {({ latest }) =>
          latest.length === 0 ? (
            <Empty
              icon={SearchX}
              title="Nothing in this period"
              advice="A watch matches a post's own words, title, links, pictures and attachments, and not what it quotes."
            />
          ) : (
            <ol class="rows">
              {latest.map((match) => (
                <Match key={`${match.host} ${match.number} ${match.version}`} match={match} />
              ))}
            </ol>
          )
        }
      </Loaded>
    </Card>
  );
}
