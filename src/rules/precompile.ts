// A step of the build.
import { statSync, writeFileSync } from 'node:fs';
import { bundledEngines, locateRules, readRuleText } from './files.js';
import { precompiled, PRECOMPILED_FILE } from './precompiled.js';

const changed = (file: URL): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const files = bundledEngines()
  .map((engine) => locateRules(engine))
  .map((path) => ({ path, text: readRuleText(path) }));
const loaderChanged = ['resolve.js', 'schema.js'].some(
  (name) => changed(new URL(name, import.meta.url)) > changed(PRECOMPILED_FILE),
);

if (loaderChanged || !files.every(({ text }) => precompiled(text))) {
  const { parseRules } = await import('./resolve.js');
  writeFileSync(PRECOMPILED_FILE, JSON.stringify(files.map(({ path, text }) => [text, parseRules(text, path)])));
}
