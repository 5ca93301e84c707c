/** What an operator can put right. Callers tell errors apart by code, never by wording. */
const ERROR_CODES = [
  'USAGE',
  'BAD_CONFIG',
  'BAD_RULES',
  'BAD_CAPTURE',
  'BAD_INPUT',
  'BAD_QUERY',
  'NO_FILE',
  'NOT_FOUND',
  'CAPTURE_FAILED',
  'ARCHIVE_LOCKED',
  'ARCHIVE_FORMAT',
  'ARCHIVE_DAMAGED',
  'ARCHIVE_WRITE',
  'LIMIT',
  'NETWORK',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** The CLI prints the message with no stack, and exits 2 for `USAGE` and 1 for the rest. */
export class ThreadtapError extends Error {
  override readonly name = 'ThreadtapError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or library error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function assertNever(value: never): never {
  throw new Error(`unhandled case ${JSON.stringify(value)}`);
}
