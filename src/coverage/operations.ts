import { z } from 'zod';
import type { Operation } from '../core/operation.js';
import { pacer } from '../core/pacer.js';
import type { Archive } from '../archive/archive.js';
import { defineTable } from '../kv/table.js';
import { coverageReport, type CoverageReport } from './report.js';

type Context = { readonly archive: Archive };

/** By site. A report holds counts and board names, and nothing of any post. */
const REPORTS = defineTable<CoverageReport>('cr');

/** Few enough to look up without holding up capture. */
export const POSTS_PER_LOOKUP = 250;

const RECENT_POSTS = 5000;

/** The latest report of each site that has one. */
export const readCoverage: Operation<Context, Record<string, never>, CoverageReport> = {
  name: 'coverage.coverage',
  params: z.object({}),
  async *run({ archive }) {
    for await (const [, report] of archive.table(REPORTS).range()) yield report;
  },
};

export const keepCoverage: Operation<Context, CoverageReport, never> = {
  name: 'coverage.keep',
  params: coverageReport,
  async *run({ archive }, report) {
    archive.table(REPORTS).put(report.host, report);
    await archive.commit();
    yield* [];
  },
};

/** Those of the posts whose text the archive held before a time. A sensor also stores the pages that the sampler asks for. */
export const findHeld: Operation<Context, { host: string; posts: string[]; before: number }, { post: string }> = {
  name: 'coverage.held',
  params: z.object({ host: z.string(), posts: z.array(z.string()).max(POSTS_PER_LOOKUP), before: z.number() }),
  *run({ archive }, { host, posts, before }) {
    for (const id of posts) {
      const post = archive.reads.postById(host, id);
      if (post?.latest && post.seen < before) yield { post: id };
    }
  },
};

/** The highest id among the site's posts that were stored last before a time. */
export const findRecentId: Operation<Context, { host: string; before: number }, number> = {
  name: 'coverage.recentId',
  params: z.object({ host: z.string(), before: z.number() }),
  async *run({ archive: { reads } }, { host, before }) {
    const pace = pacer();
    let highest = 0;
    for (let number = reads.lastPostNumber(), left = RECENT_POSTS; number > 0 && left > 0; number--) {
      const post = reads.post(number);
      await pace();
      if (post?.site !== host || post.seen >= before) continue;
      left--;
      if (/^\d{1,15}$/.test(post.post ?? '')) highest = Math.max(highest, Number(post.post));
    }
    yield highest;
  },
};

export const operations = [readCoverage, keepCoverage, findHeld, findRecentId];
