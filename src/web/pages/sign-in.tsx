import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { asApiError, request } from '../lib/api.js';
import { sentence } from '../lib/format.js';
import { useTabTitle } from '../parts/page.js';
import { Brand } from '../parts/sidebar.js';

export function SignIn({ done }: { done: () => void }): VNode {
  const [token, setToken] = useState('');
  const [complaint, setComplaint] = useState<string | null>(null);
  // The title of the page before may be that of a members-only thread.
  useTabTitle('Sign in');

  function submit(event: Event): void {
    event.preventDefault();
    // No token holds other characters, and a header could not carry them.
    const bearer = token.trim().replace(/[^\x21-\x7e]/g, '?');
    request('/session', { method: 'POST', headers: { Authorization: `Bearer ${bearer}` } }).then(done, (failure) => {
      const error = asApiError(failure);
      setComplaint(error.code === 'UNAUTHORIZED' ? 'That is not the token of this server.' : sentence(error.message));
    });
  }

  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={submit}>
        <Brand />
        <div class="page-title">
          <h1>Sign in</h1>
          <p class="faint">
            This archive holds deleted and members-only posts. Enter the token that threadtap was started with.
          </p>
        </div>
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
