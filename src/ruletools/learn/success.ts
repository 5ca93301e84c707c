import type { Pick } from '../../rules/format.js';
import { Json } from '../../markup/json-path.js';
import { textOf } from '../../rules/pick.js';
import { escapeRegExp } from '../../rules/url-shape.js';
import { best, count, distinct, spread } from './lists.js';
import { isTrue, leavesOf, marksOf } from './picks.js';
import type { RouteLearner } from './routes.js';
import type { ParsedExchange } from './traffic.js';

/** A programmer's names for an outcome. They only break ties. */
const SUCCEEDING = /succe|(?<![a-z])(?:ok|done|saved)(?![a-z])|redirect/i;
const OUTCOME_KEY = /(?:status|result|code|state|outcome)$/i;
const MAX_SCRIPT_CHARS = 20_000;
const BACKGROUND = 60;

/** What an answer shows by its structure: its elements, its JSON keys, and the functions that its script calls. */
export function answerMarks({ body }: ParsedExchange): Pick[] {
  if (body instanceof Json) {
    const outcomes = leavesOf(body.value).filter(
      ({ path, value }) => OUTCOME_KEY.test(path) && /^(?:[a-z_-]{1,20}|\d{1,3})$/i.test(value),
    );
    const byDepth = marksOf(body).sort((a, b) => a.json!.split('.').length - b.json!.split('.').length);
    return [...outcomes.map(({ path, value }) => ({ json: path, is: value })), ...byDepth];
  }
  const markup = textOf(body);
  const scripts = markup.length < MAX_SCRIPT_CHARS ? [...markup.matchAll(/<script\b[^<>]*>([^]*?)<\/script>/gi)] : [];
  const calls = scripts.flatMap(([, script]) => [
    ...script!.replace(/'[^']*'|"[^"]*"/g, '').matchAll(/\b([a-z]{5,30}_?)\w*\(/gi),
  ]);
  return [...calls.map(([, name]) => ({ css: 'script', match: `\\b${name}` })), ...marksOf(body)];
}

/** Where a redirect leads, as closely as can be said. */
function redirectSign(recorded: ParsedExchange, routes: RouteLearner): Pick {
  const known = (['post', 'thread', 'board'] as const)
    .map((redirect) => ({ redirect }))
    .find((sign) => isTrue(sign, recorded));
  if (known) return known;
  const { path, switches, numbered } = routes.of(recorded.redirect!, recorded);
  const [name] = [...numbered.keys()].filter((key) => /^\w+$/.test(key));
  const literal =
    switches[0] ?? (/^(?:index\.\w+)?$/.test(path.text) && name ? `${name}=` : /^[\w./-]*/.exec(path.text)![0]);
  const sign = { redirect: 'url', match: escapeRegExp(literal) } as const;
  return literal && isTrue(sign, recorded) ? sign : { redirect: 'url' };
}

export interface Outcomes {
  /** They took effect. */
  readonly accepted: readonly ParsedExchange[];
  /** They are known to have taken none. */
  readonly refused: readonly ParsedExchange[];
  /** No page told, though most of them were previews and refusals. */
  readonly unknown: readonly ParsedExchange[];
}

/** Conditions of which one holds on each accepted request. `likely` are tried before the answers' own marks. */
export function successSigns(
  { accepted, refused, unknown }: Outcomes,
  likely: readonly Pick[],
  all: readonly ParsedExchange[],
  routes: RouteLearner,
): Pick[] {
  const signs = distinct(accepted.flatMap((one) => (one.redirect === undefined ? [] : [redirectSign(one, routes)])));
  const background = spread(
    all.filter((one) => !accepted.includes(one) && one.redirect === undefined),
    BACKGROUND,
  );
  for (let left = accepted.filter(({ redirect }) => redirect === undefined); left.length > 0;) {
    const open = left;
    const candidates = distinct([...likely, ...answerMarks(open[0]!)]).filter(routes.vocabulary.isPrintable);
    const sign: Pick = best(
      candidates.filter((pick) => isTrue(pick, open[0]!)),
      (pick) => {
        const holding = (some: readonly ParsedExchange[]): number => count(some, (one) => isTrue(pick, one));
        const commonness = likely.includes(pick) ? 0 : holding(background) / BACKGROUND;
        const bonus = likely.includes(pick) || SUCCEEDING.test(JSON.stringify(pick)) ? 0.7 : 0;
        // Buttons and links depend on who is asking.
        const isControl = /^(?:input|button|a|img)\b/.test(pick.css ?? '');
        return (
          holding(open) - Number(isControl) / 2 - 3 * holding(refused) - 0.6 * holding(unknown) - commonness + bonus
        );
      },
    ) ?? { status: open[0]!.status };
    signs.push(sign);
    left = open.filter((one) => !isTrue(sign, one));
  }
  return signs;
}
