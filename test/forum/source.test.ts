import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseRules } from '#src/rules/resolve.js';
import { Trial } from '#src/ruletools/trial.js';
import { PLAIN_RULES, reply, shown, submitted } from '../support/pages.js';

function reader(markup: string) {
  const trial = new Trial(parseRules(PLAIN_RULES.replace('source:', `source:\n  markup: ${markup}`), 'source.yaml'));
  return (source: string) => {
    const [write] = trial.observe(reply(source));
    assert.ok(write?.kind === 'write');
    return write.content;
  };
}

const VIDEO = '<iframe src="//www.youtube-nocookie.com/embed/abcdefghijk?rel=0"></iframe>';
const QUOTES =
  '<blockquote><cite><a href="/p/5">x</a></cite><blockquote><cite><a href="/p/4">y</a></cite>a</blockquote>b</blockquote>c';
const SPOILER = '<div class="spoiler"><b>Show</b><div style="display:none">the end</div></div>';
const link = (href: string, text = href) => `<a href="${href}">${text}</a>`;

test('BBCode and the page that shows it give the same content', () => {
  const read = reader('bbcode');
  for (const [source, html] of [
    ['see http://a.example/?x=1&y=(2), ok', `see ${link('http://a.example/?x=1&amp;y=(2)')}, ok`],
    ['(www.a.example)', `(${link('http://www.a.example', 'www.a.example')})`],
    ['[url=http://a.example]http://b.example[/url]', link('http://a.example', 'http://b.example')],
    [`[URL='http://a.example' rel=x][b]a[/b][/URL]`, link('http://a.example', 'a')],
    ['[url unfurl="true"]http://a.example[/url]', link('http://a.example')],
    ['[email]ada@a.example[/email]', link('mailto:ada@a.example', 'ada@a.example')],
    ['[img=80x60]http://a.example/i.png[/img]', '<img src="data:," data-src="http://a.example/i.png">'],
    ['[img=http://a.example/i.png]a cat[/img]', '<img src="http://a.example/i.png" alt="a cat">'],
    ['[url=/big][img]/small[/img][/url]', link('/big', '<img src="/small">')],
    ['[MEDIA=youtube]abcdefghijk[/MEDIA]', VIDEO],
    ['[video=youtube]https://youtu.be/abcdefghijk[/video]', VIDEO],
    ['a[attachment=0]notes.txt[/attachment]', 'a'],
    ['[spoiler=Show]the end[/spoiler]', SPOILER],
    ['[quote=5]\n[quote=4]a[/quote]\nb\n[/quote]\nc', QUOTES],
    ['[code=c]get("http://a.example")[/code]', '<pre>get("http://a.example")</pre>'],
    ['[icode][b]a[/b][/icode][br]b', '<code>[b]a[/b]</code><br>b'],
  ])
    assert.deepEqual(read(source!), shown(html!), source);
});

test('Markdown and the page that shows it give the same content', () => {
  const read = reader('markdown');
  for (const [source, html] of [
    ['[a](/b) http://c.example ![d](/e.png)', `${link('/b', 'a')} ${link('http://c.example')} <img src="/e.png">`],
    ['> > a\n>\n> b\n\nc', '<blockquote><blockquote>a</blockquote>b</blockquote>c'],
    ['[quote=5]\n[quote=4]\n**a**\n[/quote]\nb\n[/quote]\nc', QUOTES],
    ['[quote]\n- a\n\nhttp://b.example[/quote]', `<blockquote><ul><li>a</ul>${link('http://b.example')}</blockquote>`],
    ['[url=/a]http://b.example[/url]', link('/a', 'http://b.example')],
    ['>! the end', SPOILER],
    ['    [b]a[/b]', '<pre>[b]a[/b]\n</pre>'],
    ['[details="Hint"]\n*a*\n[/details]', '<details><summary>Hint</summary><p>a</p></details>'],
    ['`[b]a[/b]`\n```\n[quote]b[/quote]\n```', '<p><code>[b]a[/b]</code></p><pre>[quote]b[/quote]\n</pre>'],
    ['<div>\n*a* <bbcode-0>', '&lt;div&gt;<br>a &lt;bbcode-0&gt;'],
  ])
    assert.deepEqual(read(source!), shown(html!), source);
});

test('HTML and the page that shows it give the same content', () => {
  const read = reader('html');
  for (const [source, html] of [
    ['a\nhttp://b.example/?c&amp;d', `<p>a<br>${link('http://b.example/?c&amp;d')}</p>`],
    ['<p>a\nb</p>\n<p><img src="http://c.example"></p>', '<p>a b</p><img src="http://c.example">'],
    [
      `${link('/a', 'http://b.example')}<pre>c\nhttp://d.example</pre>`,
      `${link('/a', 'http://b.example')}<pre>c\nhttp://d.example</pre>`,
    ],
    [QUOTES + VIDEO + SPOILER, QUOTES + VIDEO + SPOILER],
  ])
    assert.deepEqual(read(source!), shown(html!), source);
});

test('BBCode loses its tags and keeps what only looks like one', () => {
  for (const [source, text] of [
    ['[b]a[/b] [COLOR=red]b[/color] [spoiler]c[/spoiler]', 'a b c'],
    ['array[i] and [sic]', 'array[i] and [sic]'],
    ['[code][b]x[/b] < y[/code]', '[b]x[/b] < y'],
    ['[list]\r\n[*]a\r\n[*]b\r\n[/list]\r\nc', 'a\nb\nc'],
    ['a [img]http://a.example/i.png[/img] b', 'a b'],
    ['<script>&amp;', '<script>&amp;'],
    ['100% + 5%u0041', '100% + 5%u0041'],
  ])
    assert.equal(submitted(source!).content.text, text, source);
});

test('the parent is the outermost quote', () => {
  assert.equal(submitted('[quote=5][quote=4]a[/quote]b[/quote]c').parent, '5');
  assert.equal(submitted('[quote][quote=4]a[/quote]b[/quote]c').parent, null);
});

test('Markdown loses its marks, and a text made of marks is kept as it is', () => {
  const trial = new Trial(parseRules(PLAIN_RULES.replace('source:', 'source:\n  markup: markdown'), 'markdown.yaml'));
  const textOf = (source: string) =>
    trial.observe(reply(source)).map((one) => one.kind === 'write' && one.content.text);
  assert.deepEqual(textOf('> a\n\n**b** [c](/d) <i>'), ['a\nb c <i>']);
  for (const hostile of ['_a*'.repeat(10_000), '*a* ' + 'http://a('.repeat(1000), `${'> '.repeat(10_000)}a`])
    assert.deepEqual(textOf(hostile), [hostile]);
});

test('plain words read the same from a form and from a page', () => {
  const words = fc.array(fc.stringMatching(/^[a-z<>&"'é番.]{1,8}$/), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(fc.array(words, { minLength: 1, maxLength: 4 }), (lines) => {
      const text = lines.map((line) => line.join(' ')).join('\n');
      const html = text.replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`).replaceAll('\n', '<br />\n');
      assert.equal(shown(html).text, text);
      assert.equal(submitted(text.replaceAll('\n', '\r\n')).content.text, text);
    }),
    { seed: 7, numRuns: 40 },
  );
});
