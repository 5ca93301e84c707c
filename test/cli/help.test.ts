import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COMMANDS } from '#src/cli/overview.js';
import { jsonLine, printable } from '#src/cli/terminal.js';
import { attempt, threadtap } from '../support/cli.js';

test('every command has help with examples', () => {
  for (const command of Object.keys(COMMANDS)) {
    assert.match(threadtap(command, '--help').stdout, new RegExp(`Examples:[^]*threadtap ${command}`), command);
  }
});

test('a mistyped command is wrong usage, with a suggestion', () => {
  const { status, stderr } = attempt(['repaly']);
  assert.equal(status, 2);
  assert.match(stderr, /replay/);
});

test("a stranger's text cannot steer the terminal", () => {
  const text = 'a\x1b[2J\x9bb\u202ec\td\n';
  assert.equal(printable(text), 'a\ufffd[2J\ufffdb\ufffdc\td\n');
  assert.match(jsonLine(text), /^[ -~]+\n$/);
  assert.equal(JSON.parse(jsonLine(text)), text);
});
