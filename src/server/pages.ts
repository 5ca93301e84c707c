import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import type { Access } from './access.js';

const BUNDLE = fileURLToPath(new URL('../web/', import.meta.url));

/** The dashboard's files. They hold nothing from the archive, and the sign-in form is among them. */
export async function pageRoutes(access: Access): Promise<Hono> {
  const shell = await readFile(`${BUNDLE}index.html`, 'utf8');
  return new Hono()
    .get(
      '/assets/*',
      serveStatic({
        root: BUNDLE,
        precompressed: true,
        // A file's name holds the hash of its content.
        onFound: (_, c) => c.header('Cache-Control', 'public, max-age=31536000, immutable'),
      }),
      (c) => c.notFound(),
    )
    .get('*', (c) => c.html(shell, access.admits(c) ? 200 : 401));
}
