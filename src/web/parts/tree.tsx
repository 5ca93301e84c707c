import { GitBranch, MessagesSquare } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { EventTree, TreeNode } from '../../analysis/results.js';
import { Meter } from '../charts/small.js';
import type { RemoteData } from '../lib/api.js';
import { counted, figure } from '../lib/format.js';
import { postPath } from '../lib/links.js';
import { useScopedLink } from '../lib/scope.js';
import { Badge, Card, Empty, Time } from './basics.js';
import { Loaded, Pager } from './loaded.js';

/** Deeper answers stay at this indent, so that their text keeps its room. */
const DEEPEST_INDENT = 6;

function Author({ name }: { name: string | null }): VNode {
  return name === null ? <span class="faint">Unknown author</span> : <bdi>{name}</bdi>;
}

interface NodeProps {
  host: string;
  node: TreeNode;
  /** The greatest influence shown. */
  most: number;
  indent: number;
  /** A link led to this post. */
  target: boolean;
}

function Node({ host, node, most, indent, target }: NodeProps): VNode {
  return (
    <li
      class={node.deleted ? 'node deleted' : 'node'}
      aria-level={node.depth + 1}
      aria-current={target ? 'location' : undefined}
    >
      {Array.from({ length: indent }, (_, level) => (
        <i key={level} class="rail" />
      ))}
      <div class="row-body">
        <div class="node-head">
          <a class="row-link" href={useScopedLink()(postPath({ host, ...node }))}>
            <Author name={node.author} />
          </a>
          {node.time !== null && <Time at={node.time} />}
          {node.subEvent && (
            <Badge tone="violet" icon={GitBranch}>
              Sub-event
            </Badge>
          )}
          {node.versions > 1 && <Badge tone="hot">{counted(node.versions - 1, 'edit')}</Badge>}
          {node.deleted && <Badge tone="bad">Deleted</Badge>}
        </div>
        <p class="excerpt" dir="auto">
          {node.excerpt}
        </p>
      </div>
      <div
        class={node.influence > 0 ? 'influence' : 'influence none'}
        title={`${counted(node.answers, 'direct answer')}, ${figure(node.descendants)} in all`}
      >
        <span class="unseen">Influence</span>
        <Meter share={node.influence / most} colour={node.subEvent ? 'threads' : 'views'} />
        <span class="figure">{Math.round(node.influence * 10) / 10}</span>
      </div>
    </li>
  );
}

function Nodes({ tree, nodes, flat = false }: { tree: EventTree; nodes: TreeNode[]; flat?: boolean }): VNode {
  const { post } = useLocation().query;
  const most = Math.max(1, ...[...tree.nodes, ...tree.subEvents].map(({ influence }) => influence));
  return (
    <ol class="tree">
      {nodes.map((node) => (
        <Node
          key={node.number}
          host={tree.host}
          node={node}
          most={most}
          target={!flat && post === String(node.number)}
          indent={flat ? 0 : Math.min(node.depth, DEEPEST_INDENT)}
        />
      ))}
    </ol>
  );
}

export function Tree({ from }: { from: RemoteData<EventTree> }): VNode {
  const { cursor } = useLocation().query;
  const posts = from.answer?.data.posts;
  return (
    <Card
      title="Posts"
      note={posts !== undefined && `${figure(posts)} in all, by who answered whom`}
      action={<span class="faint caption wide-only">Influence</span>}
    >
      <Loaded from={from} lines={10}>
        {(tree, { next }) =>
          tree.nodes.length === 0 && !cursor ? (
            <Empty
              icon={MessagesSquare}
              title="No posts seen"
              advice="Posts are stored when someone writes or reads them while the sensor watches."
            />
          ) : (
            <>
              <Nodes tree={tree} nodes={tree.nodes} />
              <Pager next={next} start={tree.offset > 0 && '0'} first="First posts" more="More posts" />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

export function SubEvents({ tree }: { tree: EventTree }): VNode {
  return (
    <Card title="Sub-events" note="replies that outgrew their root">
      <Nodes tree={tree} nodes={tree.subEvents.slice(0, 5)} flat />
    </Card>
  );
}
