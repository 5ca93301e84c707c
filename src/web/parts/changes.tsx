import { History } from 'lucide-preact';
import type { VNode } from 'preact';
import { deed, grounds, type Happening, repliesGone, threadTitle } from '../../export/wording.js';
import type { RouteAnswers } from '../../server/answers.js';
import { address, threadPath, threadPostsPath, versionPath } from '../lib/links.js';
import { useBoardName } from '../lib/scope.js';
import { Empty, Place, Time } from './basics.js';
import { PostContent, TitleChange } from './content.js';
import { Row } from './rows.js';

type Change = RouteAnswers['/changes'][number];

const EXPLANATIONS = {
  write: 'The sensor saw the request, and an answer that only success gets.',
  page: 'The sensor saw no request for this. It found the difference on a page, so it happened at or before this time.',
  unproven: 'A refused request gets the same answer, and no page has shown the outcome yet.',
};

/** How the archive knows. */
export function Grounds({ of }: { of: Pick<Happening, 'kind' | 'evidence' | 'unproven'> }): VNode {
  const isWeak = of.unproven || (of.evidence === 'page' && of.kind !== 'post');
  return (
    <span class={isWeak ? 'doubt' : undefined} title={EXPLANATIONS[of.unproven ? 'unproven' : of.evidence]}>
      {grounds(of)}
    </span>
  );
}

/** The moment before a change, for showing a thread as it was then. */
export const justBefore = (time: string): string => new Date(Date.parse(time) - 1).toISOString();

function changePath(change: Change): string | undefined {
  const { host, thread, threadNumber, kind, time } = change;
  if (change.number !== null) return versionPath(change, change.version);
  if (thread === null) return undefined;
  return kind === 'delete'
    ? address(threadPostsPath(host, thread), { number: threadNumber, at: justBefore(time) })
    : threadPath(host, thread);
}

function ChangeRow({ change }: { change: Change }): VNode {
  const { kind, author, actor, earlier, current, wholeThread } = change;
  return (
    <Row
      look={kind}
      title={threadTitle(change)}
      href={changePath(change)}
      time={<Time at={change.time} />}
      facts={
        <>
          <span>
            {author === null ? (
              'A'
            ) : (
              <>
                <bdi>{author}</bdi>’s
              </>
            )}{' '}
            {wholeThread ? 'thread' : 'post'} was {deed(change, useBoardName(change.host))}
            {actor !== null && actor === author && ' by its author'}
            {actor !== null && actor !== author && (
              <strong>
                {' by '}
                <bdi>{actor}</bdi>
              </strong>
            )}
            {repliesGone(change)}
          </span>
          <Grounds of={change} />
          <Place {...change} />
        </>
      }
    >
      {kind === 'title' ? (
        <TitleChange {...change} />
      ) : (
        current && <PostContent before={earlier} version={current} brief />
      )}
    </Row>
  );
}

export function ChangeList({ changes }: { changes: readonly Change[] }): VNode {
  if (changes.length === 0) {
    const advice = 'When a post is edited or deleted, it appears here with what it said before.';
    return <Empty icon={History} title="No such changes in this period" advice={advice} />;
  }
  return (
    <ol class="rows">
      {changes.map((change) => (
        <ChangeRow key={[change.time, change.kind, change.host, change.number, change.thread].join()} change={change} />
      ))}
    </ol>
  );
}
