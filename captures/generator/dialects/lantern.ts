import { each, escape, html, htmlResponse, plain } from '../markup.js';
import { multipart, urlencoded, type Response } from '../messages.js';
import type { Dialect, Post, Visit } from '../model.js';

const script = (job: string, rest = ''): string => `board.cgi?job=${job}${rest}`;
const link = (job: string, rest: string, label: string): string =>
  `<a href="${escape(script(job, rest))}">${escape(label)}</a>`;

const layout = ({ furniture, member }: Visit, title: string, body: string): Response =>
  htmlResponse(`<html><head><title>${escape(title)} - 灯笼论坛</title></head><body><div class="bar">
${link('find', '', '搜索')} ${member ? link('leave', `&key=${member.session}`, '退出') : link('enter', '', '登录')}${furniture}</div>\n${body}</body></html>`);

/** Success and refusal are both plain pages with a link onward. */
const outcomePage = (visit: Visit, isGood: boolean, onward: string): Response =>
  layout(visit, '提示', `<div class="box ${isGood ? 'green' : 'red'}">${isGood ? '完成' : '失败'} ${onward}</div>`);

function row({ id, author, quote, text, edited, thread }: Post, at: number): string {
  const quoted =
    quote &&
    `<div class="q"><div class="qh">${link('show', `&n=${thread.id}&m=${quote.post.id}`, `引用 ${quote.post.author.name}`)}</div>${html(quote.text)}</div>`;
  return `<tr class="${at % 2 ? 'even' : 'odd'}"><td class="who"><a name="m${id}"></a><b>${escape(author.name)}</b><br>等级: 3
${id === thread.posts[0]!.id ? '<img class="lamp" src="lamp.gif">' : ''}</td>
<td class="say">${quoted ?? ''}${html(text)}${edited ? `<p class="late">最后由 ${escape(edited.by.name)} 修改</p>` : ''}${author.signature ? `<div class="tail">${escape(author.signature)}</div>` : ''}</td></tr>`;
}

/** A made-up engine in Chinese: one script for everything, tables, BBCode, no redirects, and XML for edits. */
export const lantern: Dialect = {
  pageSize: 5,
  showsDeleted: false,

  view({ thread, number, posts, permalink }, visit) {
    const place = permalink ? `&m=${permalink.id}` : number > 1 ? `&from=${(number - 1) * 5}` : '';
    const body = `<p class="where">${link('list', `&b=${thread.board.id}`, thread.board.name)}</p><table class="sheet">${each(posts, row)}</table>`;
    return [[{ target: script('show', `&n=${thread.id}${place}`) }, layout(visit, thread.title, body)]];
  },

  list: (board, threads, visit) => [
    [
      { target: script('list', `&b=${board.id}`) },
      layout(
        visit,
        board.name,
        each(threads, ({ id, title }) => link('show', `&n=${id}`, title)),
      ),
    ],
  ],

  search: (word, found, visit) => [
    [
      { target: script('find', `&w=${encodeURIComponent(word)}`) },
      layout(
        visit,
        '搜索',
        each(found, ({ text }) => `<p class="hit">${escape(plain(text))}</p>`),
      ),
    ],
  ],

  write({ kind, outcome, post }, visit) {
    const { thread, quote, text } = post;
    const words = (quote ? `[quote m=${quote.post.id}]${quote.text}[/quote]` : '') + text;
    const key = visit.member.token;
    if (kind === 'edit') {
      const answer = {
        headers: { 'Content-Type': 'text/xml' },
        body: `<?xml version="1.0"?><reply><changed m="${post.id}"/></reply>`,
      };
      return [[{ target: script('change'), ...urlencoded({ m: post.id, head: thread.title, words, key }) }, answer]];
    }
    const fields = {
      b: thread.board.id,
      n: kind === 'thread' ? '0' : thread.id,
      head: kind === 'thread' ? thread.title : '',
      words,
      key,
    };
    const answer = {
      accepted: () => outcomePage(visit, true, link('show', `&n=${thread.id}&m=${post.id}`, '查看')),
      draft: () => outcomePage(visit, true, link('drafts', '', '草稿箱')),
      refused: () => outcomePage(visit, false, link('list', `&b=${thread.board.id}`, '返回')),
      preview: () =>
        layout(
          visit,
          '预览',
          `<table class="sheet">${row({ ...post, id: '0', thread: { ...thread, posts: [post] } }, 0)}</table>`,
        ),
    }[outcome]();
    return [
      [{ target: script('send'), ...multipart({ ...fields, ...(outcome === 'draft' && { later: 'on' }) }) }, answer],
    ];
  },

  remove({ thread, post }, visit) {
    const target = script('remove', post ? `&m=${post.id}` : `&n=${thread.id}`);
    return [
      [{ target }, layout(visit, '确认', '<form method="post"><input type="submit" name="sure"></form>')],
      [
        { target, ...urlencoded({ sure: '确定', key: visit.member.token }) },
        outcomePage(visit, true, link('list', `&b=${thread.board.id}`, '返回')),
      ],
    ];
  },

  login: (visit) => [
    [
      { target: script('enter'), ...urlencoded({ user: visit.member.name, pwd: visit.member.password }) },
      outcomePage(visit, true, ''),
    ],
  ],

  message: (to, text, visit) => [
    [
      { target: script('whisper'), ...multipart({ to: to.name, head: '', words: text }) },
      outcomePage(visit, true, link('inbox', '', '信箱')),
    ],
    [
      { target: script('inbox') },
      layout(
        visit,
        '信箱',
        `<table class="sheet"><tr class="odd"><td class="who"><a name="m1"></a></td><td class="say">${html(text)}</td></tr></table>`,
      ),
    ],
  ],
};
