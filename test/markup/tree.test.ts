import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { HTMLElement, type Node } from 'node-html-parser';
import { withArena } from '#src/markup/arena.js';
import { parseHtml } from '#src/markup/dom.js';
import { markupLimits } from '#src/markup/limits.js';
import { Region } from '#src/markup/region.js';

const outline = (node: Node): string =>
  node instanceof HTMLElement ? `${node.rawTagName}(${node.childNodes.map(outline).join('')})` : node.rawText;
const nesting = (html: string) => parseHtml(html, markupLimits).childNodes.map(outline).join('');

test('end tags that may be left out are implied', () => {
  for (const [html, tree] of [
    ['<p>1<p>2<div>3</div>', 'p(1)p(2)div(3)'],
    ['<ul><li>1<ul><li>2</ul><li><b>3<li>4</ul>', 'ul(li(1ul(li(2)))li(b(3))li(4))'],
    ['<dl><dt>1<dd><p>2<dt>3</dl>', 'dl(dt(1)dd(p(2))dt(3))'],
    ['<table><tr><td>1<td><table><td>2</table><tr><th>3</table>4', 'table(tr(td(1)td(table(td(2))))tr(th(3)))4'],
    ['<select><option>1<option>2</select>', 'select(option(1)option(2))'],
    ['<a name="x"/>1<a>2</a>', 'a(1)a(2)'],
    ['<h2>1</h3>2', 'h2(1)2'],
    ['<head><meta><body>1', 'head(meta())body(1)'],
  ])
    assert.equal(nesting(html!), tree, html);
});

test('a stray end tag ends no more than it does in a browser', () => {
  for (const [html, tree] of [
    ['<div><table><td>1</div>2</td></table></div>', 'div(table(td(12)))'],
    ['<span><div>1</span>2</div></span>', 'span(div(12))'],
    ['<div><b><i>1</div>2', 'div(b(i(1)))2'],
    ['<a><div>1</a>2</div>3', 'a(div(12))3'],
    ['<body><div>1</body></html>2</div></body>', 'body(div(12))'],
    ['<form><div>1</form>2</div>3', 'form(div(12))3'],
    ['1</br>2</i>3', '1br()23'],
  ])
    assert.equal(nesting(html!), tree, html);
});

test('comments, scripts and textareas hold no elements', () => {
  for (const [html, tree] of [
    ['1<!-- <b> -> -->2<!-->3<!-- --!>4<!doctype html><?xml?></ >5<!-- <b>', '12345'],
    ['<SCRIPT>"<b></scripts>"</Script >1', 'script("<b></scripts>")1'],
    ['<textarea><b></textarea><title><b></title><style><b></style>', 'textarea(<b>)title(<b>)style(<b>)'],
    ['<noscript><b>1</b></noscript>', 'noscript(b(1))'],
    ['<svg><title/><path/></svg><div/>1', 'svg(title()path())div(1)'],
    ['1 < 2 <3 <b title="', '1 < 2 <3 '],
    ['<root><![CDATA[<b>1</b>]]></root>', 'root(b(1)]]>)'],
  ])
    assert.equal(nesting(html!), tree, html);
});

test('attributes are read as the standard reads them', () => {
  const element = Region.element(`<A HREF = '/a?b=">"' c=d/ e f="&lt;&amp;&copy=1"g=h'i e=late\n>x</a>`);
  assert.deepEqual(
    ['href', 'c', 'e', 'f', 'g', 'z'].map((name) => element.getAttribute(name)),
    ['/a?b=">"', 'd/', '', '<&&copy=1', "h'i", undefined],
  );
  assert.deepEqual([element.rawTagName, element.text()], ['a', 'x']);
});

test('whatever the bytes, children lie in order inside their parent', () => {
  const pieces = `<p>|</p>|<a |</a>|<b>|</b>|<div>|</div>|<td>|<li>|<table>|</br>|<br|<script>|</script|<!--|-->|<![CDATA[|<|>|/|"|'|=|&| |x|é|\0`;
  const check = (node: Node): void => {
    let reached = node.range[0];
    for (const child of node.childNodes) {
      assert.ok(child.range[0] >= reached && child.range[1] > child.range[0]);
      reached = child.range[1];
      check(child);
    }
    assert.ok(reached <= node.range[1]);
  };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces.split('|')), { maxLength: 30, size: 'max' }), (parts) =>
      check(parseHtml(parts.join(''), markupLimits)),
    ),
    { seed: 2, numRuns: 2000 },
  );
});

test('a document too large for the tables is refused, and the next is read', () => {
  for (const html of ['<br>'.repeat(400_000), `<a ${'b '.repeat(800_001)}>`, 'x<!>'.repeat(800_000)])
    assert.throws(() => Region.of(html).tree, { reason: 'dom_elements' });
  assert.equal(nesting('<b>1</b>'), 'b(1)');
});

test('a region outlives the arena in which its tree was built', () => {
  const kept = withArena(() => Region.element('<a title="1">first</a>'));
  const large = withArena(() => {
    const regions = ['<i>', '<br>'.repeat(30_000), '<b id=2>'].map((html) => Region.element(`${html}x`));
    assert.deepEqual([kept.text(), ...regions.map((one) => one.rawTagName)], ['first', 'i', 'br', 'b']);
    return regions[1]!;
  });
  withArena(() => Region.element('<p class=other>').tree);
  assert.deepEqual([kept.getAttribute('title'), large.rawTagName], ['1', 'br']);
});
