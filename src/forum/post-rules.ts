import { listOf, type PostsRule, type PickList } from '../rules/format.js';
import { compilePicks, compileValue, type Picker } from '../rules/pick.js';

/** Pickers for some keys of a rule. A key that the rule leaves out finds nothing. */
export function pickers<Key extends string>(
  rule: { readonly [K in Key]?: PickList },
  keys: readonly Key[],
): Record<Key, Picker> {
  return Object.fromEntries(keys.map((key) => [key, compileValue(rule[key])])) as Record<Key, Picker>;
}

export function compilePosts(rule: PostsRule): Posts {
  const { each, name = ':scope', href = { attr: 'href' } } = rule.attachments ?? {};
  return {
    rule,
    each: listOf(rule.each ?? {}).map((pick) => compilePicks(pick, rule.open ? 'run' : 'cut')),
    ...pickers(rule, POST_KEYS),
    attachments: pickers({ each, name, href }, ['each', 'name', 'href']),
    fields: Object.entries(rule.fields ?? {}).map(([label, value]) => [label, compileValue(value)]),
  };
}

const POST_KEYS = [
  'id',
  'number',
  'numberIn',
  'text',
  'author',
  'authorId',
  'editor',
  'deleter',
  'date',
  'parent',
  'first',
  'firstId',
  'reply',
  'deleted',
  'withheld',
  'unless',
] as const;

export interface Posts extends Readonly<Record<(typeof POST_KEYS)[number], Picker>> {
  /** The first of these that finds a post is used. */
  readonly each: readonly Picker[];
  readonly rule: PostsRule;
  readonly attachments: Readonly<Record<'each' | 'name' | 'href', Picker>>;
  readonly fields: readonly (readonly [string, Picker])[];
}
