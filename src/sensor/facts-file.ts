// Keeps what was learnt of each site across restarts. All of it can be learnt again, so a failure is only a warning.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { FactBook, type FactList, type SiteFacts } from '../forum/site-facts.js';

const FILE_NAME = 'sites.json';
const SAVE_DELAY_MS = 2000;

/** What a sensor has saved in this folder. */
export function readFacts(folder: string): FactList {
  try {
    return Object.entries(JSON.parse(readFileSync(join(folder, FILE_NAME), 'utf8')) as Record<string, SiteFacts>);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

export class FactsFile {
  readonly book = new FactBook();
  private timer: NodeJS.Timeout | undefined;

  /** With no folder, nothing is kept. */
  constructor(
    private readonly folder: string | undefined,
    private readonly log: Log,
  ) {
    try {
      if (folder !== undefined) this.book.add(readFacts(folder));
    } catch (error) {
      log.warn({ cause: messageOf(error) }, `cannot read ${FILE_NAME}, so each site's engine is recognised anew`);
    }
  }

  /** What was learnt since the last call, which is saved soon. */
  takeNews(): FactList {
    const news = this.book.takeNews();
    if (news.length > 0) this.timer ??= setTimeout(() => this.save(), SAVE_DELAY_MS).unref();
    return news;
  }

  save(): void {
    const isDue = this.timer !== undefined;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!isDue || this.folder === undefined) return;
    const path = join(this.folder, FILE_NAME);
    const draft = `${path}.${process.pid}`;
    try {
      writeFileSync(draft, `${JSON.stringify(Object.fromEntries(this.book.all))}\n`, { mode: 0o600 });
      renameSync(draft, path);
    } catch (error) {
      this.log.warn({ cause: messageOf(error) }, `cannot save ${path}`);
    }
  }
}
