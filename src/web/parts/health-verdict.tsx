// The sensor's verdict, as the sidebar and the top of every page show it.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { HealthState, Problem, ProblemReason, Verdict } from '../../server/health.js';
import { counted, sentence } from '../lib/format.js';
import { useScopedLink, useStatus } from '../lib/scope.js';
import { Notice, type Tone } from './basics.js';

/** The status is asked for every five seconds. */
const SILENT_SECONDS = 15;
/** More would push a page's own content out of sight. The Sensor page shows them all. */
const NOTICES_SHOWN = 2;

export const TONES: Record<HealthState, Tone> = { ok: 'good', waiting: 'plain', warning: 'hot', fault: 'bad' };

export const LABELS: Record<ProblemReason | 'ok' | 'waiting', string> = {
  ok: 'Reading posts',
  waiting: 'Waiting for a thread page',
  stalled: 'The sensor hangs',
  link_down: 'A link is down',
  no_packets: 'No packets',
  one_direction: 'One direction only',
  packets_dropped: 'Dropping packets',
  capture_loss: 'Losing traffic',
  reload_rejected: 'Reload rejected',
  no_requests: 'No requests',
  wrong_engine: 'Wrong engine',
  no_rule_fits: 'No rule fits',
  pages_without_posts: 'Pages without posts',
  posts_without_authors: 'Posts without authors',
  writes_unrecognised: 'Writes not recognised',
};

interface VerdictProps {
  verdict: Verdict;
  /** The latest request for the status failed. */
  offline: boolean;
}

/** A daemon that hangs leaves requests open and fails none, so it shows only in the age of its last answer. */
function useIsSilent(answer: object): boolean {
  const [missed, setMissed] = useState<object | null>(null);
  useEffect(() => {
    let seconds = 0;
    // A hidden tab does not ask.
    const timer = setInterval(() => {
      seconds = document.hidden ? 0 : seconds + 1;
      if (seconds >= SILENT_SECONDS) setMissed(answer);
    }, 1000);
    return () => clearInterval(timer);
  }, [answer]);
  return missed === answer;
}

export function SensorState({ verdict, offline }: VerdictProps): VNode {
  const { capturing, problem } = useStatus();
  const [worst] = verdict.problems;
  let state: [Tone, string] = capturing
    ? [TONES[verdict.state], LABELS[verdict.state === 'ok' ? 'ok' : 'waiting']]
    : ['plain', 'Serving an archive'];
  if (problem !== null) state = ['bad', 'Needs attention'];
  if (worst) state = [TONES[worst.severity], LABELS[worst.reason]];
  if (useIsSilent(verdict)) state = ['bad', 'No answer'];
  if (offline) state = ['bad', 'No connection'];
  return (
    <a class={`pulse tone-${state[0]}`} href={useScopedLink()('/sensor')}>
      {state[1]}
    </a>
  );
}

function ProblemNotice({ problem: { severity, title, advice, command } }: { problem: Problem }): VNode {
  return (
    <Notice tone={TONES[severity]} title={title}>
      <p>{advice}</p>
      <pre class="snippet cure">{command}</pre>
    </Notice>
  );
}

export function HealthNotices({ verdict, offline, all }: VerdictProps & { all: boolean }): VNode | null {
  const { problem } = useStatus();
  const scoped = useScopedLink();
  const isSilent = useIsSilent(verdict);
  if (offline) return null;
  if (isSilent) {
    return (
      <Notice tone="bad" title="threadtap does not answer">
        <p>It may hang, and then it stores nothing. If this gets no answer on its machine either, restart it.</p>
        <pre class="snippet cure">curl --max-time 5 {location.origin}/healthz</pre>
      </Notice>
    );
  }
  const { problems } = verdict;
  const shown = all ? problems : problems.slice(0, NOTICES_SHOWN);
  return (
    <>
      {problem !== null && problems.length === 0 && (
        <Notice tone="bad" title="threadtap needs attention">
          <p>{sentence(problem)}</p>
        </Notice>
      )}
      {shown.map((one) => (
        <ProblemNotice key={one.title + one.advice} problem={one} />
      ))}
      {problems.length > shown.length && (
        <a class="link" href={scoped('/sensor')}>
          {counted(problems.length - shown.length, 'more problem')}
        </a>
      )}
    </>
  );
}
