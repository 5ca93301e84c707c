import {
  ArchiveRestore,
  Bot,
  Eraser,
  Eye,
  FolderInput,
  Heading,
  Link2,
  type LucideIcon,
  MessageSquare,
  MessageSquarePlus,
  MessageSquareWarning,
  PencilLine,
  Reply,
  ScanSearch,
  Trash2,
  TrendingUp,
} from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useScopedLink } from '../lib/scope.js';
import { Glyph, type Tone } from './basics.js';

/** Each kind of happening has one look on every page. */
export const LOOKS = {
  view: { label: 'Viewed', tone: 'accent', icon: Eye },
  thread: { label: 'New thread', tone: 'violet', icon: MessageSquarePlus },
  reply: { label: 'Reply', tone: 'info', icon: Reply },
  edit: { label: 'Edited', tone: 'hot', icon: PencilLine },
  delete: { label: 'Deleted', tone: 'bad', icon: Trash2 },
  restore: { label: 'Restored', tone: 'good', icon: ArchiveRestore },
  move: { label: 'Moved', tone: 'plain', icon: FolderInput },
  title: { label: 'Renamed', tone: 'hot', icon: Heading },
  post: { label: 'Post', tone: 'plain', icon: MessageSquare },
  burst: { label: 'Burst', tone: 'hot', icon: TrendingUp },
  watch: { label: 'Watch', tone: 'violet', icon: ScanSearch },
  link: { label: 'Link', tone: 'bad', icon: Link2 },
  rewrite: { label: 'Rewrite', tone: 'hot', icon: MessageSquareWarning },
  deletions: { label: 'Many deletions', tone: 'bad', icon: Trash2 },
  blanking: { label: 'Blanking', tone: 'bad', icon: Eraser },
  crawl: { label: 'Crawl', tone: 'plain', icon: Bot },
} as const satisfies Record<string, { label: string; tone: Tone; icon: LucideIcon }>;

interface RowProps {
  look: keyof typeof LOOKS;
  title: string;
  /** The site, board and period of this page are added, unless it names its own. */
  href: string | undefined;
  badge?: ComponentChildren;
  time: VNode;
  /** What happened, where the title only says where. */
  detail?: ComponentChildren;
  facts?: ComponentChildren;
  children?: ComponentChildren;
}

/** One entry of a list. The whole of it is the title's link. */
export function Row({ look, title, href, badge, time, detail, facts, children }: RowProps): VNode {
  const scoped = useScopedLink();
  return (
    <li class="row">
      <Glyph tone={LOOKS[look].tone} icon={LOOKS[look].icon} />
      <div class="row-body">
        <div class="row-head">
          <p>
            <a class="row-link" href={href && scoped(href)} dir="auto">
              {title}
            </a>{' '}
            {badge}
          </p>
          {time}
        </div>
        {detail && <p class="detail">{detail}</p>}
        {facts && <p class="meta">{facts}</p>}
        {children}
      </div>
    </li>
  );
}
