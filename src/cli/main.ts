#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { codeOf, ThreadtapError } from '../core/errors.js';
import { VERSION } from '../core/version.js';
import { COMMANDS, OVERVIEW } from './overview.js';
import { complain } from './terminal.js';

/** Each file in `commands/` exports one. Only the command that was asked for is loaded, which keeps start-up short. */
type Define = (command: Command) => void;

async function main(argv: string[]): Promise<void> {
  const program = new Command('threadtap')
    .description('A passive sensor for people who run forums.')
    .version(VERSION)
    .exitOverride()
    .addHelpText('after', OVERVIEW);
  const asked = argv[0] === 'help' ? argv[1] : argv[0];
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === asked) ((await import(`./commands/${name}.js`)) as { define: Define }).define(command);
  }
  await program.parseAsync(argv, { from: 'user' });
}

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof ThreadtapError) {
    complain(error.message);
    process.exitCode = error.code === 'USAGE' ? 2 : 1;
  } else throw error;
});
