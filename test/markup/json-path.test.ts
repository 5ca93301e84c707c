import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileJsonPath, Json } from '#src/markup/json-path.js';

const find = (path: string, from: unknown, root = from) =>
  compileJsonPath(path)(new Json(from, root)).map((found) => found.value);

test('members are found by name, place and prefix', () => {
  const document = { a: { 'b.c': 1, list: [10, 20, 30] }, topic_1: 'x', topic_2: 'y', no: false, none: null };
  assert.deepEqual(find('a["b.c"]', document), [1]);
  assert.deepEqual(find('a.list[-1]', document), [30]);
  assert.deepEqual(find('a.list.0', document), [10]);
  assert.deepEqual(find('a.list[*]', document), [10, 20, 30]);
  assert.deepEqual(find('topic_*', document), ['x', 'y']);
  for (const path of ['no', 'none', 'constructor', '__proto__', 'a.list.b']) assert.deepEqual(find(path, document), []);
});

test('a filter tells false from missing', () => {
  const posts = [{ id: 1, ok: true, type: 1 }, { id: 2, ok: false, type: 2 }, { id: 3, ok: null, type: 4 }, { id: 4 }];
  assert.deepEqual(find('[ok].id', posts), [1, 2]);
  assert.deepEqual(find('[!ok].id', posts), [3, 4]);
  assert.deepEqual(find('[ok=false].id', posts), [2]);
  assert.deepEqual(find('[!ok=false].id', posts), [1, 3, 4]);
  assert.deepEqual(find('[type=1|2].id', posts), [1, 2]);
  assert.deepEqual(find('[type=2].id', posts[1]), [2]);
});

test('records are joined by id, in the order of the references', () => {
  const document = {
    wanted: [{ id: '2' }, { id: 1 }, { id: '2' }],
    records: [
      { type: 'tags', id: '1', name: 'tag' },
      { type: 'users', id: '1', name: 'one' },
      { type: 'users', id: 2, name: 'two' },
      { type: 'users', name: 'no id' },
    ],
  };
  assert.deepEqual(find('records[id=@wanted.*.id][type=users].name', document), ['two', 'one']);
  assert.deepEqual(find('$.records[id=@by][type=users].name', { by: 1 }, document), ['one']);
  assert.deepEqual(find('$.records[id=@by].name', { by: null }, document), []);
});

test('a join reads each record once, however many refer to it', () => {
  let reads = 0;
  const record = (id: number) => Object.defineProperty({}, 'id', { get: () => (reads++, id), enumerable: true });
  const document = { users: Array.from({ length: 100 }, (_, id) => record(id)) };
  const path = compileJsonPath('$.users[id=@by]');
  for (let by = 0; by < 100; by++) assert.equal(path(new Json({ by }, document))[0]?.value, document.users[by]);
  assert.equal(reads, 100);
});

test('JSON inside a string is entered', () => {
  assert.deepEqual(find('*{}.id', { a: '{"id":5}', b: '{"id":', c: 7 }), [5]);
});

test('a search at any depth keeps the order, and survives deep nesting', () => {
  assert.deepEqual(find('**.text', [{ text: 'a', children: [{ text: 'b' }] }, { text: 'c' }]), ['a', 'b', 'c']);
  let deep: unknown = { text: 'bottom' };
  for (let depth = 0; depth < 50_000; depth++) deep = [deep];
  assert.deepEqual(find('**.text', deep), ['bottom']);
});

test('a bad path is refused with its cause', () => {
  assert.throws(() => compileJsonPath('a[b'), /cannot read it from "\[b"/);
  assert.throws(() => compileJsonPath('a[!id=@b]'), /cannot be negated/);
});
