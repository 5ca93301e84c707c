// The WebAssembly module, in AssemblyScript. It has no heap: all that it reads and writes is laid out in layout.ts.
export { search } from './search';
export { tokenize } from './tokenizer';
