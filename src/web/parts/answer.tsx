import { Download, SearchX } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { JsonValue } from '../../query/results.js';
import type { QueryAnswer } from '../../server/answers.js';
import { type ApiError, asApiError, ask, type RemoteData, request, useRemote } from '../lib/api.js';
import { counted, number, sentence } from '../lib/format.js';
import { postPath, threadPath } from '../lib/links.js';
import { useScopedLink, useStatus } from '../lib/scope.js';
import { Card, type Column, Empty, Notice, Table } from './basics.js';
import { Loaded } from './loaded.js';

const SHOWN_ROWS = 200;

const posting = (body: object, signal?: AbortSignal): RequestInit => ({
  method: 'POST',
  headers: { 'Content-Type': 'application/json' },
  body: JSON.stringify(body),
  signal,
});

function Value({ value }: { value: JsonValue | undefined }): VNode {
  if (value === null || value === undefined) return <span class="faint">null</span>;
  if (typeof value === 'number') return <>{Number.isInteger(value) ? number(value) : Number(value.toPrecision(8))}</>;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return (
    <div class={text.length > 30 ? 'value long' : 'value'} dir="auto">
      {text}
    </div>
  );
}

/** An id links to its page where the row, or an archive of one site, tells the host. */
function AnswerTable({ columns, rows }: QueryAnswer): VNode {
  const { sites } = useStatus();
  const scoped = useScopedLink();
  const onlyHost = sites.length === 1 ? sites[0]!.host : undefined;
  const layout = columns.map((label, place): Column<readonly JsonValue[]> => {
    const [, variable, kind] = /^(\w+)\.(post|parent|thread)$/.exec(label) ?? [];
    const hostPlace = columns.indexOf(`${variable}.host`);
    function cell(row: readonly JsonValue[]): ComponentChildren {
      const [value, host] = [row[place], row[hostPlace] ?? onlyHost];
      if (kind === undefined || typeof value !== 'string' || typeof host !== 'string') return <Value value={value} />;
      return (
        <a class="link" href={scoped(kind === 'thread' ? threadPath(host, value) : postPath({ host, post: value }))}>
          {value}
        </a>
      );
    }
    return { label, cell, class: rows.some((row) => typeof row[place] === 'number') ? 'figure' : undefined };
  });
  return <Table columns={layout} rows={rows} />;
}

function Fault({ query, error: { message, place } }: { query: string; error: ApiError }): VNode {
  const line = Array.from(query.split('\n')[(place.line ?? 1) - 1] ?? '');
  const [before, rest] = [
    line.slice(0, (place.column ?? 1) - 1).join(''),
    line.slice((place.column ?? 1) - 1).join(''),
  ];
  const culprit = /^\S+/.exec(rest)?.[0] ?? ' ';
  return (
    <Notice tone="bad" title={sentence(message)}>
      {place.column !== undefined && (
        <pre class="fault">
          {before}
          <mark>{culprit}</mark>
          {rest.slice(culprit.length)}
        </pre>
      )}
    </Notice>
  );
}

interface Asked {
  query: string;
  /** Rises each time that the query is run. */
  run: number;
}

function unlessFaulty(query: string, { error, outdated }: RemoteData<unknown>, card: VNode): VNode {
  return !outdated && (error?.code === 'BAD_QUERY' || error?.code === 'LIMIT') ? (
    <Fault query={query} error={error} />
  ) : (
    card
  );
}

export function Rows({ query, run }: Asked): VNode {
  const [complaint, setComplaint] = useState<{ query: string; text: string } | null>(null);
  const answer = useRemote(`${run} ${query}`, (signal) =>
    ask<QueryAnswer>('/query', posting({ query, limit: SHOWN_ROWS }, signal)),
  );
  const data = answer.answer?.data;

  async function download(): Promise<void> {
    const file = await (await request('/query', posting({ query, format: 'csv' }))).blob();
    const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: 'query.csv' });
    link.click();
    URL.revokeObjectURL(link.href);
  }
  const complain = (error: unknown): void => setComplaint({ query, text: sentence(asApiError(error).message) });
  const save = data && data.rows.length > 0 && (
    <button class="button quiet" onClick={() => void download().catch(complain)}>
      <Download /> CSV
    </button>
  );

  return unlessFaulty(
    query,
    answer,
    <Card
      title="Answer"
      note={data && `${data.truncated ? 'the first ' : ''}${counted(data.rows.length, 'row')}`}
      action={save}
    >
      {complaint?.query === query && (
        <p class="complaint padded flush" role="alert">
          {complaint.text}
        </p>
      )}
      <Loaded from={answer} lines={6}>
        {(result) =>
          result.rows.length > 0 ? (
            <div class="answer">
              <AnswerTable {...result} />
            </div>
          ) : (
            <Empty
              icon={SearchX}
              title="No rows"
              advice="The query ran, and nothing in the archive meets all of its conditions. Leave them out one at a time to find which."
            />
          )
        }
      </Loaded>
    </Card>,
  );
}

export function Plan({ query, run }: Asked): VNode {
  const plan = useRemote(`${run} ${query}`, (signal) => ask<string[]>('/explain', posting({ query }, signal)));
  return unlessFaulty(
    query,
    plan,
    <Card title="Plan">
      <Loaded from={plan}>{(lines) => <pre class="plan padded flush">{lines.join('\n')}</pre>}</Loaded>
    </Card>,
  );
}
