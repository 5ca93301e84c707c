import { each, escape, html, htmlResponse, markdown, plain, redirect } from '../markup.js';
import { urlencoded, type Response } from '../messages.js';
import type { Dialect, Post, Thread, Visit } from '../model.js';

const slug = ({ title }: Thread): string =>
  encodeURIComponent(
    title
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, '-')
      .replace(/-$/, ''),
  );
const address = (thread: Thread, page = 1): string =>
  `thema/${slug(thread)}.${thread.id}/${page > 1 ? `seite-${page}` : ''}`;
const PAGE_SIZE = 5;

function addressOf(post: Post): string {
  const place = post.thread.posts.filter(({ deleted }) => !deleted).indexOf(post);
  return `${address(post.thread, Math.floor(place / PAGE_SIZE) + 1)}#beitrag-${post.id}`;
}

const layout = ({ base, furniture }: Visit, title: string, body: string, status = 200): Response =>
  htmlResponse(
    `<!doctype html><html lang="de"><head><title>Federkiel | ${escape(title)}</title></head><body>
<nav class="leiste"><a href="${base}">Start</a>${furniture}</nav><main>${body}</main></body></html>`,
    status,
  );

const paragraphs = (text: string): string => `<p>${html(text)}</p>`;

function article({ id, author, quote, text, edited, posted, thread }: Post, { base }: Visit): string {
  const quoted =
    quote &&
    `<aside class="zitat" data-quelle="${quote.post.id}"><header>${escape(quote.post.author.name)} schrieb</header><blockquote>${paragraphs(quote.text)}</blockquote></aside>`;
  return `<article class="karte" data-beitrag="${id}"><header><a class="wer" href="${base}leute/${author.id}">${escape(author.name)}</a>
<span class="rang">${author.moderator ? 'Aufsicht' : 'Mitglied'}</span> <time datetime="${new Date(posted).toISOString()}">vorhin</time>
<a class="nummer" href="${base}b/${id}">Nr. ${thread.posts.findIndex((post) => post.id === id) + 1}</a></header>
<section class="rumpf">${quoted ?? ''}${paragraphs(text)}${edited ? `<small class="vermerk">Zuletzt von ${escape(edited.by.name)} bearbeitet</small>` : ''}</section>
${author.signature ? `<footer class="gruss">${escape(author.signature)}</footer>` : ''}</article>`;
}

/** A made-up engine in German: paths with slugs, Markdown, and a 303 for success, for a draft too. */
export const quill: Dialect = {
  pageSize: PAGE_SIZE,
  showsDeleted: false,

  view({ thread, number, posts, permalink }, visit) {
    const trail = `<a class="pfad" href="${visit.base}bereich/${thread.board.id}/">${escape(thread.board.name)}</a>`;
    const body = `${trail}<h1>${escape(thread.title)}</h1><div class="strom" data-thema="${thread.id}">${each(posts, (post) => article(post, visit))}</div>`;
    const page = [{ target: address(thread, number) }, layout(visit, thread.title, body)] as const;
    return permalink
      ? [[{ target: `b/${permalink.id}` }, redirect(visit.base + addressOf(permalink), 301)], page]
      : [page];
  },

  list(board, threads, visit) {
    const row = (thread: Thread): string =>
      `<li><a href="${visit.base}${address(thread)}">${escape(thread.title)}</a><p class="anriss">${escape(plain(thread.posts[0]!.text))}</p></li>`;
    return [[{ target: `bereich/${board.id}/` }, layout(visit, board.name, `<ul>${each(threads, row)}</ul>`)]];
  },

  search: (word, found, visit) => [
    [
      { target: `suche?wort=${encodeURIComponent(word)}` },
      layout(
        visit,
        'Suche',
        each(found, (post) => article(post, visit)),
      ),
    ],
  ],

  write({ kind, outcome, post }, visit) {
    const { thread, quote, text } = post;
    const target = {
      thread: `bereich/${thread.board.id}/neu`,
      reply: `${address(thread)}antwort`,
      edit: `beitrag/${post.id}/aendern`,
    }[kind];
    const quoted = quote ? `${markdown(quote.text).replace(/^/gm, '> ')}\n\n` : '';
    const form = urlencoded({
      ...(post === thread.posts[0] || kind === 'thread' ? { 'beitrag[titel]': thread.title } : {}),
      'beitrag[text]': quoted + markdown(text),
      bezug: quote?.post.id ?? '',
      marke: visit.member.token,
      ...(outcome === 'preview' && { vorschau: 'Vorschau' }),
    });
    const answers = {
      accepted: () => redirect(visit.base + addressOf(post), 303),
      preview: () => layout(visit, 'Vorschau', `<section class="rumpf">${paragraphs(text)}</section>`),
      refused: () => layout(visit, 'Fehler', '<p class="fehler">Zu schnell.</p>', 422),
      draft: () => redirect(`${visit.base}konto/entwuerfe`, 303),
    };
    return [[{ target, ...form }, answers[outcome]()]];
  },

  // No word in these addresses says what they do.
  remove: ({ thread, post }, { base, member }) => [
    [
      { target: post ? `beitrag/${post.id}/weg` : `${address(thread)}weg`, ...urlencoded({ marke: member.token }) },
      redirect(base + (post ? address(thread) : `bereich/${thread.board.id}/`), 303),
    ],
  ],

  login: ({ base, member }) => [
    [
      { target: 'konto/anmelden', ...urlencoded({ name: member.name, passwort: member.password }) },
      redirect(base, 303),
    ],
  ],

  message(to, text, visit) {
    const letter = (id: number, words: string): string =>
      `<article class="karte" data-beitrag="${id}"><section class="rumpf">${paragraphs(words)}</section></article>`;
    const target = `post/${to.id}/`;
    return [
      [
        { target: `${target}antwort`, ...urlencoded({ 'beitrag[text]': text }) },
        redirect(`${visit.base}${target}#beitrag-8`, 303),
      ],
      [
        { target },
        layout(visit, 'Post', `<div class="strom" data-thema="${to.id}">${letter(7, 'Hallo')}${letter(8, text)}</div>`),
      ],
    ];
  },
};
