import { each, escape, html, htmlResponse, plain, redirect } from '../markup.js';
import { urlencoded, type Response } from '../messages.js';
import type { Dialect, Member, Post, Thread, Visit } from '../model.js';

const PAGE_SIZE = 5;

/** A question has an id of its `own`, or that of its thread: from a counter `shared` with answers, or kept `apart`. */
type Numbering = 'own' | 'shared' | 'apart';

const OPENING: Record<Numbering, Dialect['opening']> = {
  own: undefined,
  shared: ({ post }) => ({ thread: post, post }),
  apart: ({ thread }) => ({ thread, post: `t${thread}` }),
};

const address = ({ id }: Thread, page = 1): string => `vraag/${id}${page > 1 ? `?blad=${page}` : ''}`;
const isQuestion = (post: Post): boolean => post.id === post.thread.posts[0]?.id;

const layout = ({ base, furniture }: Visit, title: string, body: string): Response =>
  htmlResponse(`<!doctype html><html lang="nl"><head><title>${escape(title)} - Vraagbaak</title></head><body>
<nav><a href="${base}">Begin</a>${furniture}</nav><main>${body}</main></body></html>`);

const profile = ({ id, name }: Member, { base }: Visit): string => `<a href="${base}lid/${id}">${escape(name)}</a>`;

/** The signature and the edit notice are bare text. */
function words({ quote, text, author, edited }: Post): string {
  const quoted = quote ? `<blockquote data-bron="${quote.post.id}">${html(quote.text)}</blockquote>` : '';
  const signature = author.signature ? `<br>\n________<br>\n${escape(author.signature)}` : '';
  const time = edited && new Date(edited.time).toISOString().slice(11, 19);
  const notice = edited ? `<br><br>Bewerkt om ${time} door ${escape(edited.by.name)}.` : '';
  return quoted + html(text) + signature + notice;
}

const answer = (post: Post, visit: Visit): string =>
  `<li class="antwoord" id="a${post.id}"><div class="inhoud">${words(post)}</div><p class="van">${profile(post.author, visit)}</p></li>`;

/** A made-up engine in Dutch: the question heads every page, and is built unlike its answers. */
export const asker = (numbering: Numbering): Dialect => ({
  pageSize: PAGE_SIZE,
  showsDeleted: false,
  opening: OPENING[numbering],

  view({ thread, number, posts }, visit) {
    const question = thread.posts[0]!;
    const answers = each(
      posts.filter((post) => post !== question),
      (post) => answer(post, visit),
    );
    const body = `<a class="spoor" href="${visit.base}rubriek/${thread.board.id}">${escape(thread.board.name)}</a>
<section class="kop"${numbering === 'own' ? ` data-nr="${question.id}"` : ''}><h1>${escape(thread.title)}</h1>
<span class="steller">${profile(question.author, visit)}</span><div class="toelichting">${words(question)}</div></section>
<ol>${answers}</ol><form method="post"><input type="hidden" name="vraag" value="${thread.id}"></form>`;
    return [[{ target: address(thread, number) }, layout(visit, thread.title, body)]];
  },

  list(board, threads, visit) {
    const row = (thread: Thread): string =>
      `<p><a href="${visit.base}${address(thread)}">${escape(thread.title)}</a></p>`;
    return [[{ target: `rubriek/${board.id}` }, layout(visit, board.name, each(threads, row))]];
  },

  search(word, found, visit) {
    const hits = each(found, ({ text }) => `<p>${escape(plain(text))}</p>`);
    return [[{ target: `zoek?naar=${encodeURIComponent(word)}` }, layout(visit, 'Zoeken', hits)]];
  },

  write({ kind, outcome, post }, visit) {
    const { thread, quote, text } = post;
    const change = isQuestion(post) && numbering !== 'own' ? `${address(thread)}/wijzig` : `wijzig/${post.id}`;
    const target = { thread: `rubriek/${thread.board.id}/stel`, reply: 'beantwoord', edit: change }[kind];
    const form = urlencoded({
      ...(isQuestion(post) ? { titel: thread.title } : { vraag: thread.id }),
      tekst: (quote ? `[quote bron=${quote.post.id}]${quote.text}[/quote]` : '') + text,
      sleutel: visit.member.token,
    });
    const onward = redirect(visit.base + address(thread) + (isQuestion(post) ? '' : `#a${post.id}`));
    return [[{ target, ...form }, outcome === 'accepted' ? onward : layout(visit, 'Nog niet', `<p>${html(text)}</p>`)]];
  },

  remove: ({ thread, post }, { base, member }) => [
    [
      { target: post ? `wis/${post.id}` : `${address(thread)}/wis`, ...urlencoded({ sleutel: member.token }) },
      redirect(base + (post ? address(thread) : `rubriek/${thread.board.id}`)),
    ],
  ],

  login: ({ base, member }) => [
    [{ target: 'aanmelden', ...urlencoded({ user: member.name, pwd: member.password }) }, redirect(base)],
  ],

  message: (to, text, visit) => [
    [{ target: `brief/${to.id}`, ...urlencoded({ tekst: text }) }, redirect(`${visit.base}brieven`)],
    [
      { target: 'brieven' },
      layout(visit, 'Brieven', `<section class="kop"><div class="toelichting">${html(text)}</div></section>`),
    ],
  ],
});
