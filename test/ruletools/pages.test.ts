import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseRules } from '#src/rules/resolve.js';
import { inferRules } from '#src/ruletools/auto/pages/infer.js';
import { exchangeOf } from '#src/ruletools/examples.js';
import { printInferred } from '#src/ruletools/learn/from-pages.js';
import { Trial } from '#src/ruletools/trial.js';
import { entry, html, NAMES, sentence, unknownThread } from './traffic.js';

/** Reads a page with the rule file that is printed for it. */
function read(request: string, response: string, host = 'forum.example', requestHeaders = {}) {
  const inferred = inferRules(host, request, response);
  if (!inferred) return null;
  const rules = parseRules(printInferred(inferred, host, 'Inferred.'), 'inferred.yaml');
  const [view] = new Trial(rules).observe(exchangeOf({ request, response, requestHeaders }));
  if (view?.kind !== 'view') return null;
  return { thread: view.thread, posts: view.blocks.map(({ post, author, content }) => [post, author, content?.text]) };
}

const expected = (ids: (number | string)[]) => ids.map((id, at) => [String(id), NAMES[at % 3], sentence(at)]);
const IDS = [5012, 5019, 5044];

test('the repeated block gives ids, authors and texts without signatures', () => {
  assert.deepEqual(read('/topic/77-rain-barrels', unknownThread(IDS)), { thread: '77', posts: expected(IDS) });
  assert.deepEqual(read('/topic/77-rain-barrels', unknownThread([5012]))?.posts, expected([5012]));
});

test("a thread's id is found in each usual kind of address", () => {
  for (const [url, thread] of [
    ['/read.php?f=3&t=812&page=2', '812'],
    ['/read.php?3,812', '812'],
    ['/index.php?/topic/812-rain-barrels/', '812'],
    ['/forum/garden-14/rain-barrels-81234/index2.html', '81234'],
    ['/forum/rain-barrels-t812-15.html', '812'],
    ['/threads/rain-barrels.812/page-2', '812'],
    ['/p/81234567', '81234567'],
    ['/topic/rain-barrels-2/', 'rain-barrels-2'],
  ] as const)
    assert.equal(read(url, unknownThread(IDS))?.thread, thread, url);
  assert.equal(read('/topic/barrel-of-2000', unknownThread(IDS, 'Barrel of 2000'))?.thread, 'barrel-of-2000');
});

test('posts that each thread numbers anew do not clash with those of another', () => {
  assert.deepEqual(read('/topic/77', unknownThread([1, 2, 3]))?.posts, expected(['77-1', '77-2', '77-3']));
});

test('consecutive ids of a quiet forum stay as they are, and a name may be bare text before the date', () => {
  const ids = [4806, 4807, 4808, 4809, 4810];
  const posts = ids.map(
    (id, at) =>
      `<div id="msg-${id}"><p class="poster">by ${NAMES[at % 3]}, <time>${at + 1} Jan 2026</time></p><div class="body"><p>${sentence(at)}</p></div></div>`,
  );
  assert.deepEqual(read('/topic/77', html('Rain', posts.join('')))?.posts, expected(ids));
});

test('a post may be several rows of a table, or hold its replies', () => {
  const rows = IDS.map(
    (
      id,
      at,
    ) => `<tr><td><a name="m${id}"></a><a href="member.php?u=${at}">${NAMES[at]}</a></td><td>03.01.2026 10:1${at}</td></tr>
      <tr><td class="msg" colspan="2">${sentence(at)}</td></tr>`,
  );
  assert.deepEqual(read('/show.php?t=9', html('Rain', `<table>${rows.join('')}</table>`))?.posts, expected(IDS));
  const nested = IDS.reduceRight((inner, id, at) => entry(id, at).replace(/<\/div>$/, `${inner}</div>`), '');
  assert.deepEqual(read('/topic/77', html('Rain', nested))?.posts, expected(IDS));
});

