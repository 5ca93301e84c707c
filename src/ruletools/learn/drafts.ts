import type { Pick } from '../../rules/format.js';
import { markOf } from './set-cover.js';
import type { PageHistory, ConfirmedWrite } from './history.js';

export interface DraftThread {
  readonly write: ConfirmedWrite;
  /** Holds on its page, and on no other thread's. */
  readonly mark: Pick;
}

const isOn = (value: string): boolean => /^(?:1|true|on|yes)$/i.test(value);

/**
 * Some engines show an author their draft as if it were a thread. A new thread is taken for one if its form switched
 * on what every other form sent as off, nobody answered it, and its page has a mark of its own.
 */
export function findDrafts(writes: readonly ConfirmedWrite[], history: PageHistory): DraftThread[] {
  return writes.flatMap((write) => {
    const pages = history.threads.get(write.thread)!;
    if (write.does !== 'new-thread' || pages.some(({ posts }) => posts.length > 1)) return [];
    const otherFields = writes.flatMap((other) => (other === write ? [] : other.recorded.fields));
    const isOddOneOut = write.recorded.fields.some(({ name, value }) => {
      const others = otherFields.filter((field) => field.name === name);
      return isOn(value) && others.length > 1 && others.every((field) => /^(?:0|false|)$/.test(field.value));
    });
    const mark =
      isOddOneOut &&
      markOf(
        pages,
        history.pages.filter((page) => !pages.includes(page)),
        pages[0]!.marks(),
      );
    return mark ? [{ write, mark }] : [];
  });
}
