// Bundles the dashboard into dist/web.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { licencesOf } from './build-licences.js';

const SOURCE = 'src/web';
const TARGET = 'dist/web';

// index.html names each file that it needs as {path}.
const PLACEHOLDER = /\{([\w./]+)\}/g;
const shell = readFileSync(`${SOURCE}/index.html`, 'utf8');

rmSync(TARGET, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [`${SOURCE}/main.tsx`, `${SOURCE}/styles/main.css`],
  outdir: `${TARGET}/assets`,
  entryNames: '[name]-[hash]',
  publicPath: '/assets',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome123', 'firefox121', 'safari17.5'],
  loader: { '.svg': 'file', '.woff2': 'file' },
  metafile: true,
  logLevel: 'warning',
});

const addresses = new Map();
for (const [file, { entryPoint, inputs }] of Object.entries(metafile.outputs)) {
  // A copied file is known by its one input.
  addresses.set(entryPoint ?? Object.keys(inputs)[0], file.slice(TARGET.length));
  if (/\.(js|css)$/.test(file)) writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
}

writeFileSync(
  `${TARGET}/index.html`,
  shell.replace(PLACEHOLDER, (_, path) => addresses.get(`${SOURCE}/${path}`)),
);

writeFileSync(`${TARGET}/LICENSES.txt`, licencesOf(Object.keys(metafile.inputs)));
