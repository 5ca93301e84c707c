import type { Post } from '../../archive/format/records.js';
import type { Reads } from '../../archive/read/reads.js';
import { coversSite, type WatchSettings } from '../settings.js';
import { Keywords, passagesOf } from '../words/watch.js';
import type { AlertOwner } from './owner.js';

/** A reply's subject only repeats the thread's, so only an opening post has a title. */
export function titleOf(reads: Reads, post: Post): string | null {
  const thread = reads.threadOf(post);
  return thread?.opener === post.number ? thread.title : (post.opening?.title ?? null);
}

/** Raises the alerts of the configured watches. */
export class Watches {
  private readonly watches: (WatchSettings & { wanted: Keywords })[];

  constructor(
    private readonly owner: AlertOwner,
    settings: readonly WatchSettings[],
  ) {
    this.watches = settings.map((watch) => ({ ...watch, wanted: new Keywords(watch.keywords) }));
  }

  /** A post alerts each watch once, however often it is edited. */
  check(time: number, post: Post): void {
    const { reads, tables, alerts } = this.owner;
    const { site: host, thread, number } = post;
    const covering = this.watches.filter(
      ({ sites }) => sites.length === 0 || sites.some((entry) => coversSite(entry, host)),
    );
    if (covering.length === 0 || !post.latest) return;
    const passages = passagesOf(reads, host, post.latest.content, titleOf(reads, post));
    for (const { name, keywords, wanted } of covering) {
      const match = wanted.find(passages);
      if (!match || alerts.ofPost(number).some(([, alert]) => alert.kind === 'watch' && alert.watch === name)) continue;
      tables.watches.put(name, keywords);
      const version = post.versions - 1;
      this.owner.raise({ kind: 'watch', time, host, thread, post: number, version, watch: name, ...match });
    }
  }
}
