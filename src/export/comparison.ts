/** What differs between two versions of a post: its words, and what it points to. Browsers import this. */
import type { VersionRow } from '../archive/format/records.js';
import type { DiffPart } from '../archive/read/rows.js';
import { wordDiff } from '../archive/read/word-diff.js';
import { type PostPassage, passagesOf, type Quoted } from './passages.js';

export interface ComparedPassage extends PostPassage {
  readonly kind: DiffPart['kind'];
}

/** Gives the function that takes the next so many characters of a text, cut at the edges of its quotes. */
function passageReader(content: Quoted): (length: number) => PostPassage[] {
  const left = passagesOf(content).reverse();
  return (length) => {
    const taken: PostPassage[] = [];
    while (length > 0) {
      const { text, within } = left.pop()!;
      taken.push({ text: text.slice(0, length), within });
      if (text.length > length) left.push({ text: text.slice(length), within });
      length -= text.length;
    }
    return taken;
  };
}

/** The word diff, with each run placed in the quotes of its own version. With no `before`, nothing is marked. */
export function compareWords(before: Quoted | null | undefined, after: Quoted): ComparedPassage[] {
  if (!before) return passagesOf(after).map((passage) => ({ ...passage, kind: 'same' }));
  const [takeOld, takeNew] = [passageReader(before), passageReader(after)];
  return wordDiff(before.text, after.text).flatMap(({ kind, text }) => {
    const old = kind === 'added' ? [] : takeOld(text.length);
    return (kind === 'removed' ? old : takeNew(text.length)).map((passage) => ({ ...passage, kind }));
  });
}

export const REFERENCE_LABELS = { link: 'Link', media: 'Picture or video', attachment: 'Attachment' } as const;

/** Something outside the text that a post points to. */
export interface Reference {
  readonly kind: keyof typeof REFERENCE_LABELS;
  readonly href: string | null;
  /** An attachment's file name. */
  readonly name: string | null;
}

type Referring = Pick<VersionRow, 'links' | 'media' | 'attachments'> & Partial<Pick<VersionRow, 'confirmed'>>;

/** A link goes by its address, as its text could name another. */
export const referenceText = ({ name, href }: Reference): string =>
  name === null ? (href ?? '') : href === null ? name : `${name} (${href})`;

const identity = (reference: Reference): string => `${reference.kind} ${referenceText(reference)}`;

/** Each once, in the order of the post. */
export function referencesOf({ links, media, attachments }: Referring): Reference[] {
  const all: Reference[] = [
    ...links.map(({ href }) => ({ kind: 'link' as const, href, name: null })),
    ...media.map(({ href }) => ({ kind: 'media' as const, href, name: null })),
    ...attachments.map(({ href, name }) => ({ kind: 'attachment' as const, href, name })),
  ];
  return [...new Map(all.map((reference) => [identity(reference), reference])).values()];
}

export interface ReferenceChange {
  readonly kind: Reference['kind'];
  /** Such as "Link swapped". */
  readonly label: string;
  readonly removed: Reference[];
  readonly added: Reference[];
}

export function compareReferences(before: Referring, after: Referring): ReferenceChange[] {
  const [old, current] = [referencesOf(before), referencesOf(after)];
  const only = (these: Reference[], those: Reference[], kind: Reference['kind']): Reference[] => {
    const known = new Set(those.map(identity));
    return these.filter((reference) => reference.kind === kind && !known.has(identity(reference)));
  };
  // Attachments are read from pages, so a version that no page has shown seems to have none.
  const attachmentsKnown = [before, after].every((side) => side.confirmed !== false || side.attachments.length > 0);
  return (['link', 'media', 'attachment'] as const).flatMap((kind) => {
    const [removed, added] = [only(old, current, kind), only(current, old, kind)];
    if (removed.length + added.length === 0 || (kind === 'attachment' && !attachmentsKnown)) return [];
    const verb = removed.length === 0 ? 'added' : added.length === 0 ? 'removed' : 'swapped';
    return [{ kind, label: `${REFERENCE_LABELS[kind]} ${verb}`, removed, added }];
  });
}
