import type { Pick } from '../../rules/format.js';
import { distinct } from './lists.js';
import { hintsAtRemoval, REMOVING, RESTORING } from './hints.js';
import type { RequestField, ParsedExchange } from './traffic.js';
import { whereFalse } from './flags.js';
import { isToken, type Vocabulary } from './vocabulary.js';

export const pickOf = ({ source, name }: RequestField): Pick => (source === 'query' ? { query: name } : { form: name });

const equal = (field: RequestField): Pick => ({ ...pickOf(field), is: field.value });
const isFlag = ({ value }: RequestField): boolean => /^(?:[01]|true|false)$/.test(value);

/**
 * Conditions on a request that could tell one kind of action from another, the likeliest first: a field that holds an id or
 * none, a keyword, a flag, and a field that is sent at all, as a pressed button is.
 */
export function requestConditions(
  requests: readonly ParsedExchange[],
  idFields: ReadonlySet<string>,
  vocabulary: Vocabulary,
): Pick[] {
  const fields = requests
    .flatMap((one) => one.fields)
    .filter(({ name, value }) => vocabulary.isFieldName(name) && !vocabulary.isIncidental(name) && !isToken(value));
  return distinct([
    ...fields.filter((field) => hintsAtRemoval(field) && isFlag(field)).map(equal),
    ...fields.filter(({ name }) => idFields.has(name)).map((field) => ({ ...pickOf(field), match: '^[1-9]' })),
    ...fields.filter((field) => vocabulary.isKeyword(field)).map(equal),
    ...fields.filter((field) => !isFlag(field)).map(pickOf),
    ...fields.filter(isFlag).map(equal),
    ...fields.filter(isFlag).map(pickOf),
    ...fields.filter(({ name, value }) => /^\d\d?$/.test(value) && !idFields.has(name)).map(equal),
  ]);
}

/** The fields, in the URL or the form, that choose what the script does. */
export function switchesOf({ fields }: ParsedExchange, vocabulary: Vocabulary): RequestField[] {
  const asksRemoval = ({ name, value }: RequestField): boolean =>
    /^(?:act|op|do|mode|cmd)/i.test(name) && /^[a-z_]{1,30}$/i.test(value) && REMOVING.test(value);
  return distinct(
    fields.filter((field) => vocabulary.isSwitch(field) || asksRemoval(field)),
    ({ name }) => name,
  );
}

/**
 * One script often does all of moderation, so a deletion keeps the field that names it even if nothing else was seen.
 * With no such name, it keeps the small numbers that never changed, one of which will be the code for deleting.
 */
export function removalCondition(
  requests: readonly ParsedExchange[],
  ids: ReadonlySet<string | null>,
  vocabulary: Vocabulary,
): Pick[] {
  const sharing = (isSame: (a: RequestField, b: RequestField) => boolean): RequestField[] =>
    requests[0]!.fields.filter(
      (field) =>
        vocabulary.isFieldName(field.name) &&
        requests.every(({ fields }) => fields.some((other) => isSame(field, other))),
    );
  const named = sharing((a, b) => a.name === b.name).find(
    (field) => REMOVING.test(field.name) && (field.value === '' ? field.source === 'query' : hintsAtRemoval(field)),
  );
  if (named) return [isFlag(named) ? equal(named) : pickOf(named)];
  return sharing((a, b) => a.name === b.name && a.value === b.value)
    .filter(({ value }) => /^[1-9]\d?$/.test(value) && !ids.has(value))
    .map(equal);
}

/** The field that asks for a post back, where the address does not. */
export function restoreCondition({ fields }: ParsedExchange): Pick[] {
  const named = fields.find(({ name }) => RESTORING.test(name));
  if (named) return [pickOf(named)];
  const flag = fields.find(({ name, value }) => value === 'false' && REMOVING.test(name));
  const at = flag?.name.lastIndexOf('.') ?? -1;
  return flag ? [{ form: at < 0 ? '.' : flag.name.slice(0, at), ...whereFalse(flag.name.slice(at + 1)) }] : [];
}
