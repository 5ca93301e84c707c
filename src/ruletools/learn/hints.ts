// What programmers call things in addresses, field names and markup, whatever the forum's language. Each is only a hint.
import type { RequestField, ParsedExchange } from './traffic.js';

export const REMOVING = /(?<![a-z])del|(?<!un)(?:delet|trash|hid(?:e|den))|remov|destroy|purge|erase/i;
export const RESTORING = /un(?:delet|trash|hid)|restor|reshow|recover/i;
export const PRIVATE = /private|whisper|recipient|direct.?message|(?<![a-z])pm(?![a-z])/i;
export const HELD = /unapproved|pending|queued|awaiting|unpublished|moderated/i;
export const APPROVED = /(?<!un)approved$/i;
export const THREAD_FIELD = /thread|topic|discussion|question|^(?:t|tid)$/i;
export const PARENT_FIELD = /parent|reply.?to|answer.?to/i;
/** A parameter that only says where the browser goes afterwards. */
export const RETURNING = /^(?:back|return\w*|redirect\w*|ref|referr?er|from|next|origin|lang|language|style)$/i;

const isOff = (value: string): boolean => /^(?:0|false)$/.test(value);

function hintsAt(pattern: RegExp, { name, value }: RequestField): boolean {
  return (pattern.test(name) && value !== '' && !isOff(value)) || (/^[\w-]{1,30}$/.test(value) && pattern.test(value));
}

export const hintsAtRemoval = (field: RequestField): boolean => hintsAt(REMOVING, field);

/** A word such as `undelete`, or the flag for hiding as the one thing that a request turns off. */
export function isRestoring({ address, fields }: ParsedExchange): boolean {
  const flags = fields.filter(({ value }) => /^(?:true|false)$/.test(value));
  const turnsOff = flags.length === 1 && flags[0]!.value === 'false' && REMOVING.test(flags[0]!.name);
  return turnsOff || RESTORING.test(address.path) || fields.some((field) => hintsAt(RESTORING, field));
}

export const namesRemoval = (recorded: ParsedExchange): boolean =>
  !isRestoring(recorded) &&
  (REMOVING.test(recorded.address.path + (recorded.address.pairs[0] ?? '')) || recorded.fields.some(hintsAtRemoval));

export const looksLikeRemoval = (recorded: ParsedExchange): boolean =>
  recorded.method === 'DELETE' || namesRemoval(recorded);

/** The id in the very field that asks for the removal, as in `c12_hide`. Other fields may name the post's parent. */
export const removalTarget = ({ fields }: ParsedExchange): string | undefined =>
  fields.find(({ name, inName }) => inName !== undefined && REMOVING.test(name))?.inName;
