import { runBenchmarkCommand } from './command.js';

// Node ends a crash with 1, which here would mean "the gate fails".
function crash(error: unknown): never {
  console.error(error);
  process.exit(2);
}

// A reader such as `head` may leave early; the exit code still stands.
process.stdout.on(
  'error',
  (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || crash(error),
);

process.exitCode = await runBenchmarkCommand(process.argv.slice(2), {
  name: 'bug-hunter-benchmark',
  stdout: (text) => void process.stdout.write(text),
  stderr: (text) => void process.stderr.write(text),
  now: () => new Date(),
}).catch(crash);
