import { z } from 'zod';
import { choice } from '../core/choice.js';
import { type AnalysisSettings, defaultSettings, WEBHOOK_FORMATS } from './settings.js';

/** YAML reads a bare 404 as a number. */
const text = z.union([z.string(), z.number()], 'expected text').transform((value) => String(value).trim());

const watch = z.strictObject({
  name: text.pipe(z.string().regex(/^\P{Cc}{1,100}$/u, 'expected a name of 1 to 100 characters')),
  keywords: z
    .array(text.pipe(z.string().regex(/^[^*]{1,200}\*?$/, 'expected a word or phrase, with a * only at its end')))
    .min(1)
    .max(1000),
  sites: z.array(z.string().min(1).toLowerCase()).default([]),
});

const webhook = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'expected an http or https address' })
    .refine((url) => !/^\w+:\/\/[^/]*@/.test(url), 'give credentials as an Authorization header under "headers"'),
  format: choice(WEBHOOK_FORMATS).default('json'),
  headers: z
    .record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/, 'expected one line of ASCII'))
    .default({}),
  kinds: z
    .array(choice(['burst', 'watch']))
    .min(1)
    .default(['burst', 'watch']),
  titles: z.boolean().default(true),
});

const distinct = (values: string[]): boolean => new Set(values).size === values.length;

/** The `analysis` section of the config file. */
export const analysisSchema = z.strictObject({
  enabled: z.boolean().default(defaultSettings.enabled),
  sensitivity: choice(['low', 'normal', 'high']).default(defaultSettings.sensitivity),
  minCount: z.int().min(1).default(defaultSettings.minCount),
  watches: z
    .array(watch)
    .max(100)
    .refine((all) => distinct(all.map(({ name }) => name)), 'two watches have the same name')
    .default([]),
  webhooks: z
    .array(webhook)
    .max(20)
    .refine((all) => distinct(all.map(({ url }) => url)), 'two webhooks have the same url')
    .default([]),
}) satisfies z.ZodType<AnalysisSettings>;
