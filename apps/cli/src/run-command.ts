import { CommanderError } from 'commander';
import { EXIT } from './exit-codes.js';
import { createProgram } from './program.js';

// A failed write is reported to its own callback; without a listener it would also be thrown.
process.stdout.on('error', () => undefined);
process.stderr.on('error', () => undefined);

/** A usage error repeats an argument, which a hook or a glob may have taken from the repository. */
let usage = '';

async function fail(error: unknown): Promise<void> {
  if (error instanceof CommanderError) {
    if (usage !== '') {
      const { harmlessLines } = await import('@bug-hunter/reporters/internal');
      process.stderr.write(harmlessLines(usage));
    }
    process.exitCode = error.exitCode === 0 ? EXIT.clean : EXIT.error;
    return;
  }
  process.exitCode = EXIT.error;
  const text = await import('./describe-error.js').then(
    ({ describeError }) => describeError(error),
    (cause) => `error: ${String(cause)}\nhint: Install or build Bug Hunter again.\n`,
  );
  process.stderr.write(text);
}

// Node ends a crash with 1, which here would mean "complete, with findings".
process.on('uncaughtException', (error) => {
  void fail(error).finally(() => process.exit(EXIT.error));
});

await createProgram({ writeErr: (text) => void (usage += text) })
  .parseAsync()
  .catch(fail);
