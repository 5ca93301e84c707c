import type { Indexer } from './index/indexer.js';
import { FIRST_EARNED_ID, hashedTerm, indexesOn, pathIndexOf, type IndexKind } from './index/terms.js';
import { writePath } from './language/tokens.js';
import { COLLECTIONS, DECLARED, isColumn, unmergePath, type Collection } from './model.js';
import { Finder } from './plan/finder.js';
import type { FrequentPath, Schema, SchemaField } from './results.js';
import type { Budget } from './run/budget.js';

const kindName = (kind: IndexKind): string => (kind === 'number' || kind === 'time' ? 'range' : kind);

async function fieldsOf(indexer: Indexer, collection: Collection, budget: Budget): Promise<SchemaField[]> {
  const { all, usable } = indexer.catalog;
  const declared = DECLARED[collection];
  const shapes = await indexer.shapes(collection);
  const paths = new Map([...declared.keys()].map((path) => [path, path.split('.')]));
  for (const [, ...labels] of shapes) paths.set(writePath(labels), labels);
  const pathIndex = pathIndexOf(collection);
  const finder = new Finder(indexer.pages, budget);
  const fields: SchemaField[] = [];
  for (const [path, labels] of paths) {
    const own = shapes.filter(([, ...each]) => writePath(each) === path);
    const terms = own.map((shape) => hashedTerm(pathIndex, JSON.stringify(shape)));
    fields.push({
      collection,
      path,
      also: unmergePath(labels).slice(1).map(writePath),
      types: declared.has(path) ? [declared.get(path)!] : own.map(([type]) => type),
      storage: isColumn(collection, path) ? 'row' : 'graph',
      records: (await finder.find({ kind: 'terms', index: pathIndex, terms, label: path })).length,
      indexes: indexesOn(all, collection, labels).map(
        (index) =>
          kindName(index.kind) +
          (index.id < FIRST_EARNED_ID ? '' : usable.includes(index) ? ' (earned)' : ' (building)'),
      ),
    });
  }
  return fields;
}

/** One archive's fields. The path index has one entry for each, whatever number of posts and versions share it. */
export async function schemaOf(indexer: Indexer, budget: Budget): Promise<Schema> {
  const fields = [];
  for (const collection of COLLECTIONS) fields.push(...(await fieldsOf(indexer, collection, budget)));
  const frequent = indexer.catalog
    .frequent(budget.limits)
    .map(({ collection, kind, path, uses, rules }): FrequentPath => ({
      collection,
      path: writePath(path),
      index: kindName(kind),
      uses,
      rules: rules.map(({ given, confidence }) => ({ given: writePath(given), confidence })),
    }));
  return { fields, frequent };
}

/** Merges the schemas of several archives. Declared fields keep their order, and the rest follow by name. */
export function mergeSchemas(schemas: readonly Schema[]): Schema {
  const fields = new Map<string, SchemaField>();
  for (const field of schemas.flatMap((schema) => schema.fields)) {
    const key = `${field.collection} ${field.path}`;
    const known = fields.get(key) ?? { types: [], indexes: [], records: 0 };
    const types = [...new Set([...known.types, ...field.types])].sort();
    fields.set(key, {
      ...field,
      types,
      indexes: [...new Set([...known.indexes, ...field.indexes])],
      records: known.records + field.records,
    });
  }
  const place = ({ collection, path }: SchemaField): string =>
    `${collection} ${DECLARED[collection].has(path) ? '' : path}`;
  const frequent = new Map(
    schemas.flatMap((schema) => schema.frequent).map((each) => [`${each.collection} ${each.index} ${each.path}`, each]),
  );
  return {
    fields: [...fields.values()].sort((a, b) => place(a).localeCompare(place(b), 'en')),
    frequent: [...frequent.values()],
  };
}