test('a post may start at a header beside it, or at the row whose second cell has its anchor', () => {
  const name = (at: number) => `<a href="member.php?u=${at}">${NAMES[at]}</a>`;
  const headed = IDS.map(
    (id, at) => `<div class="post-head">03.01.2026 10:1${at}<a name="${id}"></a></div>
      <div class="side">${name(at)}</div><div class="text">${sentence(at)}</div>`,
  );
  assert.deepEqual(read('/show.php?t=9', html('Rain', headed.join('')))?.posts, expected(IDS));
  const rows = IDS.map(
    (id, at) => `<tr><td>${name(at)}</td><td><a name="${id}"></a>03.01.2026 10:1${at}</td></tr>
      <tr><td class="msg">${sentence(at)}</td></tr>`,
  );
  assert.deepEqual(read('/show.php?t=9', html('Rain', `<table>${rows.join('')}</table>`))?.posts, expected(IDS));
});

test('short texts are found in a well-named element that also holds their byline', () => {
  const texts = ['Yes, twice.', 'Never.', 'Only in May.'];
  const posts = IDS.map(
    (
      id,
      at,
    ) => `<div id="msg-${id}"><div class="post-body"><div class="byline"><a class="author" href="/people/${at}">${NAMES[at]}</a>
      <span class="verb">wrote</span><time>5 Jan 2026</time></div><p>${texts[at]}</p></div></div>`,
  );
  assert.deepEqual(
    read('/topic/77', html('Rain', posts.join('')))?.posts,
    IDS.map((id, at) => [String(id), NAMES[at], texts[at]]),
  );
});

test("a block that is like a post's but has no text is none", () => {
  const page = unknownThread(IDS).replace('</h1>', '</h1><div class="entry" id="msg-5001"><h2>Rain barrels</h2></div>');
  assert.deepEqual(read('/topic/77', page)?.posts, expected(IDS));
});

test('a question that is built unlike its answers is read too', () => {
  const question = `<h1>Rain</h1><section class="question"><a class="author" href="/people/noor">noor</a>
    <time>2 Jan 2026</time><div class="question-body">${sentence(9)} ${sentence(8)}</div></section>`;
  const canonical = '<link rel="canonical" href="https://forum.example/questions/77/rain">';
  const page = html('Rain', question + IDS.map((id, at) => entry(id, at)).join(''), canonical);
  assert.deepEqual(read('/questions/77/rain', page)?.posts, [
    ['t77', 'noor', `${sentence(9)} ${sentence(8)}`],
    ...expected(IDS),
  ]);
});

test('an opening post may differ from the replies by its tag alone, on a page that does not give its address', () => {
  const post = (tag: string, id: number, at: number) =>
    `<${tag} id="p${id}"><a class="author" href="/people/${at}">${NAMES[at % 3]}</a><time>2 Jan 2026</time>
     <div class="${tag}-text">${sentence(at)}</div></${tag}>`;
  const replies = IDS.map((id, at) => post('li', id, at + 1)).join('');
  const page = html('Rain', `<h1>Rain</h1>${post('article', 5003, 0)}<ul>${replies}</ul>`);
  assert.deepEqual(read('/topic/77', page)?.posts, expected([5003, ...IDS]));
  const unnumbered = page.replace('id="p5003"', 'class="opening"');
  assert.deepEqual(read('/topic/77', unnumbered)?.posts, expected(['t77', ...IDS]));
});

test("at an address with only a post's id, the page names the thread", () => {
  for (const mention of ['<link rel="canonical" href="/showtopic.php?id=77">', '<a href="/reply?tid=77">Reply</a>'])
    for (const url of ['/showtopic.php?p=5019', '/showtopic.php?pid=5012', '/post/5044'])
      assert.deepEqual(read(url, unknownThread(IDS).replace('<nav>', `${mention}<nav>`)), {
        thread: '77',
        posts: expected(IDS),
      });
  assert.equal(read('/showtopic.php?p=5019', unknownThread(IDS)), null);
  const neighbours = '<a href="/show?tid=76">Older</a><a href="/show?tid=78">Newer</a><nav>';
  assert.equal(read('/showtopic.php?p=5019', unknownThread(IDS).replace('<nav>', neighbours)), null);
});

