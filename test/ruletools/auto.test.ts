import assert from 'node:assert/strict';
import { test } from 'node:test';
import { forumLimits } from '#src/forum/limits.js';
import type { Observation } from '#src/forum/observation.js';
import { ForumObserver } from '#src/forum/observer.js';
import { FactBook } from '#src/forum/site-facts.js';
import { loadRules, type Rules } from '#src/rules/load.js';
import { AutoReader } from '#src/ruletools/auto/reader.js';
import type { TrialReport } from '#src/ruletools/auto/report.js';
import { EngineSelector, selectorLimits } from '#src/ruletools/auto/selector.js';
import { html, sentence, Traffic, unknownThread, type Described } from './traffic.js';

interface Setup {
  workers?: number;
  /** Exchanges until the workers hear of a choice. */
  lag?: number;
  rules?: Rules | 'auto';
  limits?: typeof selectorLimits;
  book?: FactBook;
}

function run(
  { exchanges }: Traffic,
  { workers = 1, lag = 1, rules = 'auto', limits, book = new FactBook() }: Setup = {},
) {
  const said: string[] = [];
  const fits: string[] = [];
  const say = (_: unknown, message: string) => void said.push(message);
  const selector = new EngineSelector({
    choiceOf: (site) => book.of(site)?.choice,
    choose: (site, choice) => book.learn(site, { choice }),
    log: { info: say, warn: say, error: say },
    limits,
  });
  const kept: Observation[] = [];
  const emit = (item: Observation | TrialReport) => void kept.push(...selector.accept([item], null));
  const counters = { add() {}, set() {} };
  const sites = [{ name: null, hosts: ['*.example'], pathPrefix: '/', rules, counters }];
  const threads = Array.from({ length: workers }, () => {
    const own = new FactBook();
    const observer = new ForumObserver({
      sites,
      limits: forumLimits,
      zones: {},
      readerKey: new Uint8Array(16),
      counters,
      emit,
      book: own,
    });
    return {
      own,
      reader: new AutoReader(observer, { counters, emit, report: emit, fits: (_, engine) => void fits.push(engine) }),
    };
  });
  for (const [at, exchange] of exchanges.entries()) {
    if (at % lag === 0) for (const { own } of threads) own.add(book.all);
    const { reader } = threads[at % workers]!;
    const plan = reader.plan(exchange.request);
    if (plan) reader.read(plan, exchange);
  }
  kept.push(...selector.finish());
  const found = kept.map((one) => `${one.site.split('.')[0]} ${one.kind} ${'thread' in one ? one.thread : ''}`);
  return { found, said, fits, book, engine: book.of('forum.example')?.choice?.engine };
}

const phpbbPage = (thread: number, folder = '/', text = sentence(thread)): Described => ({
  request: `${folder}viewtopic.php?t=${thread}`,
  response: `<html><body id="phpbb"><h2 class="topic-title"><a href="./viewtopic.php?t=${thread}">Rain</a></h2>
    <div id="p${thread}0" class="post has-profile"><div class="postbody"><div id="post_content${thread}0"><p class="author"><strong>
    <a href="./memberlist.php?mode=viewprofile&amp;u=2" class="username">mira</a></strong></p><div class="content">${text}</div></div></div></div></body></html>`,
});
const phpbbReply = (thread: number, host?: string): Described => ({
  host,
  request: `POST /posting.php?mode=reply&t=${thread}`,
  form: { message: sentence(1), post: 'Submit' },
  headers: { location: `/viewtopic.php?p=${thread}1#p${thread}1` },
});
const mybbPage = (thread: number, folder = '/'): Described => ({
  request: `${folder}showthread.php?tid=${thread}`,
  response: `<html><head><script>var my_post_key = "0";</script></head><body><div id="posts"><div class="post" id="post_${thread}0">
    <div class="post_author"><div class="author_information"><strong><span class="largetext"><a href="member.php?action=profile&amp;uid=2">mira</a></span></strong></div></div>
    <div class="post_body" id="pid_${thread}0">${sentence(thread)}</div></div></div></body></html>`,
});
const unknownPage = (thread: number, ids = [thread * 100 + 7, thread * 100 + 19]): Described => ({
  request: `/talk/${thread}-rain-barrels`,
  response: unknownThread(ids),
});

