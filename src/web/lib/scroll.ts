import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { isAnyAnswerDue } from './api.js';

/** Safari refuses a page that rewrites its history entry at every scroll event. */
const SAVE_DELAY_MS = 150;
const USER_INPUTS = ['wheel', 'touchstart', 'pointerdown', 'keydown'];

function savedPosition(): number | undefined {
  return (history.state as { scrollY?: number } | null)?.scrollY;
}

/**
 * Scrolls as a browser does for ordinary pages: Back returns to the old position, and a link starts at the top, or at
 * the element marked `aria-current="location"`. The browser cannot do it, because the content comes after the navigation.
 */
export function useScrollRestoration(): void {
  const { url, path } = useLocation();
  const loading = useRef(false);

  useEffect(() => {
    history.scrollRestoration = 'manual';
    let timer: ReturnType<typeof setTimeout> | undefined;
    function save(): void {
      clearTimeout(timer);
      if (!loading.current) history.replaceState({ scrollY }, '');
    }
    function saveSoon(): void {
      clearTimeout(timer);
      timer = setTimeout(save, SAVE_DELAY_MS);
    }
    const ending = new AbortController();
    addEventListener('scroll', saveSoon, { signal: ending.signal });
    addEventListener('click', save, { capture: true, signal: ending.signal });
    // A save that is still due belongs to the entry that was left.
    addEventListener('popstate', () => clearTimeout(timer), { signal: ending.signal });
    return () => ending.abort();
  }, []);

  useLayoutEffect(() => {
    if (savedPosition() === undefined) scrollTo(0, 0);
  }, [path]);

  useLayoutEffect(() => {
    const position = savedPosition();
    const ending = new AbortController();
    function stop(): void {
      loading.current = false;
      ending.abort();
    }
    function follow(): void {
      if (ending.signal.aborted) return;
      if (position !== undefined) scrollTo(0, position);
      if (isAnyAnswerDue()) return void requestAnimationFrame(follow);
      if (position === undefined)
        document.querySelector('[aria-current=location]')?.scrollIntoView({ block: 'center' });
      stop();
    }
    loading.current = true;
    for (const input of USER_INPUTS) addEventListener(input, stop, { passive: true, signal: ending.signal });
    requestAnimationFrame(follow);
    return stop;
  }, [url]);
}
