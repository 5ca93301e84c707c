import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { asApiError, request } from '../lib/api.js';
import { sentence } from '../lib/format.js';
import { useTabTitle } from '../parts/page.js';
import { Brand } from '../parts/sidebar.js';

/** Gives null once signed in, or else why not. */
function signIn(token: string, ifWrong: string): Promise<string | null> {
  // No token holds other characters, and a header could not carry them.
  const bearer = token.trim().replace(/[^\x21-\x7e]/g, '?');
  return request('/session', { method: 'POST', headers: { Authorization: `Bearer ${bearer}` } }).then(
    () => null,
    (failure) => (asApiError(failure).code === 'UNAUTHORIZED' ? ifWrong : sentence(asApiError(failure).message)),
  );
}

/** Takes the token of a sign-in link out of the address bar and the tab's history. */
function takeLinkToken(): string | null {
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (token !== null) history.replaceState(null, '', location.pathname + location.search);
  return token;
}

/** Signs in by `#token=`, also where that is pasted into a tab that is open. A browser sends no server the fragment. */
export function useSignInLink(done: () => void): { pending: boolean; complaint: string | null } {
  const [token, setToken] = useState(takeLinkToken);
  const [complaint, setComplaint] = useState<string | null>(null);
  useEffect(() => {
    const onHashChange = (): void => setToken(takeLinkToken());
    addEventListener('hashchange', onHashChange);
    return () => removeEventListener('hashchange', onHashChange);
  }, []);
  useEffect(() => {
    if (token === null) return;
    void signIn(token, "The link's token is not that of this server.").then((outcome) => {
      setComplaint(outcome);
      setToken(null);
      done();
    });
  }, [token]);
  return { pending: token !== null, complaint };
}

export function SignIn({ done, linkComplaint }: { done: () => void; linkComplaint: string | null }): VNode {
  const [token, setToken] = useState('');
  const [formComplaint, setComplaint] = useState<string | null>(null);
  const complaint = formComplaint ?? linkComplaint;
  // The title of the page before may be that of a members-only thread.
  useTabTitle('Sign in');

  function submit(event: Event): void {
    event.preventDefault();
    void signIn(token, 'That is not the token of this server.').then((outcome) =>
      outcome === null ? done() : setComplaint(outcome),
    );
  }

  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={submit}>
        <Brand />
        <div class="page-title">
          <h1>Sign in</h1>
          <p class="faint">
            This archive holds deleted and members-only posts. Enter its token, or open the link that this prints on its
            machine:
          </p>
        </div>
        <pre class="snippet">threadtap link --data DIR</pre>
        <label class="labelled">
          Token
          <input
            class="field"
            type="password"
            autocomplete="current-password"
            required
            autofocus
            aria-invalid={complaint !== null}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
        </label>
        {complaint && (
          <p class="complaint" role="alert">
            {complaint}
          </p>
        )}
        <button class="button primary">Sign in</button>
      </form>
    </main>
  );
}
