import { each, escape, html, htmlResponse, plain, redirect } from '../markup.js';
import { json, multipart, urlencoded, type Response } from '../messages.js';
import type { Dialect, Member, Page, Post, Step, Submission, Visit } from '../model.js';

const PAGE_SIZE = 10;
const CODE = '<div class="codebox"><p>Code: <a href="#">Select all</a></p><pre><code>$1</code></pre></div>';

const permalink = ({ id }: Post): string => `viewtopic.php?p=${id}#p${id}`;
const clock = (time: number): string => new Date(time).toUTCString().slice(0, 22);
const subjectOf = (post: Post): string => (post === post.thread.posts[0] ? '' : 'Re: ') + post.thread.title;

const profileLink = ({ id, name, moderator }: Member): string =>
  `<a href="./memberlist.php?mode=viewprofile&amp;u=${id}" class="username${moderator ? '-coloured' : ''}">${escape(name)}</a>`;

function layout({ member, furniture, time }: Visit, section: string, title: string, body: string, head = ''): Response {
  const account = member
    ? `<span class="username">${escape(member.name)}</span> <a href="./ucp.php?mode=logout&amp;sid=${member.session}">Leave</a>`
    : '<a href="./ucp.php?mode=login">Sign in</a>';
  return htmlResponse(`<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8" /><title>${escape(title)} - Example Forum</title>${head}</head>
<body id="phpbb" class="section-${section}">
<div id="page-header"><h1>Example Forum</h1>${account}\n${furniture}</div>
<div id="page-body" class="page-body">\n${body}\n</div>
<div id="page-footer">The time is ${new Date(time).toUTCString()}</div>
</body></html>`);
}

function notice(visit: Visit, words: string, onward: string): Response {
  const refresh = `<meta http-equiv="refresh" content="3; url=${visit.base}${escape(onward)}" />`;
  const body = `<div class="panel" id="message"><p>${words} <a href="./${escape(onward)}">Go on</a></p></div>`;
  return layout(visit, 'posting', 'Notice', body, refresh);
}

function content({ quote, text }: Post): string {
  if (!quote) return html(text, CODE);
  const { id, author, posted } = quote.post;
  const link = `./${permalink(quote.post)}`;
  const cite = `<a href="./memberlist.php?mode=viewprofile&amp;u=${author.id}">${escape(author.name)}</a> wrote: <a href="${link}" data-post-id="${id}">↑</a><span>${clock(posted)}</span>`;
  return `<blockquote cite="${link}"><div><cite>${cite}</cite>${html(quote.text, CODE)}</div></blockquote>\n${html(text, CODE)}`;
}

function block(post: Post): string {
  const { id, author, edited, deleted } = post;
  const posted = `${new Date(post.posted).toISOString().slice(0, 19)}+00:00`;
  return `<div id="p${id}" class="post has-profile${deleted ? ' deleted' : ''}"><div class="inner">
<dl class="postprofile" id="profile${id}"><dt>${profileLink(author)}</dt></dl>
<div class="postbody">${deleted ? `<div class="ignore" id="post_hidden${id}">A moderator took this down.</div>` : ''}
<div id="post_content${id}"${deleted ? ' style="display: none;"' : ''}>
<h3${post === post.thread.posts[0] ? ' class="first"' : ''}><a href="./${permalink(post)}">${escape(subjectOf(post))}</a></h3>
<ul class="post-buttons"><li><a href="./posting.php?mode=quote&amp;p=${id}">Quote</a></li></ul>
<p class="author">by ${profileLink(author)} <time datetime="${posted}">${clock(post.posted)}</time></p>
<div class="content">${content(post)}</div>
${edited ? `<div class="notice">Changed by ${profileLink(edited.by)} on ${clock(edited.time)}</div>` : ''}
${author.signature ? `<div id="sig${id}" class="signature">${escape(author.signature)}</div>` : ''}
</div></div></div></div>`;
}

function threadPage({ thread, number, posts, permalink: wanted }: Page, visit: Visit): Step {
  const { id, title, board } = thread;
  const address = `viewtopic.php?t=${id}${number > 1 ? `&start=${(number - 1) * PAGE_SIZE}` : ''}`;
  const body = `<ul id="nav-breadcrumbs" class="nav-breadcrumbs"><li class="breadcrumbs"><span class="crumb" data-forum-id="${board.id}"><a href="./viewforum.php?f=${board.id}"><span itemprop="name">${escape(board.name)}</span></a></span></li></ul>
<h2 class="topic-title"><a href="./${escape(address)}">${escape(title)}</a></h2>
<div class="action-bar bar-top"><a href="./posting.php?mode=reply&amp;t=${id}" class="button">Reply</a>
<div class="pagination">Page <strong>${number}</strong></div></div>
${each(posts, block)}
<div class="action-bar bar-bottom"><a href="./viewforum.php?f=${board.id}">Back to the board</a></div>`;
  const canonical = `<link rel="canonical" href="${visit.base}${escape(address)}">`;
  return [
    { target: wanted ? `viewtopic.php?p=${wanted.id}` : address },
    layout(visit, 'viewtopic', title, body, canonical),
  ];
}

function editorTarget({ kind, post }: Submission): string {
  if (kind === 'thread') return `posting.php?mode=post&f=${post.thread.board.id}`;
  if (kind === 'edit') return `posting.php?mode=edit&p=${post.id}`;
  return post.quote ? `posting.php?mode=quote&p=${post.quote.post.id}` : `posting.php?mode=reply&t=${post.thread.id}`;
}

