import { z } from 'zod';

export const METHODS = ['strata', 'ids', 'walk'] as const;
export type Method = (typeof METHODS)[number];

const count = z.number().int().nonnegative();
const fraction = z.number().min(0).max(1);

const coverage = z.object({
  /** Posts on the forum, with a 95% interval. Null when the form gives no totals; `high` is null when it caps them. */
  size: z.object({ value: count, low: count, high: count.nullable() }).nullable(),
  /** The share of those posts that the archive holds, from 0 to 1, with a 95% interval. */
  share: z.object({ value: fraction, low: fraction, high: fraction }),
  /** Posts looked up in the archive, and how many of them it held. */
  sampled: count,
  held: count,
});

export const coverageReport = z.object({
  version: z.literal(1),
  /** The site's name in the archive. */
  host: z.string().min(1),
  /** When the sampling ended, by the clock. */
  time: z.iso.datetime(),
  method: z.enum(METHODS),
  queries: count,
  overall: coverage,
  /** Largest first. `board` is the forum's id for it, and `name` its text on the result page. */
  boards: z.array(coverage.extend({ board: z.string(), name: z.string().nullable() })),
  /** Oldest first: years (`2024`), or months (`2024-03`) for a young forum. */
  periods: z.array(coverage.extend({ period: z.string() })),
  /** What limits the trust in these figures, in words for a person. */
  notes: z.array(z.string()),
});

export type Coverage = z.infer<typeof coverage>;
export type CoverageReport = z.infer<typeof coverageReport>;
