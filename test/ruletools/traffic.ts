// Exchanges for the tests of `auto` and the learner, made without a capture.
import type { Exchange } from '#src/http/exchange.js';
import type { Example } from '#src/rules/format.js';
import { exchangeOf } from '#src/ruletools/examples.js';

export type Described = Omit<Example, 'name' | 'expect'> & { host?: string; member?: string };

export class Traffic {
  readonly exchanges: Exchange[] = [];
  time = Date.UTC(2026, 0, 5);

  add({ host = 'forum.example', member, ...example }: Described) {
    const requestHeaders = { ...example.requestHeaders, ...(member && { cookie: `login=${member}-0123456789` }) };
    const made = exchangeOf({ ...example, requestHeaders });
    const [time, order] = [(this.time += 1000), this.exchanges.length];
    const request = { ...made.request, host, hostname: host, time };
    this.exchanges.push({ ...made, request, time, order, identity: () => `e${order}` });
  }
}

const WORDS = 'kettle harbour pebble thistle marrow copper meadow saddle walnut ferry gutter orchard plank'.split(' ');

/** A different sentence for each number. */
export const sentence = (number: number) =>
  `${Array.from({ length: 8 }, (_, at) => WORDS[(number * (at + 1) + at * at) % WORDS.length]).join(' ')} mark${'abcdefghij'[number % 10]}${'abcdefghij'[Math.floor(number / 10) % 10]}.`;

export const html = (title: string, body: string, head = '') =>
  `<!DOCTYPE html><html><head><title>${title} - Talk</title>${head}</head><body><nav><a href="/">Home</a></nav>${body}</body></html>`;

export const NAMES = ['mira', 'tobias', 'yuki'];

/** A post in a layout that no bundled engine has. */
export const entry = (id: number | string, at: number, text = sentence(at)) =>
  `<div class="entry" id="msg-${id}"><div class="who"><a class="nick" href="/people/${NAMES[at % 3]}">${NAMES[at % 3]}</a>
   <span class="rank">Regular</span></div><time datetime="2026-01-0${1 + (at % 4)}T10:00:00Z">${at + 1} Jan 2026</time>
   <div class="entry-text"><p>${text}</p><div class="signature">Keeper of the shed</div></div><a href="/answer/${id}">Reply</a></div>`;

export const unknownThread = (ids: (number | string)[], title = 'Rain barrels') =>
  html(title, `<h1>${title}</h1>${ids.map((id, at) => entry(id, at)).join('')}`);
