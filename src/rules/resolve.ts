import { basename, dirname, extname, resolve } from 'node:path';
import { ThreadtapError } from '../core/errors.js';
import { locateRules, readRuleText } from './files.js';
import { listOf, type Rules } from './format.js';
import { ruleFileSchema } from './schema.js';
import { YamlFile, type KeyPath } from './yaml-file.js';

type Tree = Record<string, unknown>;
type Fault = (path: KeyPath, cause: string) => ThreadtapError;

/** An inherited view or action that a file takes away. The rules that are `like` it still start from it. */
class RemovedRule {
  constructor(readonly rule: Tree) {}
}

const isTree = (value: unknown): value is Tree =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof RemovedRule);
const treeAt = (tree: Tree, key: string): Tree => (Object.hasOwn(tree, key) && isTree(tree[key]) ? tree[key] : {});

/** In a list, this stands for what the list would otherwise replace. */
const INHERIT = 'inherit';

/** Maps of keys, as against picks, which are replaced whole. */
const GROUPS = new Set([
  'urls',
  'secrets',
  'dates',
  'content',
  'source',
  'posts',
  'shown',
  'attachments',
  'fields',
  'boards',
]);

function merge(base: Tree, own: Tree, named = false): Tree {
  // New rules come first, so that they are tried before the inherited ones.
  const keys = [...Object.keys(own).filter((key) => !Object.hasOwn(base, key)), ...Object.keys(base)];
  return Object.fromEntries(
    keys.map((key) => {
      const value = own[key];
      const holdsRules = !named && (key === 'views' || key === 'actions');
      if (named && value === null) return [key, isTree(base[key]) ? new RemovedRule(base[key]) : (base[key] ?? null)];
      if (isTree(value) && (named || holdsRules || GROUPS.has(key)))
        return [key, merge(treeAt(base, key), value, holdsRules)];
      if (Array.isArray(value) && base[key] !== undefined)
        return [key, value.flatMap((item: unknown) => (item === INHERIT ? listOf(base[key] ?? []) : [item]))];
      return [key, value === undefined ? base[key] : value];
    }),
  );
}

/** Without the nulls, and without an `inherit` that found nothing to inherit. */
function tidy(tree: Tree): Tree {
  const kept = Object.entries(tree).filter(([, value]) => value !== null);
  return Object.fromEntries(
    kept.map(([key, value]) => [
      key,
      isTree(value) ? tidy(value) : Array.isArray(value) ? value.filter((item) => item !== INHERIT) : value,
    ]),
  );
}

function applyLikes(tree: Tree, fault: Fault): Tree {
  const [views, actions] = [treeAt(tree, 'views'), treeAt(tree, 'actions')];
  const follow = (rules: Tree, name: string, path: KeyPath, seen: readonly unknown[]): Tree => {
    const entry = rules[name];
    const rule = entry instanceof RemovedRule ? entry.rule : entry;
    if (!isTree(rule)) throw fault([...path, 'like'], `there is no rule "${name}"`);
    if (seen.includes(rule)) throw fault([...path, 'like'], 'these rules are like each other in a circle');
    const { like, ...own } = rule;
    for (const key of ['posts', 'shown']) {
      const { like: view, ...posts } = treeAt(own, key);
      if (typeof view === 'string')
        own[key] = merge(treeAt(follow(views, view, [...path, key], [...seen, rule]), 'posts'), posts);
    }
    return typeof like === 'string' ? merge(follow(rules, like, path, [...seen, rule]), own) : own;
  };
  const all = (section: string, rules: Tree): Tree =>
    Object.fromEntries(
      Object.keys(rules)
        .filter((name) => isTree(rules[name]))
        .map((name) => [name, follow(rules, name, [section, name], [])]),
    );
  return { ...tree, views: all('views', views), actions: all('actions', actions) };
}

/** A source that only an exchange has, if a pick in `value` starts at one. */
function exchangeSource(value: unknown): string | undefined {
  for (const pick of listOf(value).filter(isTree)) {
    const source =
      ['request', 'query', 'form', 'param', 'cookie', 'header', 'redirect', 'status', 'part'].find(
        (key) => key in pick,
      ) ?? exchangeSource(Object.values(pick).flat());
    if (source) return source;
  }
  return undefined;
}

function checkWhole(rules: Rules, fault: Fault): void {
  const need = (path: KeyPath, rule: object | undefined, ...keys: string[]): void => {
    const missing = rule && keys.find((key) => !(key in rule));
    if (missing) throw fault(path, `"${missing}" is missing`);
  };
  const checkPosts = (path: KeyPath, posts: NonNullable<Rules['views']>[string]['posts']): void => {
    need(path, posts, ...(path.at(-1) === 'shown' ? [] : ['each', 'id']), 'text');
    need([...path, 'attachments'], posts?.attachments, 'each');
    for (const [key, value] of Object.entries(posts ?? {})) {
      const source = exchangeSource(key === 'fields' ? Object.values(posts?.fields ?? {}).flat() : value);
      if (source) throw fault([...path, key], `"${source}" cannot be used here: a post is read from its own markup`);
    }
  };
  const [views, actions] = [Object.entries(rules.views ?? {}), Object.entries(rules.actions ?? {})];
  if (views.length + actions.length === 0) throw fault([], 'there are no views and no actions');
  for (const [name, view] of views) {
    need(['views', name], view, 'request', view.when ? 'when' : 'posts');
    need(['views', name, 'boards'], view.boards, 'each');
    checkPosts(['views', name, 'posts'], view.posts);
  }
  for (const [name, action] of actions) {
    const path = ['actions', name];
    need(path, action, 'does', 'request', 'accepted');
    const subject = /^(?:delete|restore|unapprove|rename|merge)-(post|thread)s?$/.exec(action.does)?.[1];
    if (action.does === 'rename-thread') need(path, action, 'title');
    if (!subject) need(path, action, action.does.startsWith('purge') ? 'author' : 'text');
    else if (!action.post && !listOf(action.request).every((request) => /\{(?:post|thread)\}/.test(request)))
      need(path, action, subject);
    checkPosts([...path, 'shown'], action.shown);
  }
}

/** The file's own keys over those of the files that it extends, which are added to `files`. */
function readChain(path: string, text: string, files: YamlFile[]): Tree {
  const file = new YamlFile(path, text);
  files.push(file);
  const { extends: parent, ...own } = file.read(ruleFileSchema);
  if (typeof parent !== 'string') return own;
  let parentPath: string, parentText: string;
  try {
    parentPath = locateRules(parent, dirname(path));
    parentText = readRuleText(parentPath);
  } catch (error) {
    throw error instanceof ThreadtapError ? file.error(['extends'], error.message) : error;
  }
  if (files.some((earlier) => resolve(earlier.path) === resolve(parentPath)))
    throw file.error(['extends'], 'these files extend each other in a circle');
  // The parent's examples show the markup that this file is there to change.
  return merge({ ...readChain(parentPath, parentText, files), examples: null }, own);
}

/** Checks the text of a rule file. `path` names it in errors, and is where `extends` starts from. */
export function parseRules(text: string, path: string): Rules {
  const files: YamlFile[] = [];
  const { examples, ...tree } = readChain(path, text, files);
  const fault: Fault = (at, cause) => (files.find((file) => file.has(at)) ?? files[0]!).error(at, cause);
  const whole = { name: basename(path, extname(path)), ...tidy(applyLikes(tree, fault)), examples: examples ?? [] };
  // The schema has checked each key's type, and `checkWhole` checks that the needed ones are there.
  const rules = whole as unknown as Rules;
  checkWhole(rules, fault);
  return rules;
}
