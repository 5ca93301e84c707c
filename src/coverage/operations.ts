import { z } from 'zod';
import type { Operation } from '../core/operation.js';
import type { Archive } from '../archive/archive.js';
import { defineTable } from '../kv/table.js';
import { coverageReport, type CoverageReport } from './report.js';

type Context = { readonly archive: Archive };

/** By site. A report holds counts and board names, and nothing of any post. */
const REPORTS = defineTable<CoverageReport>('cr');

/** Few enough to look up without holding up capture. */
export const POSTS_PER_LOOKUP = 250;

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
    await archive.commit({ sync: true });
    yield* [];
  },
};

/** Those of the posts whose text the archive holds. */
export const findHeld: Operation<Context, { host: string; posts: string[] }, { post: string }> = {
  name: 'coverage.held',
  params: z.object({ host: z.string(), posts: z.array(z.string()).max(POSTS_PER_LOOKUP) }),
  run: ({ archive }, { host, posts }) =>
    posts.filter((post) => archive.reads.postById(host, post)?.latest).map((post) => ({ post })),
};

export const operations = [readCoverage, keepCoverage, findHeld];
