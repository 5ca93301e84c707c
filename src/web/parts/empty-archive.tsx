import { Radio } from 'lucide-preact';
import type { VNode } from 'preact';
import { useStatus } from '../lib/scope.js';
import { Empty } from './basics.js';
import { Page } from './page.js';

/** Stands in for every page about the archive's contents, until the first observation is stored. */
export function EmptyArchive({ title }: { title: string }): VNode {
  const { capturing, verdict } = useStatus();
  const listening =
    verdict.problems.length > 0
      ? 'Put right what the notice above says, and this page fills by itself.'
      : 'The sensor is listening. Open any thread on your forum, and this page fills by itself.';
  const advice = capturing
    ? listening
    : "Replay a capture of your forum's traffic into this archive's folder, and this page fills by itself:";
  return (
    <Page title={title}>
      <div class="card">
        <Empty icon={Radio} tone="accent" title="This archive is empty" advice={advice}>
          {capturing ? (
            <a class="button" href="/sensor">
              See what the sensor receives
            </a>
          ) : (
            <pre class="snippet">threadtap replay forum.pcap --site forum.example=auto --data DIR</pre>
          )}
        </Empty>
      </div>
    </Page>
  );
}
