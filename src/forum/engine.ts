import { listOf, type ActionRule, type Rules, type PickList, type ViewRule } from '../rules/format.js';
import { detach, memoize } from '../core/memoize.js';
import { compileValue, type Picker } from '../rules/pick.js';
import { ID_PATTERNS, MAX_LENGTH, pathOf, splitRequest, UrlShape, Address, type Ids } from '../rules/url-shape.js';
import { ForumUrls } from '../rules/urls.js';
import { compileContent, type ReadContent } from './content.js';
import { compileScrub, type Scrub } from './secrets.js';
import { compileSource } from './source.js';
import { compilePosts, pickers, type Posts } from './post-rules.js';
import type { RequestHead } from '../http/exchange.js';

const COMMON_KEYS = ['thread', 'board', 'otherBoards', 'title', 'private', 'public'] as const;
const VIEW_KEYS = [
  ...COMMON_KEYS,
  'in',
  'anyAddress',
  'member',
  'guest',
  'error',
  'deleted',
  'firstPage',
  'clock',
] as const;
const ACTION_KEYS = [...COMMON_KEYS, 'post', 'parent', 'text', 'accepted', 'actor', 'author', 'into'] as const;
const BOARD_KEYS = ['each', 'id', 'name'] as const;
const BOARD_DEFAULTS = { id: { attr: 'href', link: 'board' }, name: ':scope' } as const;

/** One item of a list of conditions, with its wording for `rules explain`. */
export interface Condition {
  readonly written: PickList;
  readonly picker: Picker;
}

const conditions = (value: PickList | undefined): Condition[] =>
  listOf(value).map((written) => ({ written, picker: compileValue(written) }));

interface Route {
  readonly name: string;
  readonly when: readonly Condition[];
  readonly unless: readonly Condition[];
}

export interface ViewRoute extends Route, Readonly<Record<(typeof VIEW_KEYS)[number], Picker>> {
  readonly kind: 'view';
  readonly rule: ViewRule;
  readonly posts: Posts | null;
  readonly boards: Readonly<Record<(typeof BOARD_KEYS)[number], Picker>>;
}

export interface ActionRoute extends Route, Readonly<Record<(typeof ACTION_KEYS)[number], Picker>> {
  readonly kind: 'action';
  readonly rule: ActionRule;
  readonly refused: readonly Condition[];
  readonly unproven: Picker;
  readonly shown: Posts | null;
}

/** A rule whose `request` fits. */
export interface Candidate<R = ViewRoute | ActionRoute> {
  readonly route: R;
  readonly ids: Ids;
  /** The forum's folder. Null for a page at a rewritten address, which does not tell it. */
  readonly folder: string | null;
}

export interface RouteEntry {
  readonly methods: readonly string[];
  readonly shape: UrlShape;
  readonly route: ViewRoute | ActionRoute;
}

/** The rules that a request line fits, in the order in which they are tried. */
export interface Fit {
  readonly address: Address;
  readonly actions: readonly Candidate<ActionRoute>[];
  readonly views: readonly Candidate<ViewRoute>[];
}

/** In `/report.php/posting.php`, the server runs the first script, and the rest is only its PATH_INFO. */
const SCRIPT_IN_FOLDER = /\.php\d?\/.*\.php|(?<!\/index)\.php\d?\/+$/i;

function fitOf(entries: readonly RouteEntry[], address: Address): Fit | null {
  if (SCRIPT_IN_FOLDER.test(address.path)) return null;
  const actions: Candidate<ActionRoute>[] = [];
  const views: Candidate<ViewRoute>[] = [];
  let latest: RouteEntry['route'] | undefined;
  for (const { shape, route } of entries) {
    const match = route === latest ? null : shape.match(address);
    if (!match) continue;
    latest = route;
    if (route.kind === 'view') views.push({ route, ...match });
    else actions.push({ route, ...match });
  }
  return latest ? { address, actions, views } : null;
}

const MAX_LABEL_CHARS = 1000;

