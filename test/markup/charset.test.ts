import assert from 'node:assert/strict';
import { test } from 'node:test';
import iconv from 'iconv-lite';
import { forumLimits } from '#src/forum/limits.js';
import { decoderFor, sniff } from '#src/markup/charset.js';
import { Region } from '#src/markup/region.js';
import { compileValue, firstText } from '#src/rules/pick.js';

test('a label means what it means to a browser', () => {
  for (const [label, bytes, text] of [
    ['ISO-8859-9', [0xfe, 0x80], 'ş€'],
    ['TIS-620', [0xa1], 'ก'],
    ['ascii', [0xe9, 0x93], 'é“'],
    ['GB2312', [0xb7, 0xac], '番'],
  ] as const)
    assert.equal(decoderFor(label)!(Buffer.from(bytes), 0, bytes.length), text);
  assert.equal(decoderFor('x-none'), undefined);
});

test('a byte order mark outranks the header, and the header a meta element', () => {
  const meta = (content: string) => Buffer.from(`<meta http-equiv=content-type content="${content}">`);
  assert.equal(sniff(Buffer.from('\ufeffa'), 'gbk'), 'UTF-8');
  assert.equal(sniff(meta('text/html; charset=big5'), 'gbk'), 'GBK');
  assert.equal(sniff(meta('text/html; charset=big5'), undefined), 'Big5');
  assert.equal(sniff(meta('text/html; charset='), undefined), undefined);
});

test('`after` finds its text in any charset', () => {
  const page = Region.of(iconv.encode('<p>编辑: 7</p>', 'gbk'), decoderFor('gbk'));
  assert.equal(firstText(compileValue({ after: '编辑: ', match: '\\d+' }), page, { limits: forumLimits }), '7');
});
