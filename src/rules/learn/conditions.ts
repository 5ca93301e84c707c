import type { Pick } from '../format.js';
import { distinct } from './lists.js';
import { hintsAtRemoval, REMOVING } from './removals.js';
import type { Field, Recorded } from './traffic.js';
import { isToken, type Vocabulary } from './vocabulary.js';

export const pickOf = ({ source, name }: Field): Pick => (source === 'query' ? { query: name } : { form: name });

const isFlag = ({ value }: Field): boolean => /^(?:[01]|true|false)$/.test(value);

/**
 * Conditions on a request that could tell one deed from another, the likeliest first: a field that holds an id or
 * none, a keyword, a flag, and a field that is sent at all, as a pressed button is.
 */
export function requestConditions(
  requests: readonly Recorded[],
  idFields: ReadonlySet<string>,
  vocabulary: Vocabulary,
): Pick[] {
  const fields = requests
    .flatMap((one) => one.fields)
    .filter(({ name, value }) => vocabulary.isFieldName(name) && !isToken(value));
  const equal = (field: Field): Pick => ({ ...pickOf(field), is: field.value });
  return distinct([
    ...fields.filter((field) => hintsAtRemoval(field) && isFlag(field)).map(equal),
    ...fields.filter(({ name }) => idFields.has(name)).map((field) => ({ ...pickOf(field), match: '^[1-9]' })),
    ...fields.filter((field) => vocabulary.isKeyword(field)).map(equal),
    ...fields.filter((field) => !isFlag(field)).map(pickOf),
    ...fields.filter(isFlag).map(equal),
    ...fields.filter(isFlag).map(pickOf),
  ]);
}

/** The fields, in the URL or the form, that choose what the script does. */
export function switchesOf({ fields }: Recorded, vocabulary: Vocabulary): Field[] {
  const namesRemoval = ({ name, value }: Field): boolean =>
    /^(?:act|op|do|mode|cmd)/i.test(name) && /^[a-z_]{1,30}$/i.test(value) && REMOVING.test(value);
  return distinct(
    fields.filter((field) => vocabulary.isSwitch(field) || namesRemoval(field)),
    ({ name }) => name,
  );
}

/** One script often does all of moderation, so a deletion keeps the field that names it even if nothing else was seen. */
export function removalCondition(requests: readonly Recorded[], vocabulary: Vocabulary): Pick[] {
  const isShared = ({ name }: Field): boolean =>
    requests.every(({ fields }) => fields.some((one) => one.name === name && REMOVING.test(name)));
  const field = requests[0]!.fields.find(
    (one) =>
      isShared(one) &&
      vocabulary.isFieldName(one.name) &&
      (one.value === '' ? one.source === 'query' : hintsAtRemoval(one)),
  );
  if (!field) return [];
  return [isFlag(field) ? { ...pickOf(field), is: field.value } : pickOf(field)];
}
