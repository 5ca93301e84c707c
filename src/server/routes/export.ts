import { ThreadtapError } from '../../core/errors.js';
import { exportText } from '../../export/export.js';
import { type ExportFormat, FORMAT_NAMES, FORMATS } from '../../export/formats.js';
import { askThread } from '../../export/thread.js';
import { host, name, needsHost, oneOf, ordinal, parse, type Route, time } from './route.js';

const PARAMETERS = {
  format: oneOf(FORMAT_NAMES).optional(),
  host: host.optional(),
  board: name.optional(),
  author: name.optional(),
  thread: name.optional(),
  number: ordinal.optional(),
  at: time.optional(),
};

/** Only letters, digits, dots and hyphens, since ids and names come from strangers. */
function fileName(format: ExportFormat, parts: readonly (string | undefined)[]): string {
  const stem = parts.join('-').replace(/[^a-z\d.]+/gi, '-');
  return `${stem.replace(/^[-.]+|-$/g, '').slice(0, 120) || 'posts'}.${FORMATS[format].extension}`;
}

/** The same files as `threadtap export`, streamed. A failure midway breaks the connection, so none seems whole. */
export const exportRoute: Route = (app, context) =>
  app.get('/export', async (c) => {
    const { format: chosen, ...selection } = parse(PARAMETERS, c.req.query());
    needsHost(selection);
    const { host: site, thread, author, at } = selection;
    const format = chosen ?? (at === undefined ? 'jsonl' : 'json');
    const shards = await context.shards();
    if (shards.missing.length > 0 && thread === undefined)
      throw new ThreadtapError('NETWORK', `the file would be incomplete: ${shards.missing.join('; ')}`);
    // A thread lies whole in one shard, so it is complete if it is there at all.
    if (site !== undefined && thread !== undefined) await askThread(shards, { host: site, thread }, c.req.raw.signal);

    const chunks = exportText(shards, format, selection, c.req.raw.signal);
    let next = await chunks.next();
    const file = fileName(format, [site, thread && `thread ${thread}`, author, at?.slice(0, 19).replaceAll(':', '')]);
    const headers = {
      'Content-Type': `${FORMATS[format].type}; charset=utf-8`,
      'Content-Disposition': `attachment; filename="${file}"`,
      // Otherwise the adapter takes the chunks that are ready at once for the whole body, even after an error.
      'Transfer-Encoding': 'chunked',
    };
    // The export holds a snapshot of the archive, which must be released when nobody reads on.
    const release = (): Promise<void> => chunks.return().then(() => undefined);
    if (c.req.method === 'HEAD') return release().then(() => c.body(null, 200, headers));
    const body = new ReadableStream<Uint8Array>({
      async pull(stream) {
        if (next.done) return stream.close();
        stream.enqueue(Buffer.from(next.value));
        next = await chunks.next();
      },
      cancel: release,
    });
    return c.body(body, 200, headers);
  });
