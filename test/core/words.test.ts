import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { eachRun, fold, lettersOf, tokensOf, wordsOf } from '#src/core/words.js';

test('case, accents, full-width forms and invisible characters fold away', () => {
  const same = [
    ['Café CRÈME', 'cafe creme'],
    ['cafe\u0301', 'cafe'],
    ['ＲＥＣＡＬＬ １２', 'recall 12'],
    ['Straße Łódź Ærø', 'strasse lodz aero'],
    ['İSTANBUL ışık', 'istanbul isik'],
    ['ΟΔΌΣ οδός', 'οδοσ οδοσ'],
    ['re\u200bca\u00adll', 'recall'],
    ['ｶﾞｲﾄﾞ', 'ガイド'],
    ['Tiếng Việt đẹp', 'tieng viet dep'],
    ['كِتَاب', 'كتاب'],
    ['𝐏𝐢𝐥𝐥𝐬', 'pills'],
  ];
  for (const [text, folded] of same) assert.equal(fold(text), folded);
});

test('marks that spell another word stay', () => {
  for (const text of ['がき', 'ไม้', 'किताब', '한국어']) assert.equal(fold(text), text);
});

test('unspaced scripts are split into words', () => {
  assert.deepEqual(wordsOf('Halcyon前叉召回, 请检查!').slice(0, 1), ['halcyon']);
  assert.ok(wordsOf('前叉召回, 请检查!').includes('召回'));
  assert.equal(lettersOf('Ça va — 很好!'), 'cava很好');
});

test('tokens point into the text as it was given', () => {
  const text = 'İyi Straße, cafe\u0301 ﬁn 召回';
  assert.deepEqual(
    tokensOf(text).map((token) => [token.text, text.slice(token.start, token.end), token.joined]),
    [
      ['iyi', 'İyi', false],
      ['strasse', 'Straße', false],
      ['cafe', 'cafe\u0301', false],
      ['fin', 'ﬁn', false],
      ['召', '召', false],
      ['回', '回', true],
    ],
  );
});

test('tokens are the runs of the folded text', () => {
  const unit = fc.constantFrom(...Array.from('aZ9 .\néßİΣς召ｶﾞか\u3099\u0301\u200b한\u1112\u1161ไม้ำ½𝐏😀'));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 12 }), (text) => {
      const folded = fold(text);
      const expected = [];
      eachRun(folded, (start, end, unspaced) =>
        expected.push(...(unspaced ? Array.from(folded.slice(start, end)) : [folded.slice(start, end)])),
      );
      assert.deepEqual(
        tokensOf(text).map((token) => token.text),
        expected,
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
});
