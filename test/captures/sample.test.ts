import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { sampleForum } from '../../captures/sample.js';
import { ROOT } from '../support/cli.js';

test('the committed sample is what the generator gives ("npm run captures" renews it)', () => {
  assert.ok(readFileSync(join(ROOT, 'captures/sample.pcap')).equals(sampleForum().capture.pcap()));
});
