// Bundles each thread of the compiled program into dist/bin, with a code cache. Loading and parsing some hundred modules
// would be half of a short command's time.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { licencesOf } from './build-licences.js';

const TARGET = 'dist/bin';
// `starter` is the path by which the thread is started, from the bundles' folder.
const THREADS = {
  main: { entry: 'dist/cli/main.js', starter: 'threadtap.js' },
  worker: { entry: 'dist/sensor/worker.js', starter: 'worker.js' },
  capture: { entry: 'dist/capture/live/thread.js', starter: 'live/thread.js' },
};

/** The rule loader is required on first use, in a form that esbuild would not follow. */
const lazyLoader = {
  name: 'lazy-loader',
  setup: (bundler) =>
    bundler.onLoad({ filter: /rules\/load\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('createRequire(import.meta.url)(', 'require('),
    })),
};

rmSync(TARGET, { recursive: true, force: true });
mkdirSync(`${TARGET}/live`, { recursive: true });
const { outputFiles, metafile } = await build({
  entryPoints: Object.entries(THREADS).map(([name, { entry }]) => ({ in: entry, out: `${name}.bundle` })),
  outdir: TARGET,
  write: false,
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20.19',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'moduleUrl' },
  // The first two load native code, and only a daemon needs the others.
  external: ['koffi', 'level', 'pino', 'prom-client', '@nats-io/*'],
  plugins: [lazyLoader],
  metafile: true,
  logLevel: 'warning',
});

for (const { path, text } of outputFiles) {
  // V8 keeps the source, and at half the size if it is ASCII. esbuild leaves other characters in patterns and comments.
  const ascii = text.replace(/[\x80-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const source = `(function (require, moduleUrl) {${ascii.replace(/^#!.*\n/, '')}\n})`;
  writeFileSync(path, source);
  writeFileSync(`${path}.cache`, new Script(source, { filename: resolve(path) }).createCachedData());
}
for (const [name, { starter }] of Object.entries(THREADS)) {
  const launcher = `${'../'.repeat(starter.split('/').length)}cli/launch.cjs`;
  writeFileSync(`${TARGET}/${starter}`, `#!/usr/bin/env node\nrequire('${launcher}')('${name}');\n`, { mode: 0o755 });
}
for (const file of ['dist/markup/markup.wasm', 'dist/rules/precompiled.json'])
  copyFileSync(file, `${TARGET}/${basename(file)}`);
writeFileSync(`${TARGET}/package.json`, '{ "type": "commonjs" }\n');
writeFileSync(`${TARGET}/LICENSES.txt`, licencesOf(Object.keys(metafile.inputs)));