/** One rule file, compiled. */
export class Engine {
  readonly urls: ForumUrls;
  readonly dates: NonNullable<Rules['dates']>;
  /** Fits an id. 0 is none, and a number with a leading zero would be a second name for a post. */
  readonly id: RegExp;
  readonly scrub: Scrub;
  readonly readContent: ReadContent;
  readonly readSource: ReadContent;
  /** Every `request` of every rule, actions first. */
  readonly entries: readonly RouteEntry[];
  /** The views that know a thread's page by what it holds. */
  readonly viewsAtAnyAddress: readonly ViewRoute[];
  /** The rules recognise no new post as it is sent. */
  readonly pagesOnly: boolean;
  private readonly byMethod = new Map<string, { readonly paths: RegExp; readonly fit: (url: string) => Fit | null }>();

  private readonly tidy = memoize((text) =>
    detach(this.scrub(text).replace(/\s+/g, ' ').trim().slice(0, MAX_LABEL_CHARS)),
  );

  constructor(readonly rules: Rules) {
    this.urls = new ForumUrls(rules);
    this.dates = rules.dates ?? {};
    this.id = new RegExp(`^(?!${rules.ids === 'words' ? '0$' : '0\\d*$'})${ID_PATTERNS[rules.ids ?? 'numbers']}$`);
    this.scrub = compileScrub(rules);
    this.readContent = compileContent(rules.content ?? {}, this.scrub, this.id);
    this.readSource = compileSource(rules, this.scrub, this.id);
    const common = (name: string, rule: ViewRule | ActionRule): Route => ({
      name,
      when: conditions(rule.when),
      unless: conditions(rule.unless),
    });
    const actions = Object.entries(rules.actions ?? {}).map(([name, rule]): ActionRoute => {
      const unproven = compileValue(typeof rule.unproven === 'boolean' ? { value: rule.unproven } : rule.unproven);
      const own = {
        rule,
        unproven,
        refused: conditions(rule.refused),
        shown: rule.shown ? compilePosts(rule.shown) : null,
      };
      return { kind: 'action', ...common(name, rule), ...pickers(rule, ACTION_KEYS), ...own };
    });
    const views = Object.entries(rules.views ?? {}).map(([name, rule]): ViewRoute => {
      const boards = pickers({ ...BOARD_DEFAULTS, ...rule.boards }, BOARD_KEYS);
      const own = { rule, boards, posts: rule.posts ? compilePosts(rule.posts) : null };
      return { kind: 'view', ...common(name, rule), ...pickers(rule, VIEW_KEYS), ...own };
    });
    this.viewsAtAnyAddress = views.filter(({ rule }) => rule.anyAddress !== undefined);
    this.pagesOnly = !actions.some(({ rule }) => rule.does === 'new-thread' || rule.does === 'reply');
    this.entries = [...actions, ...views].flatMap((route) =>
      listOf(route.rule.request)
        .map(splitRequest)
        .map(({ methods, shape }) => ({ methods, shape: new UrlShape(shape, rules.ids), route })),
    );
    for (const method of new Set(this.entries.flatMap((entry) => entry.methods))) {
      const entries = this.entries.filter((entry) => entry.methods.includes(method));
      const paths = new RegExp([...new Set(entries.map((entry) => entry.shape.pathSource))].join('|'));
      this.byMethod.set(method, { paths, fit: memoize((url) => fitOf(entries, new Address(url))) });
    }
  }

  /** A name or title: on one line, of bounded length, and free of secrets. */
  label(text: string | undefined): string | null {
    return text === undefined ? null : this.tidy(text);
  }

  /** The method that the engine acts on. */
  methodOf(request: RequestHead): string {
    const { methodHeader } = this.rules;
    const named = methodHeader && request.method === 'POST' ? request.header(methodHeader.toLowerCase()) : undefined;
    return named?.toUpperCase() ?? request.method;
  }

  /** The rules that a request line fits; null if none does. */
  fit(method: string, sent: string): Fit | null {
    const url = this.urls.plain(sent);
    const group = this.byMethod.get(method);
    const path = pathOf(url);
    return group && path.length <= MAX_LENGTH && group.paths.test(path) ? group.fit(url) : null;
  }
}
