import type { Command } from 'commander';

/** The package owns the flags and the help, so every argument goes to it unread. */
export function addBenchmark(program: Command): void {
  program
    .command('benchmark')
    .description('score and compare bug finders: validate-public, score, gate, import, compare')
    .argument('[args...]', 'see "bug-hunter benchmark --help"')
    .helpOption(false)
    .allowUnknownOption()
    .action(async (args: string[]) => {
      const { runBenchmarkCommand } = await import('@bug-hunter/benchmark');
      process.exitCode = await runBenchmarkCommand(args, {
        name: 'bug-hunter benchmark',
        stdout: async (text) => (await import('../deliver.js')).deliver(text, process.cwd()),
        stderr: (text) => void process.stderr.write(text),
        now: () => new Date(),
      });
    });
}
