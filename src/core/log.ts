type LogLine = (fields: Record<string, unknown>, message: string) => void;

/** Fields carry ids, names and numbers: never a post's text, a client address or a URL from the wire. */
export interface Log {
  info: LogLine;
  warn: LogLine;
  error: LogLine;
}
