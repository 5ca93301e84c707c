import type { Pick } from '../../rules/format.js';
import type { ListLayout } from './layout.js';
import type { ThreadPage } from './pages.js';

export interface OpeningPostId {
  readonly firstId: readonly Pick[];
  readonly firstPrefix?: string;
}

/** One way in which the forum shows threads: as HTML, as JSON, or post by post. */
export interface PageKind {
  readonly layout: ListLayout;
  readonly pages: readonly ThreadPage[];
  readonly id: readonly Pick[];
  readonly thread: readonly Pick[];
  readonly openingId?: OpeningPostId;
}
