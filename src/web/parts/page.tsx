import { ChevronLeft, Radio } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { between } from '../lib/format.js';
import { useScope, useStatus } from '../lib/scope.js';
import { Empty } from './basics.js';
import { PeriodPicker, SitePicker } from './pickers.js';

interface PageProps {
  title: string;
  badge?: ComponentChildren;
  /** Each child is one fact under the title. */
  facts?: ComponentChildren;
  back?: { href: string; label: string };
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, badge, facts, back, controls, children }: PageProps): VNode {
  useEffect(() => void (document.title = `${title} · threadtap`), [title]);
  return (
    <>
      <header class="page-head">
        <div class="page-title">
          {back && (
            <a class="crumb" href={back.href}>
              <ChevronLeft /> <bdi class="clip">{back.label}</bdi>
            </a>
          )}
          <div class="cluster">
            <h1 dir="auto">{title}</h1>
            {badge}
          </div>
          {facts && <p class="meta">{facts}</p>}
        </div>
        {controls && <div class="cluster">{controls}</div>}
      </header>
      {children}
    </>
  );
}

function NoData(): VNode {
  return (
    <div class="card">
      {useStatus().capturing ? (
        <Empty
          icon={Radio}
          tone="accent"
          title="Listening for the first thread"
          advice="Open any thread on your forum, and this page fills by itself. If it stays empty, check what the mirror port carries:"
        >
          <pre class="snippet">threadtap doctor --interface eth1</pre>
          <a class="button" href="/sensor">
            See what the sensor receives
          </a>
        </Empty>
      ) : (
        <Empty
          icon={Radio}
          tone="accent"
          title="This archive is empty"
          advice="Replay a capture of your forum's traffic into this archive's folder, and this page fills by itself:"
        >
          <pre class="snippet">threadtap replay forum.pcap --site forum.example=phpbb --data DIR</pre>
        </Empty>
      )}
    </div>
  );
}

/** A page about the chosen site and period. */
export function ScopedPage({ title, children }: Pick<PageProps, 'title' | 'children'>): VNode {
  const { period, sites } = useStatus();
  const { host, from, to } = useScope();
  if (period === null) {
    return (
      <Page title={title}>
        <NoData />
      </Page>
    );
  }
  const facts = (
    <>
      <span>{host ?? (sites.length === 1 ? sites[0]!.host : `${sites.length} sites`)}</span>
      <span>{between(from, to)}</span>
    </>
  );
  const pickers = (
    <>
      <SitePicker />
      <PeriodPicker />
    </>
  );
  return (
    <Page title={title} facts={facts} controls={pickers}>
      {children}
    </Page>
  );
}
