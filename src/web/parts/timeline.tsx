import type { ComponentChildren, VNode } from 'preact';
import { type Happening, headline } from '../../export/wording.js';
import { useBoardName } from '../lib/scope.js';
import { Glyph, Time } from './basics.js';
import { Grounds } from './changes.js';
import { TitleChange } from './content.js';
import { LOOKS } from './rows.js';

interface EntryProps {
  host: string;
  happening: Happening;
  /** The post's, in a list about several. */
  author?: string | null;
  href?: string | undefined;
  current?: boolean;
  /** Further facts. */
  children?: ComponentChildren;
}

/** One entry of an `ol.history`: what happened to a post or thread, when, and how the archive knows. */
export function TimelineEntry({ host, happening, author, href, current, children }: EntryProps): VNode {
  const { tone, icon } = LOOKS[happening.kind];
  return (
    <li aria-current={current ? 'step' : undefined}>
      <Glyph tone={tone} icon={icon} />
      <div class="row-body">
        <a class="row-link" href={href} dir="auto">
          {headline(happening, useBoardName(host), author)}
        </a>
        <p class="meta">
          <Time at={happening.time} />
          {children}
          <Grounds of={happening} />
        </p>
        {happening.kind === 'title' && <TitleChange {...happening} />}
      </div>
    </li>
  );
}
