import { html, markdown, plain } from '../markup.js';
import { json } from '../messages.js';
import type { Dialect, Post } from '../model.js';

function record({ id, author, quote, text, posted, deleted, thread }: Post): object {
  const quoted = quote ? `<blockquote data-of="${quote.post.id}">${html(quote.text)}</blockquote>` : '';
  return {
    kind: 'note',
    key: id,
    position: thread.posts.findIndex((post) => post.id === id),
    by: { handle: author.name, badge: author.moderator ? 'Staff' : 'Member' },
    at: new Date(posted).toISOString(),
    markup: `${quoted}<p>${html(text)}</p>`,
    hidden: deleted,
  };
}

/** A made-up single-page application: JSON both ways, lists of mixed records, and status 200 whatever happens. */
export const relay: Dialect = {
  pageSize: 5,
  showsDeleted: true,

  view({ thread, number, posts }) {
    const people = posts.map(({ author }) => ({ kind: 'person', key: author.id, handle: author.name }));
    const talk = { key: thread.id, heading: thread.title, room: thread.board.id };
    return [
      [
        { target: `rpc/talks/${thread.id}?sheet=${number}` },
        json({ talk, records: [...people, ...posts.map(record)] }),
      ],
    ];
  },

  list: (board, threads) => [
    [
      { target: `rpc/rooms/${board.id}` },
      json({
        talks: threads.map(({ id, title, posts }) => ({ key: id, heading: title, teaser: plain(posts[0]!.text) })),
      }),
    ],
  ],

  search: (word, found) => [
    [{ target: `rpc/lookup?q=${encodeURIComponent(word)}` }, json({ records: found.map(record) })],
  ],

  write({ kind, outcome, post }, { member }) {
    const { thread, quote, text } = post;
    const source = (quote ? `${markdown(quote.text).replace(/^/gm, '> ')}\n\n` : '') + markdown(text);
    const [method, target, about] = (
      {
        thread: ['POST', 'rpc/talks', { room: thread.board.id, heading: thread.title }],
        reply: ['POST', 'rpc/notes', { talk: thread.id, answers: quote?.post.id ?? null }],
        edit: ['PATCH', `rpc/notes/${post.id}`, {}],
      } as const
    )[kind];
    const answer = {
      accepted: { result: 'stored', talk: thread.id, note: post.id },
      draft: { result: 'parked', talk: thread.id },
      preview: { result: 'rendered', markup: html(text) },
      refused: { result: 'declined', reason: 'Too soon.' },
    }[outcome];
    return [[{ method, target, ...json({ ...about, note: { source }, nonce: member.token }) }, json(answer)]];
  },

  remove: ({ thread, post }) => [
    [{ method: 'DELETE', target: post ? `rpc/notes/${post.id}` : `rpc/talks/${thread.id}` }, json({ result: 'gone' })],
  ],

  login: ({ member }) => [
    [
      { target: 'rpc/session', ...json({ handle: member.name, password: member.password }) },
      json({ session: member.session }),
    ],
  ],

  message: (to, text) => [
    [{ target: 'rpc/whispers', ...json({ to: to.id, note: { source: text } }) }, json({ result: 'stored', note: '3' })],
    [{ target: `rpc/whispers/${to.id}` }, json({ records: [{ kind: 'note', key: '3', markup: html(text) }] })],
  ],
};
