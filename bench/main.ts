/** `npm run bench -- NAME [flags]` runs one benchmark. With no name it runs `speed`. */
const BENCHMARKS = [
  'speed',
  'cluster',
  'archive-size',
  'archive-speed',
  'analysis-cost',
  'bursts',
  'bursts-nab',
  'scrapers',
  'api',
  'query',
  'sampler',
  'learn',
];

const named = process.argv[2] !== undefined && !process.argv[2].startsWith('-');
const name = named ? process.argv.splice(2, 1)[0]! : 'speed';
if (BENCHMARKS.includes(name)) await import(`./${name}.js`);
else {
  console.error(`there is no benchmark ${name}; choose one of ${BENCHMARKS.join(', ')}`);
  process.exitCode = 2;
}
