import assert from 'node:assert/strict';
import { test } from 'node:test';
import iconv from 'iconv-lite';
import { SharedCounters } from '#src/core/counters.js';
import { forumCounts, siteCounts } from '#src/forum/counts.js';
import { forumLimits } from '#src/forum/limits.js';
import type { Observation, View } from '#src/forum/observation.js';
import { ForumObserver } from '#src/forum/observer.js';
import type { Exchange } from '#src/http/exchange.js';
import { exchangeOf } from '#src/ruletools/examples.js';
import { Trial } from '#src/ruletools/trial.js';
import { article, blocksOf, page, plainRules, reply } from '../support/pages.js';

const site = (name: string | null, hosts: string[], pathPrefix = '/') => ({
  name,
  hosts,
  pathPrefix,
  rules: plainRules,
  counters: new SharedCounters([siteCounts]),
});

function sensor(sites = [site(null, ['forum.example'])], key = 1) {
  const counters = new SharedCounters([forumCounts]);
  const seen: Observation[] = [];
  const zones = { office: ['192.0.2.0/28', '2001:db8::/32'] };
  const readerKey = Uint8Array.of(key);
  const observer = new ForumObserver({
    sites,
    limits: forumLimits,
    zones,
    readerKey,
    counters,
    emit: (one) => seen.push(one),
  });
  const observe = (exchange: Exchange, request: Partial<Exchange['request']> = {}) => {
    const changed = { ...exchange, request: { ...exchange.request, ...request } };
    const plan = observer.plan(changed.request);
    if (plan) observer.read(plan, changed);
    return seen.splice(0)[0] as View | undefined;
  };
  return { observer, counters, observe };
}

const THREAD = page(article(1, 'a'));

test('a request belongs to the site that names it most closely', () => {
  const { observe, observer } = sensor([
    site(null, ['*.hosted.example']),
    site('main', ['forum.example', 'www.forum.example']),
    site('archive', ['forum.example'], '/old'),
    site('special', ['vip.hosted.example']),
  ]);
  const at = (hostname: string, path = '/t/1') => observe(THREAD, { hostname, path });
  assert.equal(at('a.hosted.example')?.site, 'a.hosted.example');
  assert.equal(at('vip.hosted.example')?.site, 'special');
  assert.equal(at('forum.example', '/old/t/1')?.site, 'archive');
  assert.equal(at('forum.example', '/older/t/1')?.site, 'main');
  assert.equal(at('www.forum.example', '/sub/t/1')?.threadUrl, '//forum.example/sub/t/{id}');
  assert.equal(at('nothosted.example'), undefined);
  assert.deepEqual([...observer.otherHosts()], [['nothosted.example', 1]]);
  for (let n = 0; n < 500; n++) at(`h${n}.example`);
  assert.equal(observer.otherHosts().size, forumLimits.maxOtherHosts);
});

const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';

test('a reader is a keyed hash, a zone and a referring host', () => {
  const from = (address: string, headers: Record<string, string> = {}, key = 1) =>
    sensor(undefined, key).observe(THREAD, { clientAddress: () => address, header: (name) => headers[name] })!;
  const view = from('192.0.2.7', { referer: 'https://News.example/item?user=ada', 'user-agent': BROWSER });
  const { crawler, zone, referrer } = view.reader!;
  assert.deepEqual({ crawler, zone, referrer }, { crawler: false, zone: 'office', referrer: 'news.example' });
  assert.doesNotMatch(JSON.stringify(view), /192\.0\.2|user=/);
  assert.equal(from('192.0.2.7').reader!.hash, view.reader!.hash);
  assert.notEqual(from('192.0.2.8').reader!.hash, view.reader!.hash);
  assert.notEqual(from('192.0.2.7', {}, 2).reader!.hash, view.reader!.hash);
  assert.equal(from('2001:db8::1').reader!.zone, 'office');
  assert.equal(from('192.0.2.99').reader!.zone, null);
});

test('shedding skips views and keeps writes', () => {
  const { observer, observe, counters } = sensor();
  observer.shedViews = true;
  assert.equal(observe(THREAD), undefined);
  assert.equal(observe(reply('a'))?.kind, 'write');
  assert.equal(counters.get('shed_views'), 1);
});

test('a reload changes the sites, and finishes an exchange under way', () => {
  const { observer, observe, counters } = sensor();
  const plan = observer.plan(THREAD.request)!;
  observer.configure({ sites: [site(null, ['other.example'])], limits: forumLimits, zones: {} });
  observer.read(plan, THREAD);
  assert.equal(counters.get('blocks_seen'), 1);
  observe(THREAD);
  assert.equal(observe(THREAD), undefined);
  assert.equal(observe(THREAD, { hostname: 'other.example' })?.site, 'other.example');
});