function traffic(...steps: (Described | number)[]) {
  const made = new Traffic();
  for (const step of steps) {
    if (typeof step === 'number') made.time += step;
    else made.add(step);
  }
  return made;
}

const HOUR = 3_600_000;
/** How far `Traffic` moves on for each exchange. */
const STEP_MS = 1000;
const views = (...threads: number[]) => threads.map((thread) => `forum view ${thread}`);

test('each host gets its engine, a write before the first page is kept, and workers change nothing', () => {
  const other = (page: Described) => ({ ...page, host: 'other.example' });
  const steps = traffic(
    phpbbReply(4),
    other(mybbPage(9, '/talk/')),
    phpbbPage(4),
    other(mybbPage(8, '/talk/')),
    phpbbReply(5),
  );
  const { found, said } = run(steps);
  assert.deepEqual(found, ['other view 9', 'forum write 4', 'forum view 4', 'other view 8', 'forum write 5']);
  assert.deepEqual(said, ['other.example is read as mybb in /talk/', 'forum.example is read as phpbb']);
  for (const workers of [2, 3])
    for (const lag of [1, 2, 100]) assert.deepEqual(run(steps, { workers, lag }).found, found);
});

test('a choice that is known from before holds at once', () => {
  const { book } = run(traffic(phpbbPage(4)));
  assert.deepEqual(run(traffic(phpbbReply(4)), { book }).found, ['forum write 4']);
  assert.deepEqual(run(traffic(phpbbReply(4))).found, []);
});

test("with no thread's page at all, signs and an accepted write together decide", () => {
  const index = { request: '/index.php', response: '<html><body id="phpbb"></body></html>' };
  assert.deepEqual(run(traffic(index, phpbbReply(4))).found, ['forum write 4']);
  assert.equal(run(traffic(index)).engine, undefined);
});

test('a host that changes its engine is followed, and loses no page', () => {
  const { found, engine, said } = run(traffic(phpbbPage(4), mybbPage(5), mybbPage(6), mybbPage(7), mybbPage(8)));
  assert.deepEqual([found, engine], [views(4, 5, 6, 7, 8), 'mybb']);
  assert.equal(said.at(-1), 'forum.example is read as mybb, in place of phpbb');
});

test("once a trial has found the engine's signs, other pages are left alone for a second", () => {
  const index = { request: '/showthread.php?tid=1', response: '<html><body id="phpbb"></body></html>' };
  const later = [5, 6, 7].map((thread) => mybbPage(thread));
  const foundAfter = (millis: number) => {
    const steps = traffic(phpbbPage(4), index);
    const confirmed = steps.exchanges.at(-1)!.time;
    for (const page of later) {
      steps.time = confirmed + millis - STEP_MS;
      steps.add(page);
    }
    return run(steps).found;
  };
  assert.deepEqual([foundAfter(500), foundAfter(1500)], [views(4), views(4, 5, 6, 7)]);
});

test('a second forum in another folder takes over only once the first has long been silent', () => {
  const second = [5, 6, 7, 8].map((thread) => mybbPage(thread, '/old/'));
  const beside = run(traffic(phpbbPage(4), ...second, phpbbPage(3)));
  assert.deepEqual(beside.found, views(4, 3));
  assert.match(beside.said.at(-1)!, /also shows mybb pages/);
  assert.deepEqual(run(traffic(phpbbPage(4), ...second, HOUR, mybbPage(9, '/old/'))).found, views(4, 5, 6, 7, 8, 9));
});

