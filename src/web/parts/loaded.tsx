import { ChevronLeft, ChevronRight, CircleAlert, FileQuestion, RotateCw } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { ApiResponse } from '../../server/answers.js';
import { type ApiError, isTransient, type RemoteData } from '../lib/api.js';
import { sentence } from '../lib/format.js';
import { useVariant } from '../lib/links.js';
import { Empty } from './basics.js';

function Failure({ error, retry }: { error: ApiError; retry: () => void }): VNode {
  if (error.code === 'NOT_FOUND') {
    const advice = `${sentence(error.message)} Nobody opened it while the sensor watched, or it was erased or has expired.`;
    return <Empty icon={FileQuestion} title="Not in the archive" advice={advice} />;
  }
  const advice = sentence(error.message) + (isTransient(error) ? ' It tries again by itself.' : '');
  return (
    <Empty icon={CircleAlert} tone="bad" title="This could not be loaded" advice={advice}>
      <button class="button" onClick={retry}>
        <RotateCw /> Try again
      </button>
    </Empty>
  );
}

/** What stands in for an answer that has not come: why not, or some lines to keep its place. */
export function Awaited({ from: { error, reload }, lines = 4 }: { from: RemoteData<unknown>; lines?: number }): VNode {
  if (error) return <Failure error={error} retry={reload} />;
  return (
    <div class="skeleton" aria-busy="true">
      <span class="unseen">Loading</span>
      {Array.from({ length: lines }, (_, line) => (
        <i key={line} />
      ))}
    </div>
  );
}

interface LoadedProps<Data> {
  from: RemoteData<Data>;
  lines?: number;
  children: (data: Data, answer: ApiResponse<Data>) => ComponentChildren;
}

export function Loaded<Data>({ from, lines, children }: LoadedProps<Data>): VNode {
  const { answer, error, outdated } = from;
  if (error || !answer) return <Awaited from={from} lines={lines} />;
  return (
    <div class={outdated ? 'outdated' : undefined} aria-busy={outdated}>
      {children(answer.data, answer)}
    </div>
  );
}

interface PagerProps {
  next: string | null | undefined;
  /** The cursor of the first page, or false on it, where the URL's cursor does not tell. */
  start?: string | false;
  /** What the two links say. */
  first?: string;
  more?: string;
}

/** The cursor is part of the URL, so a page can be shared and Back leads to the one before. */
export function Pager({ next, start, first = 'Newest', more = 'Older' }: PagerProps): VNode | null {
  const { cursor } = useLocation().query;
  const variant = useVariant();
  const isLater = start ?? cursor;
  if (!isLater && !next) return null;
  const toTop = (event: MouseEvent): void => {
    if (event.currentTarget instanceof Element) event.currentTarget.closest('.card, main')?.scrollIntoView();
  };
  return (
    <nav class="card-foot" aria-label="Pages">
      <span>
        {isLater && (
          <a class="button" href={variant({ cursor: start })} onClick={toTop}>
            <ChevronLeft /> {first}
          </a>
        )}
      </span>
      {next && (
        <a class="button" href={variant({ cursor: next })} onClick={toTop}>
          {more} <ChevronRight />
        </a>
      )}
    </nav>
  );
}
