import { z } from 'zod';
import { choice } from '../core/choice.js';
import { ALERT_KINDS } from './alerts/kinds.js';
import { keyword } from './params.js';
import { type AnalysisSettings, BUILT_IN_KINDS, defaultSettings, WEBHOOK_FORMATS } from './settings.js';

/** YAML reads a bare 404 as a number. */
const text = z.union([z.string(), z.number()], 'expected text').transform((value) => String(value).trim());

const webAddress = z.url({ protocol: /^https?$/, error: 'expected an http or https address' });

const watch = z.strictObject({
  name: text.pipe(z.string().regex(/^\P{Cc}{1,100}$/u, 'expected a name of 1 to 100 characters')),
  keywords: z.array(text.pipe(keyword)).min(1).max(1000),
  sites: z.array(text.pipe(z.string().min(1))).default([]),
});

const webhook = z.strictObject({
  url: webAddress.refine(
    (url) => !/^\w+:\/\/[^/]*@/.test(url),
    'give credentials as an Authorization header under "headers"',
  ),
  format: choice(WEBHOOK_FORMATS).default('json'),
  headers: z
    .record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/, 'expected one line of ASCII'))
    .default({}),
  kinds: z
    .array(choice(ALERT_KINDS))
    .min(1)
    .default([...ALERT_KINDS]),
  titles: z.boolean().default(true),
  authors: z.boolean().default(false),
  excerpts: z.boolean().default(false),
});

const usual = defaultSettings.alerts;
const builtInAlerts = z.strictObject({
  off: z.array(choice(BUILT_IN_KINDS)).default(usual.off),
  oldPostHours: z.number().min(0).default(usual.oldPostHours),
  deletions: z.int().min(1).default(usual.deletions),
  crawlViews: z.int().min(1).default(usual.crawlViews),
  blankedPosts: z.int().min(1).max(100).default(usual.blankedPosts),
});

const distinct = (values: string[]): boolean => new Set(values).size === values.length;

/** The `analysis` section of the config file. */
export const analysisSchema = z.strictObject({
  enabled: z.boolean().default(defaultSettings.enabled),
  disguisedCrawlers: z.boolean().default(defaultSettings.disguisedCrawlers),
  alerts: builtInAlerts.default(usual),
  dashboardUrl: webAddress.nullable().default(null),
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
