// Compiles the AssemblyScript in src/markup/wasm into the WebAssembly module that tokenizes and searches pages.
import asc from 'assemblyscript/asc';

const OPTIONS = {
  outFile: 'dist/markup/markup.wasm',
  enable: 'simd',
  runtime: 'stub',
  optimizeLevel: 3,
  // It warns of a vector in any exported function, though the host calls none of those.
  disableWarning: 112,
};
// "debug" keeps the names of functions, for profiles.
const flags = ['--importMemory', '--debug', ...Object.entries(OPTIONS).map(([name, value]) => `--${name}=${value}`)];
const { error } = await asc.main(['src/markup/wasm/index.ts', ...flags], { stderr: process.stderr });
if (error) throw error;
