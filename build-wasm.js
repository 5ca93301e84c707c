// Assembles the WebAssembly text files in src into dist.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import loadWabt from 'wabt';

const wabt = await loadWabt();
for (const file of readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.wat'))) {
  const module = wabt.parseWat(file, readFileSync(`src/${file}`, 'utf8'), { simd: true });
  module.validate();
  const target = `dist/${file.replace(/\.wat$/, '.wasm')}`;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, module.toBinary({ write_debug_names: true }).buffer);
}
