import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileScrub } from '#src/forum/secrets.js';
import { plainRules, shown, submitted } from '../support/pages.js';

const scrub = compileScrub(plainRules);
const JWT = 'eyJhbGciOi.eyJzdWIiOiIx.SflKxw-RJS_M';

test('a secret parameter goes whole from links, text, media and the source', () => {
  for (const [url, clean] of [
    ['http://f.example/?sid=S3CRET', 'http://f.example/'],
    ['http://f.example/?sid=S3CRET&ticket=S3CRET&t=1#top', 'http://f.example/?t=1#top'],
    ['http://f.example/?t=1;PHPSESSID=S3CRET;page=2', 'http://f.example/?t=1;page=2'],
    ['http://f.example/a;jsessionid=S3CRET/b?t=1', 'http://f.example/a/b?t=1'],
    ['http://f.example/?to=a%3Fsid%3DS3.CRET%26t%3D1', 'http://f.example/?to=a%26t%3D1'],
    ['http://f.example/?to=/a?token=S3CRET&t=1', 'http://f.example/?to=/a?t=1'],
    ['http://ada:S3@CRET@f.example/', 'http://f.example/'],
    ['http://x.example/login?password=p@ss!wo;rd(9)9', 'http://x.example/login'],
    [`http://x.example/?a=1&anything=${JWT}`, 'http://x.example/?a=1'],
    ['http://x.example/cb?a=1#access_token=S3CRET&state=2', 'http://x.example/cb?a=1#state=2'],
    ['http://x.example/cb?api-key=word#Access_Token=word', 'http://x.example/cb'],
    ['http://x.example/show.php?s=0f3a9c1d5e7b2a4c6d8e0f1a3b5c7d9e&t=4', 'http://x.example/show.php?t=4'],
    ['http://f.example/t/4?ticket=7', 'http://f.example/t/4'],
  ] as const) {
    const escaped = url.replaceAll('&', '&amp;');
    const write = submitted(`[url]${url}[/url][img]${url}[/img]`);
    for (const { text, links, media } of [
      shown(`<a href="${escaped}">${escaped}</a><img src="${escaped}">`),
      write.content,
    ])
      assert.deepEqual([text, links, media], [clean, [{ href: clean, text: clean }], [{ href: clean }]]);
    assert.equal(write.source, `[url]${clean}[/url][img]${clean}[/img]`);
  }
});

test("code and other sites' harmless parameters stay as written", () => {
  for (const text of [
    'int a=0;sid=getSid();token=next(token);',
    'x = ok?token=next9():0; y&password=z',
    'https://news.example/article.php?sid=4711&token=ETH&s=blue+widgets&key=F4',
    'https://shop.example/item.php?ticket=7',
    'get("https://api.example/?token=" + t, `https://api.example/?password=${word}`, "/a?api_key=$api_key")',
    'http://f.example:8080?to=ada@f.example',
  ])
    assert.equal(scrub(text), text);
});

test('what stands around a URL stays', () => {
  for (const [before, after] of [
    ['see ', ' now'],
    ['(', ').'],
    ['[a](', ')b'],
    ['[url=', ']a[/url]'],
    ["href='", "'>"],
    ['"', '", 1'],
    ['看', '，好'],
    ['', '!'],
  ])
    assert.equal(scrub(`${before}view.php?a[]=1&sid=S3CRET${after}`), `${before}view.php?a[]=1${after}`);
  assert.equal(scrub('[url=/a?sid=S3CRET]/b?sid=S3CRET[/url]'), '[url=/a]/b[/url]');
});

test('a relative link loses its secrets, and a shortened address is replaced by the clean one', () => {
  assert.deepEqual(shown('<a href="?ticket=7&amp;t=1">a</a>').links, [{ href: '?t=1', text: 'a' }]);
  const shortened = shown('see <a href="http://f.example/?t=1&amp;ticket=S3CRET">http://f.ex ... ket=S3CRET</a>!');
  assert.equal(shortened.text, 'see http://f.example/?t=1!');
});

test('a text made of nothing but parameters is read to its end', () => {
  for (const piece of ['?s=', '/?s=)', ';sess', '%3Fs%3D', '?'])
    assert.ok(!scrub(`/${piece.repeat(50_000)}/a?password=S3CRET`).includes('S3CRET'), piece);
});
