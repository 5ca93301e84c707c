import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { ApiResponse, RouteAnswers } from '../../server/answers.js';
import type { Refusal, RefusalCode } from '../../server/refusal.js';
import { address, type Parameters } from './links.js';

export const API = '/api/v1';

export class ApiError extends Error {
  constructor(
    readonly code: RefusalCode | 'OFFLINE',
    message: string,
    /** Where the fault lies in a query. */
    readonly place: { line?: number; column?: number } = {},
  ) {
    super(message);
  }
}

/** Throws only `ApiError`s. */
export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(API + path, init).catch(() => null);
  if (response?.ok) return response;
  // Partial, as a proxy in front answers with bodies of its own when the server is away.
  const refusal = (await response?.json().catch(() => null)) as Partial<Refusal> | null | undefined;
  if (refusal?.error) throw new ApiError(refusal.error.code, refusal.error.message, refusal.error);
  throw new ApiError('OFFLINE', 'the server does not answer; check that threadtap is still running');
}

export async function ask<Data>(path: string, init?: RequestInit): Promise<ApiResponse<Data>> {
  // The server is built from the same types.
  return (await (await request(path, init)).json()) as ApiResponse<Data>;
}

export const asApiError = (error: unknown): ApiError =>
  error instanceof ApiError ? error : new ApiError('OFFLINE', 'the answer was cut off');

/** Failures that may pass by themselves. Asking again cannot mend any other. */
const TRANSIENT: readonly ApiError['code'][] = ['OFFLINE', 'UNAVAILABLE', 'BUSY', 'INTERNAL'];
export const isTransient = (error: ApiError): boolean => TRANSIENT.includes(error.code);

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 10_000;

export interface RemoteData<Data> {
  /** The latest answer, which stays while the next is on its way. */
  answer?: ApiResponse<Data>;
  error?: ApiError;
  /** The person asked for something else, and that has not come yet. */
  outdated: boolean;
  reload: () => void;
}

let answersDue = 0;

/** Whether the page may still change its height. Even a late board name can wrap a line. */
export const isAnyAnswerDue = (): boolean => answersDue > 0;

/** Loads whenever `key` changes, and never while it is null. After a transient failure it retries with backoff. */
export function useRemote<Data>(
  key: string | null,
  load: (signal: AbortSignal) => Promise<ApiResponse<Data>>,
): RemoteData<Data> {
  const { url } = useLocation();
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ key?: string; answer?: ApiResponse<Data>; error?: ApiError }>({});
  const wanted = useRef({ key, url, byPerson: false });
  const moved = url !== wanted.current.url;
  // A refresh waits for the call before it, or a server slower than the refreshes would never get to answer.
  const free = moved || wanted.current.key === null || wanted.current.key === state.key;
  if (free && key !== wanted.current.key) wanted.current = { key, url, byPerson: moved };
  wanted.current.url = url;

  useEffect(() => {
    const asked = wanted.current.key;
    if (asked === null) return undefined;
    const leaving = new AbortController();
    load(leaving.signal).then(
      (answer) => leaving.signal.aborted || setState({ key: asked, answer }),
      (error) => leaving.signal.aborted || setState(({ answer }) => ({ key: asked, answer, error: asApiError(error) })),
    );
    return () => leaving.abort();
  }, [wanted.current.key, attempt]);

  const reload = (): void => setAttempt((count) => count + 1);
  const retryDelay = useRef(FIRST_RETRY_MS);
  useEffect(() => {
    const failing = state.error !== undefined && isTransient(state.error);
    const timer = failing ? setTimeout(reload, retryDelay.current) : undefined;
    retryDelay.current = failing ? Math.min(2 * retryDelay.current, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
    return () => clearTimeout(timer);
  }, [state]);

  const isDue = wanted.current.key !== null && wanted.current.key !== state.key;
  useLayoutEffect(() => {
    answersDue += Number(isDue);
    return () => void (answersDue -= Number(isDue));
  }, [isDue]);

  const outdated = wanted.current.byPerson && wanted.current.key !== state.key;
  return { answer: state.answer, error: state.error, outdated, reload };
}

/** One GET route. Null parameters put the call off, and a new `revision` repeats it. */
export function useApi<Path extends keyof RouteAnswers>(
  path: Path,
  parameters: Parameters | null = {},
  revision: string | number = '',
): RemoteData<RouteAnswers[Path]> {
  const target = address(path, parameters ?? {});
  return useRemote(parameters && `${target} ${revision}`, (signal) => ask(target, { signal }));
}

/** A number that rises every few seconds while the page is in sight. */
export function useTicks(seconds: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const tick = (): void => {
      if (!document.hidden) setTicks((count) => count + 1);
    };
    const timer = setInterval(tick, seconds * 1000);
    document.addEventListener('visibilitychange', tick);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', tick);
    };
  }, [seconds]);
  return ticks;
}
