import type { Log } from '../core/log.js';
import type { Archive } from '../archive/archive.js';
import type { QueryCounters } from './counts.js';
import type { Indexer } from './index/indexer.js';
import { IndexJournal } from './index/journal.js';
import { queryLimits, type QueryLimits } from './limits.js';

export interface QueryIndexOptions {
  readonly limits?: Partial<QueryLimits>;
  readonly counters?: QueryCounters;
  readonly log?: Log;
}

/**
 * The query indexes of one archive. On the capture path it only notes what has changed; the code that indexes is loaded
 * when it is first needed. Queries are exact however far behind the indexes are.
 */
export class QueryIndex {
  limits: QueryLimits;
  readonly counters: QueryCounters;
  /** How many queries are being answered. */
  running = 0;
  private readonly journal: IndexJournal;
  private loading: Promise<Indexer> | undefined;

  private constructor(
    readonly archive: Archive,
    private readonly options: QueryIndexOptions,
  ) {
    this.limits = { ...queryLimits, ...options.limits };
    this.counters = options.counters ?? { add() {}, set() {} };
    this.journal = new IndexJournal(archive);
  }

  /** Call it before anything is applied to the archive. */
  static attach(archive: Archive, options: QueryIndexOptions = {}): QueryIndex {
    const index = new QueryIndex(archive, options);
    const { journal } = index;
    const scrub = async (): Promise<void> => {
      if (journal.everIndexed) await (await index.indexer()).settle();
    };
    archive.follow({
      event: (event) => journal.event(event),
      postChanged: (before, after) => journal.postChanged(before, after),
      threadChanged: (before, after) => journal.threadChanged(before, after),
      erased: scrub,
      expired: scrub,
      closing: async () => (await index.loading)?.close(),
    });
    return index;
  }

  configure(limits: Partial<QueryLimits>): void {
    this.limits = { ...queryLimits, ...limits };
  }

  /**
   * Indexes for about `budgetMs`, with a pause every few milliseconds, and tells whether more is waiting. A few changes
   * are left to gather for some seconds, so it is cheap to call often. With `Infinity` it does all that there is.
   */
  async catchUp(budgetMs: number): Promise<boolean> {
    return (await this.indexer()).catchUp(budgetMs);
  }

  indexer(): Promise<Indexer> {
    return (this.loading ??= import('./index/indexer.js').then(({ Indexer }) =>
      Indexer.open(this.archive, this.journal, {
        limits: () => this.limits,
        counters: this.counters,
        log: this.options.log,
      }),
    ));
  }
}
