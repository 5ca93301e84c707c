import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { isoDay } from '#src/coverage/form.js';
import type { SearchResult, FormQuery } from '#src/coverage/search.js';

export interface Request {
  url: URL;
  method: string;
  headers: IncomingMessage['headers'];
  body: string;
  time: number;
}

/** A server on loopback that notes each request. What `respond` returns, if anything, is sent as a page. */
export async function serve(
  t: TestContext,
  respond: (request: Request, response: ServerResponse, number: number) => unknown,
) {
  const requests: Request[] = [];
  const server = createServer((incoming, response) => {
    const time = performance.now();
    void text(incoming).then((body) => {
      const { method = '', headers } = incoming;
      const request = { url: new URL(incoming.url!, url), method, headers, body, time };
      const page = respond(request, response, requests.push(request));
      if (typeof page === 'string') response.setHeader('content-type', 'text/html; charset=utf-8').end(page);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  t.after(() => server.close().closeAllConnections());
  return { url, requests };
}

/** The page that rules/forms/example.yaml describes. */
export function examplePage({ hits, total }: Pick<SearchResult, 'hits' | 'total'>) {
  const rows = hits.map(
    ({ id, terms, board, boardName, day }) =>
      `<li class="hit"><a href="/post/${id}">${terms.words!.join(' ')}</a> in ` +
      `<span class="board" data-id="${board}">${boardName}</span>, <time>${isoDay(day!)}</time></li>`,
  );
  return `<p class="total">${total!.toLocaleString('en')} results</p><ul>${rows.join('')}</ul>`;
}

export function exampleQuery({ searchParams: params }: URL): FormQuery {
  const [words, board, from, to] = ['q', 'board', 'from', 'to'].map((name) => params.get(name));
  return {
    terms: { ...(words && { words }), ...(board && { board }) },
    ...(from && to && { ranges: { date: [Date.parse(from) / 86_400_000, Date.parse(to) / 86_400_000] } }),
  };
}
