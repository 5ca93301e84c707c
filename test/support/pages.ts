import type { Observation } from '#src/forum/observation.js';
import { exchangeOf } from '#src/ruletools/examples.js';
import { parseRules } from '#src/rules/resolve.js';
import { Trial } from '#src/ruletools/trial.js';

/** Rules for a small made-up engine. */
export const PLAIN_RULES = `format: 1
urls:
  thread: t/{thread}
  post: p/{post}
secrets: { params: ticket }
content:
  drop: cite
  alt: img.emoji
  quotePost: { css: cite a, attr: href, link: post }
source:
  quotePost: { match: '=(\\d+)' }
views:
  page:
    request: t/{thread}
    title: h1
    clock: footer
    error: .error
    firstPage: { not: { query: page } }
    posts:
      each: article
      id: { attr: data-id }
      text: div.text
      author: .by
      date: time
      deleted: :scope.gone
      unless: :scope.held
actions:
  reply:
    does: reply
    request: POST t/{thread}
    accepted: { redirect: post }
    post: { redirect: post }
    text: { form: text }
  purge:
    does: delete-post
    request: POST purge
    accepted: { status: 204 }
    post: { form: 'ids[]' }
`;

export const plainRules = parseRules(PLAIN_RULES, 'plain.yaml');

export const article = (id: number | string, html: string, beside = '') =>
  `<article data-id="${id}">${beside}<div class="text">${html}</div></article>`;

export const page = (html: string, request = '/t/1') => exchangeOf({ request, response: html });

export const reply = (text: string) =>
  exchangeOf({ request: 'POST /t/1', form: { text }, headers: { location: '/p/9' } });

export const blocksOf = (observations: Observation[]) =>
  observations.flatMap((one) => (one.kind === 'view' ? one.blocks : []));

/** What a post with this HTML is stored as. */
export const shown = (html: string) => blocksOf(new Trial(plainRules).observe(page(article(1, html))))[0]!.content!;

/** The write that this BBCode gives. */
export function submitted(source: string) {
  const [write] = new Trial(plainRules).observe(reply(source));
  if (write?.kind !== 'write') throw new Error('the reply was not read');
  return write;
}