test("rules from a thread's own address also read its posts' permalinks", () => {
  const plain = unknownThread(IDS).replace(/\/answer\/(\d+)/g, '/post/$1#msg-$1');
  const page = (thread: number) => plain.replace('<nav>', `<a href="/reply?tid=${thread}">Reply</a><nav>`);
  const trial = new Trial(inferRules('forum.example', '/topic/77', page(77))!);
  const threadsAt = (request: string, response: string) =>
    trial.observe(exchangeOf({ request, response })).map((view) => view.kind === 'view' && view.thread);
  assert.deepEqual(threadsAt('/post/5019', page(78)), ['78']);
  assert.deepEqual(threadsAt('/post/5019', plain.replace(sentence(1), '<a href="/reply?tid=9">This</a>')), []);
});

test('a name and a date may be labelled lines at the top of the text', () => {
  const posts = IDS.map(
    (id, at) =>
      `<div id="msg-${id}"><div class="body"><b>Subject</b>: Re: Rain in the barrels<br><b>From</b>: ${NAMES[at]}<br>
       Sent: 5.1.26 10:1${at}<br><br>${sentence(at)}</div></div>`,
  );
  assert.deepEqual(read('/topic/77', html('Rain in the barrels', posts.join('')))?.posts, expected(IDS));
});

test('answers are the posts, however many comments stand under them', () => {
  const comment = (at: number) =>
    `<li id="comment-${9000 + 7 * at}"><span class="comment-copy">${sentence(at + 10)}</span>
     <a class="comment-user" href="/people/c${at}">reader${at}</a><time>3 Jan 2026</time></li>`;
  const text = (at: number) => `${sentence(at)} ${sentence(at + 50)}`;
  const answers = IDS.map((id, at) => {
    const comments = Array.from({ length: 6 }, (_, nth) => comment(6 * at + nth)).join('');
    return entry(id, at, text(at)).replace(/<\/div>$/, `<ul>${comments}</ul></div>`);
  });
  assert.deepEqual(
    read('/questions/77/rain', html('Rain', answers.join('')))?.posts,
    IDS.map((id, at) => [String(id), NAMES[at], text(at)]),
  );
  const question = `<h1>Rain</h1><section class="question"><a class="author" href="/people/noor">noor</a><time>2 Jan 2026</time>
    <div class="entry-text">${sentence(9)}</div><div class="comments"><ul>${[30, 31, 32].map(comment).join('')}</ul></div></section>`;
  assert.deepEqual(read('/questions/77/rain', html('Rain', question + answers.join('')))?.posts, [
    ['t77', 'noor', sentence(9)],
    ...IDS.map((id, at) => [String(id), NAMES[at], text(at)]),
  ]);
});

test('a name may stand anywhere in a line with the date, or be marked only as an account', () => {
  for (const line of [
    'Posted by NAME on 5 Jan 2026',
    'Posted on 2026-01-05 10:00 by NAME',
    'von NAME » 05.01.2026',
    'By: NAME | 5 Jan 2026',
    'NAME, 5 Jan 2026',
    '<span class="accountName">NAME</span><time>5 Jan 2026</time>',
  ]) {
    const posts = IDS.map(
      (id, at) =>
        `<div id="msg-${id}"><div class="body"><p>${sentence(at)}</p></div><div class="poster">${line.replace('NAME', NAMES[at]!)}</div></div>`,
    );
    assert.deepEqual(read('/topic/77', html('Rain', posts.join('')))?.posts, expected(IDS), line);
  }
});

test("a guest's name is read by rules from a page that had no guest", () => {
  const rules = inferRules('forum.example', '/topic/77', unknownThread(IDS))!;
  const response = unknownThread(IDS).replace(/<a class="nick"[^>]*>mira<\/a>/, '<span class="nick">passer-by</span>');
  const [view] = new Trial(rules).observe(exchangeOf({ request: '/topic/78', response }));
  assert.equal(view?.kind === 'view' && view.blocks[0]?.author, 'passer-by');
});

test('a typed line starts a signature only if several authors have it', () => {
  const signed = (at: number) => `${sentence(at)}<br>_________________<br>${sentence(at + 30)}`;
  const page = (signers: number) =>
    html('Rain', IDS.map((id, at) => entry(id, at, at < signers ? signed(at) : sentence(at))).join(''));
  assert.deepEqual(read('/topic/77', page(2))?.posts, expected(IDS));
  assert.ok(read('/topic/77', page(1))?.posts[0]?.[2]?.includes(sentence(30)));
});

