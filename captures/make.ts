import { fileURLToPath } from 'node:url';
import { sampleForum } from './sample.js';

console.log(sampleForum().save(fileURLToPath(new URL('sample.pcap', import.meta.url))));