function source({ quote, text }: Post): string {
  if (!quote) return text;
  const { id, author, posted } = quote.post;
  const about = `post_id=${id} time=${Math.floor(posted / 1000)} user_id=${author.id}`;
  return `[quote=${author.name} ${about}]\n${quote.text}\n[/quote]\n${text}`;
}

function write(submission: Submission, visit: Visit<Member>): Step[] {
  const { kind, outcome, post, quick } = submission;
  const target = editorTarget(submission);
  const earlier = post.thread.posts.filter((other) => other !== post && !other.deleted).slice(-3);
  const editor = (above: string, text: string): Response =>
    layout(
      visit,
      'posting',
      'Write',
      `${above}<form id="postform" method="post" action="./${escape(target)}"><input name="subject">
<textarea name="message">${escape(text)}</textarea><input type="hidden" name="form_token" value="${visit.member.token}"></form>
<div id="topicreview">${each(earlier, (other) => `<div class="post"><div class="postbody" id="pr${other.id}"><div class="content">${content(other)}</div></div></div>`)}</div>`,
    );
  const fields = {
    subject: kind === 'thread' ? post.thread.title : subjectOf(post),
    message: source(post),
    ...{
      accepted: { post: 'Submit' },
      refused: { post: 'Submit' },
      preview: { preview: 'Preview' },
      draft: { save: 'Save' },
    }[outcome],
    creation_time: String(Math.floor(visit.time / 1000)),
    form_token: visit.member.token,
  };
  const answers = {
    accepted: () => redirect(visit.base + (kind === 'thread' ? `viewtopic.php?t=${post.thread.id}` : permalink(post))),
    preview: () =>
      editor(`<div class="post" id="preview"><div class="content">${content(post)}</div></div>`, source(post)),
    refused: () => editor('<p class="error">Wait a little before you post again.</p>', source(post)),
    draft: () => notice(visit, 'Your draft is kept.', `viewforum.php?f=${post.thread.board.id}`),
  };
  if (quick) return [[{ target, ...urlencoded({ ...fields, topic_id: post.thread.id }) }, answers[outcome]()]];
  return [
    [{ target }, editor('', '')],
    [{ target, ...multipart(fields) }, answers[outcome]()],
  ];
}

/** The addresses, fields and page structure that the bundled `phpbb` rules read. */
export const phpbb: Dialect = {
  pageSize: PAGE_SIZE,
  showsDeleted: true,
  view: (page, visit) => [threadPage(page, visit)],
  write,

  list(board, threads, visit) {
    const rows = each(
      threads,
      ({ id, title }) => `<li><a href="./viewtopic.php?t=${id}" class="topictitle">${escape(title)}</a></li>`,
    );
    return [
      [
        { target: `viewforum.php?f=${board.id}` },
        layout(visit, 'viewforum', board.name, `<ul class="topics">${rows}</ul>`),
      ],
    ];
  },

  search(word, found, visit) {
    const hit = (post: Post): string =>
      `<div class="search post"><a href="./${permalink(post)}">Open</a><div class="content">${escape(plain(post.text))}</div></div>`;
    return [
      [
        { target: `search.php?keywords=${encodeURIComponent(word)}` },
        layout(visit, 'search', 'Search', each(found, hit)),
      ],
    ];
  },

  remove({ thread, post, soft }, visit) {
    const f = thread.board.id;
    const confirmed = { f, sid: visit.member.session, confirm: 'Yes', ...(!soft && { delete_permanent: '1' }) };
    const key = `confirm_key=${visit.member.token.slice(0, 10).toUpperCase()}`;
    if (post) {
      const target = `posting.php?mode=soft_delete&p=${post.id}`;
      const done = notice(visit, 'The post is gone.', soft ? permalink(post) : `viewtopic.php?t=${thread.id}`);
      return [
        [
          { target },
          layout(visit, 'posting', 'Confirm', `<form id="confirm" method="post" action="./${escape(target)}"></form>`),
        ],
        [{ target: `${target}&${key}`, ...urlencoded({ p: post.id, mode: 'soft_delete', ...confirmed }) }, done],
      ];
    }
    const target = `mcp.php?f=${f}&t=${thread.id}&quickmod=1&action=delete_topic`;
    const onward = { time: 3, url: `${visit.base}viewforum.php?f=${f}` };
    return [
      [{ target }, json({ MESSAGE_BODY: '<form method="post">Delete this thread?</form>' })],
      [
        {
          target: `${target}&${key}`,
          ...urlencoded({ 'topic_id_list[0]': thread.id, action: 'delete_topic', ...confirmed }),
        },
        json({ MESSAGE_TEXT: 'The thread is gone.', S_USER_WARNING: false, S_USER_NOTICE: true, REFRESH_DATA: onward }),
      ],
    ];
  },

  login({ member: { name, password, session }, base }) {
    const headers = { Location: `${base}index.php?sid=${session}`, 'Set-Cookie': `forum_sid=${session}; HttpOnly` };
    const form = urlencoded({ username: name, password, login: 'Login' });
    return [
      [
        { target: 'ucp.php?mode=login', ...form },
        { status: 302, headers },
      ],
    ];
  },

  message(to, text, visit) {
    const form = multipart({
      [`address_list[u][${to.id}]`]: 'to',
      subject: 'Between us',
      message: text,
      post: 'Submit',
    });
    const target = 'ucp.php?i=pm&mode=view&p=1';
    const letter = `<div id="post-1" class="post pm"><p class="author">${profileLink(visit.member)}</p><div class="content">${html(text)}</div></div>`;
    return [
      [{ target: 'ucp.php?i=pm&mode=compose', ...form }, notice(visit, 'Your message is on its way.', target)],
      [{ target }, layout(visit, 'ucp', 'Message', letter)],
    ];
  },
};
