// Bundles the dashboard into dist/web.
import { mkdirSync } from 'node:fs';

mkdirSync('dist/web', { recursive: true });
