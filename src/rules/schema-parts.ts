// Building blocks of the rule file's schema.
import { createRequire } from 'node:module';
import type { isSafe } from 'redos-detector';
import { z } from 'zod';
import { messageOf } from '../core/errors.js';
import { compileSelectorList } from '../markup/selector-list.js';

/** The most ways in which a pattern may match one text, as redos-detector scores it. */
const MAX_PATTERN_SCORE = 200;
const MAX_PATTERN_STEPS = 50_000;

function checkPattern(source: string): void {
  const pattern = new RegExp(source);
  const detector = createRequire(import.meta.url)('redos-detector') as { isSafe: typeof isSafe };
  // Scored at one starting place: trying each place costs the same for every pattern.
  const anchored = new RegExp(`^(?:${pattern.source})`);
  if (!detector.isSafe(anchored, { maxScore: MAX_PATTERN_SCORE, maxSteps: MAX_PATTERN_STEPS }).safe)
    throw new Error(
      'it costs too much, since it can match one text in very many ways. Make its repeats exclude what follows them',
    );
}

/** A string that `check` does not throw on. */
export function checked(kind: string, check: (text: string) => unknown): z.ZodString {
  return z
    .string()
    .min(1)
    .superRefine((text, context) => {
      try {
        check(text);
      } catch (error) {
        context.addIssue({ code: 'custom', message: `bad ${kind} "${text}": ${messageOf(error)}` });
      }
    });
}

export const oneOrMore = <T extends z.ZodType>(one: T): z.ZodUnion<[T, z.ZodArray<T>]> =>
  z.union([one, z.array(one).min(1)]);

/** A map in which every key may be left out, or be null to take away what an extended file has. */
export function section(keys: Record<string, readonly [z.ZodType, string]>): z.ZodObject {
  const entries = Object.entries(keys).map(([key, [type, help]]) => [key, type.nullable().optional().describe(help)]);
  return z.strictObject(Object.fromEntries(entries) as z.ZodRawShape);
}

export const name = z.string().min(1);
export const scalar = z.union([z.string(), z.number(), z.boolean()]);
export const selector = checked('selector', compileSelectorList);
export const pattern = checked('pattern', checkPattern);
