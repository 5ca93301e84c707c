// Assembles WebAssembly text. The .wat files of a folder src/NAME, in the order of their names, become dist/NAME.wasm.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import loadWabt from 'wabt';

const wabt = await loadWabt();
const files = readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.wat'));
for (const folder of new Set(files.map((file) => dirname(file)))) {
  const parts = files.filter((file) => dirname(file) === folder).sort();
  const text = parts.map((file) => readFileSync(`src/${file}`, 'utf8')).join('');
  const module = wabt.parseWat(folder, text, { simd: true });
  module.validate();
  mkdirSync(dirname(`dist/${folder}`), { recursive: true });
  writeFileSync(`dist/${folder}.wasm`, module.toBinary({ write_debug_names: true }).buffer);
}
