import { ChevronLeft } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { between } from '../lib/format.js';
import { useBoardName, useScope, useStatus } from '../lib/scope.js';
import { BoardPicker, PeriodPicker, SitePicker } from './pickers.js';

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

/** The site, board and period that the page is about, as facts under its title. */
function ScopeFacts(): VNode {
  const { sites } = useStatus();
  const { host, board, from, to } = useScope();
  const boardName = useBoardName(host);
  return (
    <>
      <span>{host ?? (sites.length === 1 ? sites[0]!.host : `${sites.length} sites`)}</span>
      {board !== undefined && <bdi>{boardName(board)}</bdi>}
      <span>{between(from, to)}</span>
    </>
  );
}

/** A page about the chosen site, board and period. `controls` stands in for the period's picker. */
export function ScopedPage({ title, controls, children }: Pick<PageProps, 'title' | 'controls' | 'children'>): VNode {
  const pickers = (
    <>
      <SitePicker />
      <BoardPicker />
      {controls ?? <PeriodPicker />}
    </>
  );
  return (
    <Page title={title} facts={<ScopeFacts />} controls={pickers}>
      {children}
    </Page>
  );
}
