import { Command } from 'commander';
import { addIndex } from './commands/index.js';
import { addScan } from './commands/scan.js';
import { addTriage } from './commands/triage.js';
import { VERSION } from './version.js';

/** Commands import the engine inside their actions, so that help and usage errors stay quick. */
export function createProgram(): Command {
  const program = new Command('bug-hunter')
    .description('Finds real, reachable bugs in a source repository and shows the evidence.')
    .version(VERSION)
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  for (const add of [addScan, addTriage, addIndex]) add(program);
  return program;
}
