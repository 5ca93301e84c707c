import { ChevronLeft } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { between } from '../lib/format.js';
import { useScope, useStatus } from '../lib/scope.js';
import { PeriodPicker, SitePicker } from './pickers.js';

interface PageProps {
  title: string;
  badge?: ComponentChildren;
  /** Each child is one fact under the title. */
  facts?: ComponentChildren;
  back?: { href: string; label: string };
  controls?: ComponentChildren;
  children?: ComponentChildren;
}

export function useTabTitle(title: string): void {
  useLayoutEffect(() => void (document.title = `${title} · threadtap`), [title]);
}

export function Page({ title, badge, facts, back, controls, children }: PageProps): VNode {
  useTabTitle(title);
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

/** A page about the chosen site and period. */
export function ScopedPage({ title, children }: Pick<PageProps, 'title' | 'children'>): VNode {
  const { sites } = useStatus();
  const { host, from, to } = useScope();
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
