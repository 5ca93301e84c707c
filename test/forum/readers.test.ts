import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Readers } from '#src/forum/readers.js';

const CHROME =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';
const FIREFOX = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';
const OLD_IPHONE =
  'Mozilla/5.0 (iPhone; CPU iPhone OS 15_8 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/15.6 Mobile/15E148 Safari/604.1';
const HTML = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
const chrome = {
  'user-agent': CHROME,
  accept:
    'text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7',
  'accept-language': 'en-GB',
};
const secure = {
  ...chrome,
  'sec-fetch-mode': 'navigate',
  'sec-ch-ua': '"Chromium";v="140", "Not=A?Brand";v="24"',
  'sec-ch-ua-platform': '"Windows"',
};

const readers = new Readers(Buffer.alloc(16), { office: ['10.1.0.0/16'] });
const readerOf = (headers: object, scheme: string | null = null, address = '10.1.2.3') =>
  readers.of(
    { header: (name) => headers[name], scheme: () => scheme, clientAddress: () => address },
    'Bikes',
    (host) => host === 'forum.example',
  );

test("browsers' headers fit, over HTTP and HTTPS, for pages and for scripts", () => {
  for (const [headers, scheme] of [
    [chrome, null],
    [secure, 'https'],
    [{ ...secure, accept: '*/*', 'sec-fetch-mode': 'cors' }, 'https'],
    [{ ...chrome, accept: '*/*', referer: 'http://forum.example/' }, 'http'],
    [{ ...chrome, accept: 'application/json', 'x-requested-with': 'XMLHttpRequest' }, 'http'],
    [{ ...chrome, 'user-agent': FIREFOX, accept: HTML, 'sec-fetch-mode': 'navigate' }, 'https'],
    [{ ...chrome, 'user-agent': OLD_IPHONE, accept: HTML }, 'https'],
  ] as const) {
    const { crawler, misfits } = readerOf(headers, scheme);
    assert.deepEqual([crawler, misfits], [false, undefined], JSON.stringify(headers));
  }
});

test('headers that the named browser would not send do not fit', () => {
  for (const [headers, scheme] of [
    [{ ...chrome, 'accept-language': undefined }, null],
    [{ ...chrome, accept: '*/*' }, null],
    [{ ...chrome, accept: HTML }, null],
    [{ ...chrome, 'user-agent': FIREFOX }, null],
    [chrome, 'https'],
    [{ ...secure, 'user-agent': CHROME.replace('140', '122') }, 'https'],
    [{ ...secure, 'sec-ch-ua-platform': '"Linux"' }, 'https'],
    [{ ...secure, 'user-agent': FIREFOX, accept: HTML }, 'https'],
  ] as const)
    assert.ok(readerOf(headers, scheme).misfits, JSON.stringify(headers));
});

test('a declared crawler gives its name and nothing else', () => {
  for (const [agent, crawlerName] of [
    ['Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)', 'Googlebot'],
    [
      'Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2; +https://openai.com/gptbot)',
      'GPTBot',
    ],
    ['meta-externalagent/1.1 (+https://developers.facebook.com/docs/sharing/webmasters/crawler)', 'meta-externalagent'],
    ['python-requests/2.32.3', 'python-requests'],
    [CHROME.replace('Chrome', 'HeadlessChrome'), 'HeadlessChrome'],
    ['<b>mybot</b> (mira@mail.example)', 'mybot'],
  ])
    assert.deepEqual(readerOf({ 'user-agent': agent }), {
      hash: 0,
      crawler: true,
      crawlerName,
      zone: null,
      referrer: null,
    });
});

test('only a visitor with no cookie and no link from elsewhere has a profile, which is that of the browser', () => {
  const { profile, hash, zone } = readerOf(chrome);
  const other = readerOf({ ...chrome, referer: 'https://www.google.com/' }, null, '10.2.0.1');
  assert.deepEqual(
    [profile! < 4096, other.profile, other.hash === hash, zone, other.zone],
    [true, profile, false, 'office', null],
  );
  assert.notEqual(readerOf({ ...chrome, 'accept-language': 'de' }).profile, profile);
  assert.equal(readerOf({ ...chrome, cookie: 'sid=1' }).profile, undefined);
  assert.equal(readerOf({ ...chrome, referer: 'https://news.example/' }).profile, undefined);
});