test('linked data is read where it is complete', () => {
  const post = (at: number, url: string) => ({
    url,
    text: sentence(at),
    author: { name: NAMES[at] },
    datePublished: '2026-01-02T10:00:00Z',
  });
  const url = 'https://forum.example/d/77';
  const page = (comment: object[]) => {
    const data = { '@graph': [{ '@type': 'DiscussionForumPosting', ...post(0, url), comment }] };
    return html('Rain', '<div id="app"></div>', `<script type="application/ld+json">${JSON.stringify(data)}</script>`);
  };
  assert.deepEqual(
    read('/d/77', page([post(1, `${url}#c501`), post(2, `${url}#c502`)]))?.posts,
    expected(['t77', 501, 502]),
  );
  assert.equal(read('/d/77', page([post(1, url), post(2, url)])), null);
  assert.equal(read('/d/77', page([{ ...post(1, `${url}#c501`), text: undefined }])), null);
});

test('lists, search results, profiles and comments under articles give nothing', () => {
  const titled = IDS.map((id, at) =>
    entry(id, at).replace('<time', `<h3><a href="/topic/${at + 70}">${sentence(at + 20)}</a></h3><time`),
  );
  assert.equal(read('/board/14', html('Garden', titled.join(''))), null);
  const boards = IDS.map((id, at) => entry(id, at).replace('class="who"', 'class="lastpost"'));
  assert.equal(read('/board/14', html('Garden', boards.join(''))), null);
  for (const url of [
    '/search/812',
    '/members/mira.812/',
    '/index.php?action=profile&id=812',
    '/topics/9?q=rain',
    '/forums/',
  ])
    assert.equal(read(url, unknownThread(IDS)), null, url);
  assert.equal(read('/2026/01/open-day', unknownThread(IDS), 'www.example.org'), null);
  const article = `<article><p>${Array.from({ length: 60 }, (_, at) => sentence(at)).join(' ')}</p></article>`;
  assert.equal(read('/open-day', unknownThread(IDS).replace('<h1>', `${article}<h1>`), 'www.example.org'), null);
  assert.notEqual(read('/open-day', unknownThread(IDS), 'www.example.org'), null);
  const faq = '<div itemtype="https://schema.org/FAQPage"><p itemtype="https://schema.org/Question">Why?</p></div>';
  assert.equal(read('/open-day', unknownThread(IDS).replace('<h1>', `${faq}<h1>`), 'www.example.org'), null);
});

test('a notice above a list of threads is no post', () => {
  const rows = Array.from(
    { length: 12 },
    (_, at) =>
      `<p><a href="/topic/${at ? `rain-${at}` : 'new-pump-m21'}">Rain</a><a class="username" href="/people/mira">mira</a><time>2 Jan 2026</time></p>`,
  );
  const page = html('Garden', `<div class="wrap"><div class="message">${sentence(1)}</div>${rows.join('')}</div>`);
  assert.equal(read('/board/14', page), null);
});

test('a reader with a cookie counts as a guest only on a page that offers a way in and no way out', () => {
  const cookie = { cookie: 'session=1' };
  const links = '<a href="/login">In</a><a href="/register">Join</a>';
  assert.equal(
    read('/topic/77', unknownThread(IDS).replace('<nav>', `<nav>${links}`), 'forum.example', cookie)?.thread,
    '77',
  );
  assert.equal(read('/topic/77', unknownThread(IDS).replace(sentence(1), links), 'forum.example', cookie), null);
  const login = unknownThread(IDS).replace('<nav>', '<form><input type="password"></form><nav>');
  assert.equal(read('/topic/77', unknownThread(IDS), 'forum.example', cookie), null);
  assert.equal(read('/topic/77', login, 'forum.example', cookie)?.thread, '77');
  assert.equal(
    read('/topic/77', login.replace('<nav>', '<nav><a href="/logout">Out</a>'), 'forum.example', cookie),
    null,
  );
});