test('what a stranger posts, uploads or sends does not choose the engine', () => {
  const boast = 'gdn.meta= var WCF_PATH var my_post_key = "0"; var smf_scripturl = "/"; &lt;body id="phpbb"&gt;';
  assert.equal(run(traffic(phpbbPage(4, '/', boast))).engine, 'phpbb');
  const upload = [
    { ...mybbPage(5), headers: { 'content-disposition': 'inline' } },
    { ...mybbPage(5), headers: { 'content-type': 'text/plain' } },
    mybbPage(5, '/file.php/'),
  ];
  assert.deepEqual(run(traffic(...upload, ...upload, ...upload, phpbbPage(4))).found, views(4));
  const posted = { ...unknownPage(7), response: unknownThread([707, 719]).replace(sentence(1), boast) };
  const { found, engine } = run(traffic(phpbbReply(4), posted));
  assert.deepEqual([found, engine], [views(7), 'pages']);
});

test("a thread's address may lie below the script that shows threads", () => {
  const page = (request: string): Described => ({
    request,
    response: html(
      'Rain',
      `<li id="post_31"><a class="username">mira</a><div id="post_message_31">${sentence(1)}</div></li>`,
      '<meta name="generator" content="vBulletin 4.2.5">',
    ),
  });
  assert.equal(run(traffic(page('/showthread.php/12-Rain'))).engine, 'vbulletin');
  assert.deepEqual(run(traffic(page('/attachment.php/showthread.php/12-Rain'))).found, []);
});

test("a host of no known engine is read from guests' pages", () => {
  const steps = traffic(
    unknownPage(7),
    { ...unknownPage(8), member: 'mira' },
    unknownPage(9, [901]),
    60_000,
    unknownPage(6),
    unknownPage(5, [501]),
  );
  for (const lag of [1, 100]) assert.deepEqual(run(steps, { workers: 2, lag }).found, views(7, 9, 6, 5));
  assert.match(run(steps).said[0]!, /fits no bundled engine/);
  const members = Array.from({ length: 40 }, () => ({ ...unknownPage(8), member: 'mira' }));
  assert.deepEqual(run(traffic(...members, unknownPage(7))).found, views(7));
});

test('pages beside a forum give way to it, whenever it shows itself', () => {
  assert.deepEqual(run(traffic(unknownPage(7), phpbbPage(4, '/forum/'), unknownPage(8))).found, views(4));
  const late = run(traffic(unknownPage(7), 60_000, unknownPage(8), phpbbPage(4, '/forum/'), unknownPage(9)));
  assert.deepEqual([late.found, late.engine], [views(7, 8, 4), 'phpbb']);
});

test('what waits for a choice is bounded, for one host and for all', () => {
  const limits = { siteBytes: 4000, totalBytes: 20_000 };
  const one = run(traffic(...Array.from({ length: 30 }, (_, at) => phpbbReply(at + 1)), phpbbPage(30)), { limits });
  assert.ok(one.found.length < 10);
  assert.deepEqual(one.found.slice(-2), ['forum write 30', 'forum view 30']);
  assert.match(one.said[0]!, /oldest was dropped/);
  const hosts = Array.from({ length: 50 }, (_, at) => `h${at}.example`);
  const pages = [hosts[0], hosts[49]].map((host) => ({ ...phpbbPage(4), host }));
  const all = run(traffic(...hosts.map((host) => phpbbReply(4, host)), ...pages), { limits });
  assert.deepEqual(all.found, ['h0 view 4', 'h49 write 4', 'h49 view 4']);
});

test('for named rules that read nothing, the engine that fits is named and nothing is kept', () => {
  const steps = traffic(
    { request: '/', response: html('Index', '') },
    ...Array.from({ length: 9 }, (_, at) => phpbbPage(at + 1)),
  );
  const wrong = run(steps, { rules: loadRules('mybb') });
  assert.deepEqual([wrong.found, wrong.fits], [[], ['phpbb']]);
  assert.deepEqual(run(steps, { rules: loadRules('phpbb') }).fits, []);
});
