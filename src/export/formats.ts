/** The formats of `export`. Browsers import this. */
export const FORMATS = {
  jsonl: { type: 'application/jsonl', extension: 'jsonl' },
  csv: { type: 'text/csv', extension: 'csv' },
  mbox: { type: 'application/mbox', extension: 'mbox' },
  json: { type: 'application/json', extension: 'json' },
  html: { type: 'text/html', extension: 'html' },
  markup: { type: 'text/plain', extension: 'txt' },
} as const;

export type ExportFormat = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as ExportFormat[];

/** Whether it gives one thread as it stood, rather than any number of posts. */
export const isOfOneThread = (format: ExportFormat, at: string | undefined): boolean =>
  at !== undefined || format === 'json' || format === 'html' || format === 'markup';