test('a changed theme is counted, and an error page is not', () => {
  const trial = new Trial(plainRules);
  const alarms = (exchange: Exchange) => (
    trial.observe(exchange),
    trial.counts.get('site_thread_pages_without_blocks') ?? 0
  );
  assert.equal(alarms(THREAD), 0);
  assert.equal(alarms(page('<p class="error">No such thread</p>')), 0);
  assert.equal(alarms(exchangeOf({ request: '/t/1', status: 404, response: 'Gone' })), 0);
  assert.equal(alarms(page('<section data-id="1">a</section>')), 1);
  assert.equal(alarms(page('<article data-id="1"><div class="words">a</div></article>')), 2);
});

test('a body is decoded only when a rule needs it, and a lost one gives nothing', () => {
  const trial = new Trial(plainRules);
  const untouched = { length: 50_000, decode: () => assert.fail('decoded') };
  const lost = { length: 5, decode: () => null };
  assert.deepEqual(trial.observe({ ...page('', '/index'), responseBody: untouched }), []);
  assert.equal(trial.observe({ ...reply('a'), responseBody: untouched }).length, 1);
  assert.deepEqual(trial.observe({ ...reply('a'), requestBody: lost }), []);
  assert.deepEqual(trial.observe({ ...reply('a'), response: null }), []);
  assert.deepEqual(trial.observe({ ...THREAD, responseBody: lost }), []);
});

test('each post of a mass deletion has an identity of its own', () => {
  const purge = exchangeOf({ request: 'POST /purge', status: 204, form: { 'ids[]': [4, 5, 4, 'x'] } });
  const removals = new Trial(plainRules).observe(purge);
  assert.deepEqual(
    removals.map((one) => one.kind === 'delete' && one.post),
    ['4', '5'],
  );
  assert.notEqual(removals[0]!.id, removals[1]!.id);
});

test("a multipart form is read in the forum's charset, without its files", () => {
  const part = (head: string, value: string) => `--b\r\nContent-Disposition: form-data; ${head}\r\n\r\n${value}\r\n`;
  const whole = iconv.encode(
    `${part('name="text"', '體w')}${part('name="text"; filename="a"', 'file')}--b--\r\n`,
    'gbk',
  );
  const post = (bytes: Buffer) => ({
    ...exchangeOf({
      request: 'POST /t/1',
      requestHeaders: { 'content-type': 'multipart/form-data; boundary=b' },
      headers: { location: '/p/2', 'content-type': 'text/html; charset=GBK' },
    }),
    requestBody: { length: bytes.length, decode: () => bytes },
  });
  const trial = new Trial(plainRules);
  assert.deepEqual(
    trial.observe(post(whole)).map((one) => one.kind === 'write' && one.content.text),
    ['體w'],
  );
  assert.deepEqual(trial.observe(post(whole.subarray(0, 60))), []);
  assert.equal(trial.counts.get('form_malformed'), 1);
});

test('a page may name its charset itself', () => {
  const bytes = iconv.encode(`<meta charset="iso-8859-1">${article(1, '5 € café')}`, 'windows-1252');
  const exchange = { ...THREAD, responseBody: { length: bytes.length, decode: () => bytes } };
  assert.equal(blocksOf(new Trial(plainRules).observe(exchange))[0]!.content!.text, '5 € café');
});

test('a cached page was made before it was sent', () => {
  const headers = { date: 'Thu, 01 Jan 2026 12:00:00 GMT', age: '60' };
  const [view] = new Trial(plainRules).observe(exchangeOf({ request: '/t/1', response: article(1, 'a'), headers }));
  assert.equal(view!.rendered, Date.parse('2026-01-01T11:59:00Z'));
});

test('a page with a gap is a view with no text if a post stands before the gap, and else nothing', () => {
  const whole = page(article(1, 'First words.') + article(2, 'Second words.'));
  const text = whole.responseBody.decode()!;
  const cutAt = (words: string) =>
    sensor().observe({
      ...whole,
      responseBody: {
        length: text.length,
        fault: 'body_gap',
        decode: () => null,
        beforeGap: () => text.subarray(0, text.indexOf(words)),
      },
    });
  const view = cutAt('Second')!;
  assert.deepEqual([view.thread, view.reader !== null, view.title, view.blocks], ['1', true, null, []]);
  assert.equal(cutAt('<article'), undefined);
});
