// Bundles the dashboard into dist/web.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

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
const packages = new Set();
for (const [file, { entryPoint, inputs }] of Object.entries(metafile.outputs)) {
  // A copied file is known by its one input.
  addresses.set(entryPoint ?? Object.keys(inputs)[0], file.slice(TARGET.length));
  if (/\.(js|css)$/.test(file)) writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
  for (const input of Object.keys(inputs)) packages.add(/^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0]);
}
packages.delete(undefined);

writeFileSync(
  `${TARGET}/index.html`,
  shell.replace(PLACEHOLDER, (_, path) => addresses.get(`${SOURCE}/${path}`)),
);

// The bundle redistributes these packages, so their licences go with it.
const licences = [...packages].map(
  (folder) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/LICENSE`, 'utf8')}`,
);
writeFileSync(`${TARGET}/LICENSES.txt`, licences.join('\n\n'));
