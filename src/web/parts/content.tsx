/** A post's words and what it points to. All is shown as text, and no picture or embed is ever loaded. */
import { Image, Link2, type LucideIcon, Paperclip } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { RenderingRow, VersionRow } from '../../archive/format/records.js';
import {
  type ComparedPassage,
  compareReferences,
  compareWords,
  type Reference,
  REFERENCE_LABELS,
  type ReferenceChange,
  referencesOf,
  referenceText,
} from '../../export/comparison.js';
import { attribution, type Paragraph, paragraphsOf, type Quoted } from '../../export/passages.js';
import { OutsideLink } from './text.js';

/** In a list's row: the characters kept beside a change, of one change, and the runs and addresses shown. */
const CONTEXT = 70;
const LONGEST_RUN = 240;
const MOST_RUNS = 25;
const MOST_ADDRESSES = 3;

/** These cut between words where a space is near, and never within a surrogate pair. */
const head = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length).replace(/\s+\S{0,15}$|[\ud800-\udbff]$/, '')} …`;
const tail = (text: string, length: number): string =>
  text.length <= length ? text : `… ${text.slice(-length).replace(/^\S{0,15}\s+|^[\udc00-\udfff]/, '')}`;

/** Leaves out the text that is far from any change. */
function shortened(runs: ComparedPassage[]): ComparedPassage[] {
  const isChange = (at: number): boolean => (runs[at]?.kind ?? 'same') !== 'same';
  const first = runs.findIndex((_, at) => isChange(at));
  const cut = ({ text, within }: ComparedPassage, at: number): string => {
    if (isChange(at) || (first < 0 && within.length === 0)) return head(text, LONGEST_RUN);
    if (!isChange(at + 1)) return head(text, CONTEXT);
    if (!isChange(at - 1)) return tail(text, CONTEXT);
    return text.length > 2 * CONTEXT ? head(text, CONTEXT) + tail(text, CONTEXT).slice(1) : text;
  };
  const start = Math.max(first - 1, 0);
  const end = first < 0 ? 6 : Math.min(start + MOST_RUNS, runs.findLastIndex((_, at) => isChange(at)) + 2);
  return runs.slice(start, end).map((run, at) => ({ ...run, text: cut(run, start + at) }));
}

function Paragraphs({ of }: { of: Paragraph<ComparedPassage>[] }): VNode {
  return (
    <>
      {of.map((paragraph, place) =>
        'runs' in paragraph ? (
          <p key={place} dir="auto">
            {paragraph.runs.map(({ kind, text }, at) =>
              kind === 'same' ? text : kind === 'added' ? <ins key={at}>{text}</ins> : <del key={at}>{text}</del>,
            )}
          </p>
        ) : (
          <blockquote key={place}>
            <cite dir="auto">{attribution(paragraph.quote)}</cite>
            <Paragraphs of={paragraph.inside} />
          </blockquote>
        ),
      )}
    </>
  );
}

/** A text with its quotes set apart and, given the one `before`, its changes marked word by word. */
export function Words({ before, after, brief }: { before?: Quoted | null; after: Quoted; brief?: boolean }): VNode {
  const paragraphs = useMemo(() => {
    const runs = compareWords(before, after);
    return paragraphsOf(brief ? shortened(runs) : runs);
  }, [before, after, brief]);
  return (
    <div class={brief ? 'excerpt' : 'prose'}>
      <Paragraphs of={paragraphs} />
    </div>
  );
}

const ICONS: Record<Reference['kind'], LucideIcon> = { link: Link2, media: Image, attachment: Paperclip };

/** The addresses are no links here, since the new one is often the harmful one. */
export function ReferenceChanges({ changes, brief }: { changes: ReferenceChange[]; brief?: boolean }): VNode | null {
  const lines = (references: Reference[], Mark: 'del' | 'ins'): VNode[] => {
    const shown = brief ? references.slice(0, MOST_ADDRESSES) : references;
    const texts = shown.map((reference) => head(referenceText(reference), brief ? LONGEST_RUN : Infinity));
    if (shown.length < references.length) texts.push(`and ${references.length - shown.length} more`);
    return texts.map((text) => (
      <dd key={Mark + text}>
        <Mark>{text}</Mark>
      </dd>
    ));
  };
  return changes.length === 0 ? null : (
    <dl class="references">
      {changes.map(({ kind, label, removed, added }) => {
        const Icon = ICONS[kind];
        return (
          <div key={kind} class="changed">
            <dt>
              <Icon /> {label}
            </dt>
            {lines(removed, 'del')}
            {lines(added, 'ins')}
          </div>
        );
      })}
    </dl>
  );
}

function References({ all, base, brief }: { all: Reference[]; base?: string | null; brief?: boolean }): VNode | null {
  const kinds = [...new Set(all.map(({ kind }) => kind))];
  return kinds.length === 0 ? null : (
    <dl class="references">
      {kinds.map((kind) => {
        const Icon = ICONS[kind];
        const ofKind = all.filter((reference) => reference.kind === kind);
        return (
          <div key={kind}>
            <dt>
              <Icon /> {REFERENCE_LABELS[kind]}
            </dt>
            {ofKind.slice(0, brief ? MOST_ADDRESSES : undefined).map(({ name, href }, at) => (
              <dd key={at}>
                <OutsideLink href={brief ? null : href} base={base}>
                  {head(name ?? href ?? '', brief ? LONGEST_RUN : Infinity)}
                </OutsideLink>
              </dd>
            ))}
          </div>
        );
      })}
    </dl>
  );
}

interface PostContentProps {
  /** To compare with. */
  before?: VersionRow | null;
  version: VersionRow | RenderingRow;
  /** The post's own address, for relative links. */
  base?: string | null;
  /** For a row of a list. */
  brief?: boolean;
}

export function PostContent({ before, version, base, brief }: PostContentProps): VNode {
  const changes = before ? compareReferences(before, version) : [];
  const added = new Set(changes.flatMap((change) => change.added.map(referenceText)));
  const unchanged = referencesOf(version).filter((reference) => !added.has(referenceText(reference)));
  const isEmpty = version.text === '' && !before?.text && unchanged.length + changes.length === 0;
  return (
    <div class="content">
      {isEmpty && <p class="faint">This version is empty.</p>}
      {(version.text !== '' || before?.text) && <Words before={before} after={version} brief={brief} />}
      <ReferenceChanges changes={changes} brief={brief} />
      {!(brief && before) && <References all={unchanged} base={base} brief={brief} />}
    </div>
  );
}

/** A change of title, marked as a change of words is. */
export function TitleChange({ from, to }: { from: string | null; to: string | null }): VNode {
  const title = (text: string | null): Quoted => ({ text: text ?? '', quotes: [] });
  return <Words before={title(from)} after={title(to)} brief />;
}
