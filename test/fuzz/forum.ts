import assert from 'node:assert/strict';
import type { Body } from '#src/http/exchange.js';
import { exchangeOf } from '#src/ruletools/examples.js';
import { bundledEngines, loadRules } from '#src/rules/load.js';
import { Trial } from '#src/ruletools/trial.js';
import type { Random } from '../../captures/generator/random.js';
import { mutate } from './mutate.js';

const HTML =
  '<div>|</div>|<div |<span>|<blockquote>|</blockquote>|<a href="|<!--|-->|<![CDATA[|]]>|<script>|<br>|<p>|<table>';
const SYNTAX = '<|>|</|"|\'|=|&|&#|&#x110000;|&amp;|%|%25|;|?|#|/|\\|\\u|{|[|]|null| |\n|\0|\xe8|\xff|9999999999';
const MARKUP = '[quote]|[/quote]|[quote="|[url=|[/url]|[code]|[/code]|[b]|[list]|[*]|[img]|> |* |**|_|`|```|](|![|  - ';
const WORDS = [HTML, SYNTAX, MARKUP].join('|').split('|');

/** Every example of every bundled rule file. */
const SEEDS = bundledEngines().flatMap((engine) => {
  const rules = loadRules(engine);
  const trial = new Trial(rules);
  return (rules.examples ?? []).map((example) => ({ trial, exchange: exchangeOf(example) }));
});

/** The HTML tokenizer, the URL and form readers and the readers of submitted markup, through the observer. */
export function forum(random: Random) {
  const { trial, exchange } = random.pick(SEEDS);
  const sometimes = (bytes: Buffer, chance: number) => (random.chance(chance) ? mutate(random, bytes, WORDS) : bytes);
  const text = (value: string) => sometimes(Buffer.from(value, 'latin1'), 0.1).toString('latin1');
  const body = (original: Body): Body => {
    const bytes = sometimes(original.decode()!, 0.7);
    return { length: bytes.length, decode: () => bytes };
  };
  const header = (of: (name: string) => string | undefined) => (name: string) => of(name) && text(of(name)!);
  const { request } = exchange;
  const response = exchange.response!;
  const observations = trial.observe({
    ...exchange,
    request: { ...request, path: text(request.path), header: header((name) => request.header(name)) },
    requestBody: body(exchange.requestBody),
    response: { ...response, header: header((name) => response.header(name)) },
    responseBody: body(exchange.responseBody),
  });
  JSON.stringify(observations, (key, value) => {
    assert.ok(typeof value !== 'number' || Number.isFinite(value), `${key} is ${value}`);
    return value;
  });
}
