// Tells from a capture how the forum marks private threads.
import type { Pick } from '../../rules/format.js';
import { isFlag, keyOf, leavesIn } from './flags.js';
import { markOf } from './set-cover.js';
import { looksLikeRemoval, PRIVATE } from './hints.js';
import type { PageKind } from './page-kind.js';
import { spread } from './lists.js';
import type { ThreadPage } from './pages.js';
import { isTrue } from './picks.js';
import { familyOf } from './routes.js';
import type { CaptureAnalysis } from './analysis.js';
import type { ParsedExchange } from './traffic.js';

export interface Privacy {
  /** Private threads have, or may have, the addresses of public ones. */
  readonly isShared: boolean;
  /** What holds on a private thread's page. A kind of page that has none cannot prove a thread public. */
  readonly marks: ReadonlyMap<PageKind, Pick>;
}

/** Threads that seem private: their form named recipients, or a guest was refused one that a member then saw. */
function suspectThreads({ writes, history, removals, all, routes }: CaptureAnalysis): {
  addressed: Set<string>;
  refused: string[];
} {
  const isMember = (value: string): boolean =>
    routes.vocabulary.loginNames.has(value.split(',')[0]!.trim().toLowerCase()) && value !== '';
  const namesReaders = ({ fields }: ParsedExchange): boolean =>
    fields.some(
      ({ name, value }) =>
        (PRIVATE.test(name) && !/^(?:0|false|)$/.test(value)) ||
        /^private(?:_\w+)?$/i.test(value) ||
        (isMember(value) && !/^(?:\w*name|author|user|poster)$/i.test(name)),
    );
  const addressed = writes
    .filter(({ does, recorded }) => does === 'new-thread' && namesReaders(recorded))
    .map(({ thread }) => thread);
  const families = new Set(history.pages.map(({ recorded }) => familyOf(routes.ofRequest(recorded))));
  const denials = all.filter(
    (one) =>
      one.method === 'GET' && [401, 403, 404].includes(one.status) && families.has(familyOf(routes.ofRequest(one))),
  );
  const refused = [...history.threads].flatMap(([thread, pages]) => {
    const isRemoved =
      removals.some((act) => act.thread === thread && act.does === 'delete-thread') ||
      all.some((one) => looksLikeRemoval(one) && one.numbers.includes(thread));
    const isDenied = denials.some(
      ({ at, address }) =>
        pages[0]!.at < at &&
        pages.some(
          ({ recorded }) => recorded.address.path === address.path && recorded.address.query === address.query,
        ),
    );
    return isDenied && !isRemoved && !pages.some(({ recorded }) => recorded.isAnonymous) ? [thread] : [];
  });
  return { addressed: new Set(addressed), refused };
}

function privateMark({ pages }: PageKind, suspects: ReadonlySet<string>, analysis: CaptureAnalysis): Pick | undefined {
  const leaves = spread(pages, 40)
    .flatMap(leavesIn)
    .filter(({ path }) => !path.includes('[*]'));
  const named: Pick[] = [
    ...leaves
      .filter(
        (leaf) =>
          isFlag(leaf) &&
          /^(?:is_?)?private_?(?:discussion|thread|topic|message|conversation)?$/i.test(keyOf(leaf.path)),
      )
      .map(({ path }) => ({ json: path })),
    ...leaves
      .filter(({ value }) => /^private(?:_\w+)?$/.test(value))
      .map(({ path, value }) => ({ json: path, is: value })),
  ];
  const isSuspect = ({ thread }: ThreadPage): boolean => suspects.has(thread);
  const [hidden, open] = [pages.filter(isSuspect), pages.filter((page) => !isSuspect(page))];
  const isSound = (mark: Pick): boolean =>
    analysis.routes.vocabulary.isPrintable(mark) &&
    !pages.some((page) => page.recorded.isAnonymous && isTrue(mark, page));
  if (hidden.length === 0) return named.find((mark) => isSound(mark) && open.some((page) => !isTrue(mark, page)));
  // Any other difference between two threads may be chance, and the next private one would then be kept.
  const worded = hidden[0]!.marks().filter(({ css = '' }) => PRIVATE.test(css) && !/^(?:a|button)\b/.test(css));
  return markOf(hidden, open, [...named, ...worded].filter(isSound));
}

export function learnPrivacy(analysis: CaptureAnalysis): Privacy {
  const { addressed, refused } = suspectThreads(analysis);
  const suspects = new Set([...addressed, ...refused]);
  const marks = new Map(
    analysis.pageKinds.flatMap((pageKind) => {
      const mark = privateMark(pageKind, suspects, analysis);
      return mark ? [[pageKind, mark] as const] : [];
    }),
  );
  return { isShared: suspects.size + marks.size > 0, marks };
}
