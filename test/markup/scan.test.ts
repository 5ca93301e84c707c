import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { parse } from 'node-html-parser';
import { decoderFor } from '#src/markup/charset.js';
import { compileSelectorList } from '#src/markup/selector-list.js';
import { Region } from '#src/markup/region.js';
import { scan, type Nesting } from '#src/markup/scan.js';
import { compileSelector, descendants, matches } from '#src/markup/selector.js';

function found(selector: string, region: Region, nesting: Nesting = 'keep') {
  const regions: Region[] = [];
  scan(compileSelectorList(selector), region, nesting, (one) => (regions.push(one), false));
  return regions;
}
const texts = (selector: string, html: string, nesting?: Nesting) =>
  found(selector, Region.of(html), nesting).map((one) => one.text());

const ATTRIBUTES = [
  '',
  ' class="post"',
  " class='x\tpost'",
  ' CLASS=Post',
  ' class="&#112;ost posted"',
  ' title="post > x" class="x"',
  ' title="编辑"',
  ' title="&#32534;辑-b"',
  ' title="a&amp;b" rel=NEXT',
  ' title=""',
];
const LEAVES = ['post x', ' ', '编辑', '<!-- <div class="post"> -->', '<script>"<span class=x>"</script>', '<br>'];
const { tree } = fc.letrec<{ tree: string }>((tie) => ({
  tree: fc
    .tuple(
      fc.constantFrom('div', 'span', 'DIV'),
      fc.constantFrom(...ATTRIBUTES),
      fc.array(fc.oneof({ maxDepth: 3 }, fc.constantFrom(...LEAVES), tie('tree'), tie('tree')), { maxLength: 3 }),
    )
    .map(([tag, attributes, inside]) => `<${tag}${attributes} n="@">${inside.join('')}</${tag}>`),
}));

const TESTS = `|||.post|.x|.x.post|[title]|[title="编辑"]|[title|="编辑"]|[title*=">"]|[title$="&b"]|[title*=amp]|[title^=""]|[title=""]|[title!=""]|[class^=post i]|[title~=x]|[rel=next]`;
const PSEUDOS = `:first-child|:last-child|:nth-child(2)|:nth-of-type(odd)|:only-child|:empty|:contains(编辑)|:not(.post)|:is(.x, span)|:not(.x *)|:is(div > *)|:has(.x)|:has(> .post)|:has(+ span)|:has(~ .x)|:has(> div span)|:has(+ div > .x)`;
const compound = fc
  .tuple(
    fc.constantFrom('div', 'span', '[n]'),
    fc.constantFrom(...TESTS.split(/\|(?!=)/)),
    fc.oneof(fc.constant(''), fc.constantFrom(...PSEUDOS.split('|'))),
  )
  .map((parts) => parts.join(''));
const selector = fc
  .tuple(compound, fc.array(fc.tuple(fc.constantFrom(' ', ' > ', ' + ', ' ~ '), compound), { maxLength: 2 }))
  .map(([first, rest]) => first + rest.flat().join(''));

test('the scan finds what css-select finds in the DOM of another parser', () => {
  let hits = 0;
  const selectors = fc.array(fc.oneof(compound, selector), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(fc.array(tree, { minLength: 2, maxLength: 4 }), selectors, fc.boolean(), (trees, all, isGbk) => {
      let count = 0;
      const html = trees.join('').replaceAll('@', () => String(count++));
      const root = parse(html, { lowerCaseTagName: true });
      const page = isGbk ? Region.of(iconv.encode(html, 'gbk'), decoderFor('gbk')) : Region.of(html);
      // The same markup inside an element, among neighbours that must not be seen.
      const [inside] = found('main', Region.of(`<div class=x><span></span><main>${html}</main><span></span></div>`));
      for (const text of all) {
        const compiled = compileSelector(text);
        const wanted = [...descendants(root)]
          .filter((one) => matches(compiled, one))
          .map((one) => one.getAttribute('n'));
        for (const region of [page, inside!])
          assert.deepEqual(
            found(text, region).map((one) => one.getAttribute('n')),
            wanted,
            text,
          );
        hits += wanted.length;
      }
    }),
    { seed: 5, numRuns: 120 },
  );
  assert.ok(hits > 500, `only ${hits} matches were compared`);
});

test('the cases in which a scan of bytes is easily wrong', () => {
  assert.deepEqual(texts('div > a[title="编辑"]', '<div><a title="编辑">1</a><a title="编">2</a></div>'), ['1']);
  assert.deepEqual(texts('h3:has(+ p)', '<h3>1</h3><p></p><h3>2</h3><div><p></p></div>'), ['1']);
  assert.deepEqual(texts('b', '<!-- <b>1</b> --><textarea><b>2</b></textarea><i title="<b>"></i><b>3</b>'), ['3']);
  // In GBK the second byte of this character is an "a".
  assert.deepEqual(found('[title*=a]', Region.of(iconv.encode('<b title="丄乤">', 'gbk'), decoderFor('gbk'))), []);
});

test(':scope is the element in which the search starts', () => {
  const [post] = found('div', Region.of('<div class="a"><b>1</b><i><b>2</b></i></div><b>3</b>'));
  const inPost = (text: string) => found(text, post!).map((one) => one.text());
  assert.deepEqual([':scope.a', ':scope.z', ':scope > b', '> b', ':scope b', 'div b', ':scope + b'].map(inPost), [
    ['12'],
    [],
    ['1'],
    ['1'],
    ['1', '2'],
    [],
    [],
  ]);
});

test('a search that starts at a script reads its content as markup', () => {
  const [script] = found('script', Region.of('<script type="text/template"><b>1</b></script>'));
  assert.equal(found('b', script!)[0]!.text(), '1');
});

test('a match inside another is skipped, kept, or ends the outer one', () => {
  const html = '<div>1<div>2</div>3</div>4<div>5</div>6';
  assert.deepEqual(
    (['skip', 'keep', 'cut', 'run'] as const).map((nesting) => texts('div', html, nesting).join(' ')),
    ['123 5', '123 2 5', '1 2 5', '1 234 56'],
  );
});

test('a selector that cannot work is refused with its cause', () => {
  for (const [text, cause] of [
    ['a::before', /pseudo-elements/],
    ['a:shiny', /shiny/],
    ['a >', /both sides/],
    ['a :scope', /must come first/],
    ['svg|a', /namespaces/],
  ] as const)
    assert.throws(() => compileSelectorList(text), cause);
});

test('a search that would take the square of a page is given up', () => {
  assert.throws(() => texts('.x ~ br', `${'<br>'.repeat(20_000)}<i class=x>`), { reason: 'selector_steps' });
});

test('documents and selectors that the module has let go are loaded again', () => {
  const page = Region.of('<p class="a">1</p><p class="b">2</p>');
  const selectors = compileSelectorList('p.b');
  const search = () => scan(selectors, page, 'keep', (one) => one.text() === '2');
  assert.ok(search());
  const filler = `<i title="${'x'.repeat(200_000)}">`;
  for (let round = 0; round < 25; round++) assert.equal(texts(`[title="${'x'.repeat(200_000)}"]`, filler).length, 1);
  assert.ok(search());
});
