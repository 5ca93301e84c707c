import { z } from 'zod';
import { DEFAULT_CLUSTER, MAX_PARTITIONS } from '../cluster/settings.js';
import { DEFAULT_LIMITS } from './layers.js';
import { analysisSchema } from '../analysis/settings-schema.js';
import {
  BROKER_FORM,
  HEADER_FORM,
  parseHeaderName,
  HOST_FORM,
  LISTEN_FORM,
  parseBroker,
  parseHost,
  parseListen,
} from '../core/addresses.js';
import { MAX_WORKERS } from './settings.js';
import { NETWORK_FORM, parseNetwork } from '../core/networks.js';
import { AUTO } from '../rules/format.js';

/** YAML reads an id or a port as a number unless it is quoted. */
const word = z
  .union([z.string().trim().min(1), z.number().max(Number.MAX_SAFE_INTEGER, 'put so long a number in quotes')])
  .transform(String);

function parsed<Value>(parse: (text: string) => Value | null, form: string): z.ZodType<Value> {
  return word.transform((text, context) => {
    const value = parse(text);
    if (value === null) context.addIssue({ code: 'custom', message: `"${text}" is not ${form}` });
    return value ?? z.NEVER;
  });
}

/** One item may stand without its brackets. */
function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess(
    (value): unknown => (Array.isArray(value) ? value : value === undefined ? [] : [value]),
    z.array(item),
  );
}

/** A key with nothing after it, as is left when its lines are commented out, counts as absent. */
function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const withoutEmptyKeys = (value: unknown = {}): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).filter(([, given]) => given !== null))
      : value;
  return z.preprocess(withoutEmptyKeys, z.strictObject(shape));
}

const host = parsed(parseHost, HOST_FORM);
const networks = list(parsed(parseNetwork, NETWORK_FORM));
const address = parsed(parseListen, LISTEN_FORM);

const site = section({
  host,
  rules: z.string().trim().min(1).default(AUTO),
  name: word.pipe(z.string().regex(/^[^\s*\p{Cc}]+$/u, 'a name has no spaces or stars')).optional(),
  aliases: list(host),
  pathPrefix: z.string().startsWith('/', 'a path prefix starts with /').default('/'),
  exclude: section({ boards: list(word), threads: list(word) }),
});

const path = z.string().min(1).optional();

const nats = section({
  // The address is not repeated in the message, as it may hold a password.
  servers: list(
    z
      .string()
      .transform(parseBroker)
      .pipe(z.string(`expected ${BROKER_FORM}`)),
  ),
  name: z
    .string()
    .regex(/^[\w-]{1,64}$/, 'a name has letters, digits, - and _')
    .default(DEFAULT_CLUSTER.name),
  partitions: z.int().min(1).max(MAX_PARTITIONS).default(DEFAULT_CLUSTER.partitions),
  replicas: z.int().min(1).max(5).default(DEFAULT_CLUSTER.replicas),
  retentionHours: z.int().min(1).max(87_600).default(DEFAULT_CLUSTER.retentionHours),
  maxStreamBytes: z
    .int()
    .min(2 ** 21)
    .default(DEFAULT_CLUSTER.maxStreamBytes),
  credentialsFile: path,
  tls: section({ caFile: path, certFile: path, keyFile: path }),
  readerKeyFile: path,
  spool: path,
});

export const configSchema = section({
  data: path,
  sites: list(site),
  interfaces: list(word),
  filter: z.string().min(1).optional(),
  workers: z.int().min(1).max(MAX_WORKERS).optional(),
  trustedProxies: networks,
  clientAddressHeader: parsed(parseHeaderName, HEADER_FORM).optional(),
  zones: z.record(word, networks).default({}),
  listen: address.optional(),
  metricsListen: address.optional(),
  tokenFile: path,
  allowedHosts: list(host),
  retention: section({ days: z.number().positive().optional(), dropDeletedText: z.boolean().default(false) }),
  analysis: analysisSchema.optional(),
  nats,
  limits: section(Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, z.int().positive().optional()]))),
});

export type ConfigFile = z.output<typeof configSchema>;
